//! Where bytes come from: files, streams, compression and encodings. Nothing here knows a format.

mod buffer;
mod compression;
mod encoding;
mod opened;
mod pump;
mod random_access;
mod stream;

pub(crate) use buffer::{Buffer, Spares};
pub(crate) use compression::decompress;
pub(crate) use encoding::normalize_text;
pub(crate) use opened::{Opened, Origin};
pub use random_access::{FileCursor, RandomAccess};
pub(crate) use stream::Stream;
