//! Where bytes come from: files, streams, compression and encodings. Nothing here knows a format.

mod buffer;
mod compression;
#[cfg(feature = "compression")]
mod decoders;
mod encoding;
mod layers;
#[cfg(feature = "compression")]
mod libdeflate;
#[cfg(feature = "compression")]
mod member_stream;
#[cfg(feature = "compression")]
mod members;
mod opened;
mod progress;
mod pump;
mod random_access;
mod spares;
mod stream;
#[cfg(feature = "compression")]
mod zip;
#[cfg(feature = "compression")]
mod zstd_frames;

pub(crate) use buffer::Buffer;
pub(crate) use encoding::{Encoding, normalize_text};
pub(crate) use layers::decompress;
#[cfg(feature = "compression")]
pub(crate) use member_stream::MemberStream;
#[cfg(feature = "compression")]
pub(crate) use members::{Codec, Dictionary, START_BYTES, Unpacker};
pub(crate) use opened::{Opened, Origin, TextStart};
pub(crate) use progress::Progress;
pub use random_access::{FileCursor, RandomAccess};
pub(crate) use spares::Spares;
pub(crate) use stream::Stream;
