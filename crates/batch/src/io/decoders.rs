//! The decoder for each compression that needs no seeking.

use std::io::{self, Read};
use std::{error, fmt};

use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode::ZSTD_error_frameParameter_windowTooLarge;

use super::compression::{Compression, MAX_WINDOW_LOG};
use super::member_stream::{AllMembers, MemberStream};
use super::stream::Stream;

/// The memory that xz needs in addition to its window.
const XZ_STATE_BYTES: u64 = 1 << 20;

/// Returns the decompressed stream.
pub(super) fn decoded(compression: Compression, input: Stream) -> io::Result<Stream> {
    let is_live = input.is_live;
    let members = match compression {
        Compression::Gzip => MemberStream::gzip(input),
        Compression::Bzip2 => MemberStream::bzip2(input),
        Compression::Zstd => MemberStream::zstd(input)?,
        Compression::Xz => {
            // xz defines its own padding between streams, which liblzma handles.
            use liblzma::stream::CONCATENATED;
            let memory = (1 << MAX_WINDOW_LOG) + XZ_STATE_BYTES;
            let state = liblzma::stream::Stream::new_stream_decoder(memory, CONCATENATED)?;
            let decoder = liblzma::bufread::XzDecoder::new_stream(input, state);
            return Ok(Stream::new(Explained(decoder, compression), is_live));
        }
        Compression::Zip => return Err(io::Error::other("it is a zip; unpack it first")),
    };
    Ok(Stream::new(AllMembers(members), is_live))
}

/// A decoder whose errors name its compression.
pub(super) struct Explained<R>(pub R, pub Compression);

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).map_err(|error| self.1.explain(error))
    }
}

impl Compression {
    /// Wraps a decoder's error in one that names the compression and has it as its `source()`.
    pub(super) fn explain(self, source: io::Error) -> io::Error {
        io::Error::new(source.kind(), DecodeError { name: self.name(), source })
    }
}

#[derive(Debug)]
struct DecodeError {
    name: &'static str,
    source: io::Error,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, source } = self;
        if source.kind() == io::ErrorKind::UnexpectedEof {
            write!(f, "the {name} data is cut short")
        } else if source.get_ref().is_some_and(|inner| is_window_too_large(inner)) {
            write!(f, "the {name} window is over the limit of 128 MiB")
        } else {
            write!(f, "cannot decompress {name}: {source}")
        }
    }
}

impl error::Error for DecodeError {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        Some(&self.source)
    }
}

fn is_window_too_large(error: &(dyn error::Error + 'static)) -> bool {
    match error.downcast_ref::<zstd::Error>() {
        Some(zstd) => zstd.is(ZSTD_error_frameParameter_windowTooLarge),
        None => matches!(error.downcast_ref(), Some(liblzma::stream::Error::MemLimit)),
    }
}
