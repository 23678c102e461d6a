//! The decoder for each compression that needs no seeking.

use std::io::{self, Read};

use super::compression::{Compression, MAX_WINDOW_LOG};
use super::member_stream::{AllMembers, MemberStream};
use super::stream::Stream;

/// What xz needs beside its window.
const XZ_STATE_BYTES: u64 = 1 << 20;

/// The content of `input`.
pub(super) fn decoded(compression: Compression, input: Stream) -> io::Result<Stream> {
    let is_live = input.is_live;
    let members = match compression {
        Compression::Gzip => MemberStream::gzip(input),
        Compression::Bzip2 => MemberStream::bzip2(input),
        Compression::Zstd => MemberStream::zstd(input)?,
        Compression::Xz => {
            // The format has padding of its own, which the library reads.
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
