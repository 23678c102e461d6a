//! Where bytes come from: files, streams, compression and encodings. Nothing here knows a format.

mod buffer;
mod compression;
mod encoding;
mod layers;
#[cfg(feature = "compression")]
mod libdeflate;
#[cfg(feature = "compression")]
mod members;
mod opened;
mod progress;
mod pump;
mod random_access;
mod spares;
mod stream;

pub(crate) use buffer::Buffer;
pub(crate) use encoding::normalize_text;
pub(crate) use layers::decompress;
#[cfg(feature = "compression")]
pub(crate) use members::{Codec, MemberStream, START_BYTES, Unpacker};
pub(crate) use opened::{Opened, Origin};
pub(crate) use progress::Progress;
pub use random_access::{FileCursor, RandomAccess};
pub(crate) use spares::Spares;
pub(crate) use stream::Stream;
