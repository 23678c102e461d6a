//! Reads gzip, bzip2 or zstd member by member, and the zeros that may pad the file's end.

use std::io::{self, BufRead, Read};
use std::mem;

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;

use super::compression::Compression;
use super::stream::Stream;
use super::zstd_frames::FrameDecoder;

/// Streams members of any size. A read returns 0 at each member's end; the next one goes on.
pub(crate) struct MemberStream {
    decoder: AnyDecoder,
    is_in_member: bool,
}

enum AnyDecoder {
    Gzip(Box<GzDecoder<Stream>>),
    Bzip2(BzDecoder<Stream>),
    Zstd(FrameDecoder),
}

fn no_input() -> Stream {
    Stream::new(io::empty(), false)
}

impl MemberStream {
    pub(super) fn gzip(input: Stream) -> Self {
        // The constructor would read a header at once, so the input is swapped in afterwards.
        let mut decoder = GzDecoder::new(no_input());
        *decoder.get_mut() = input;
        Self { decoder: AnyDecoder::Gzip(Box::new(decoder)), is_in_member: false }
    }

    pub(super) fn bzip2(input: Stream) -> Self {
        Self { decoder: AnyDecoder::Bzip2(BzDecoder::new(input)), is_in_member: false }
    }

    pub(super) fn zstd(input: Stream) -> io::Result<Self> {
        Ok(Self { decoder: AnyDecoder::Zstd(FrameDecoder::new(input)?), is_in_member: false })
    }

    pub fn is_in_member(&self) -> bool {
        self.is_in_member
    }

    /// The compressed input. It may be replaced between members, to continue at another position.
    pub fn input(&mut self) -> &mut Stream {
        match &mut self.decoder {
            AnyDecoder::Gzip(decoder) => decoder.get_mut(),
            AnyDecoder::Bzip2(decoder) => decoder.get_mut(),
            AnyDecoder::Zstd(decoder) => &mut decoder.input,
        }
    }

    /// How many zstd dictionaries have been read.
    pub fn dictionary_count(&self) -> usize {
        if let AnyDecoder::Zstd(decoder) = &self.decoder { decoder.dictionary_count } else { 0 }
    }

    fn compression(&self) -> Compression {
        match self.decoder {
            AnyDecoder::Gzip(_) => Compression::Gzip,
            AnyDecoder::Bzip2(_) => Compression::Bzip2,
            AnyDecoder::Zstd(_) => Compression::Zstd,
        }
    }

    fn start_member(&mut self) -> io::Result<()> {
        match &mut self.decoder {
            AnyDecoder::Gzip(decoder) => {
                let input = mem::replace(decoder.get_mut(), no_input());
                decoder.reset(input);
            }
            AnyDecoder::Bzip2(decoder) => {
                *decoder = BzDecoder::new(mem::replace(decoder.get_mut(), no_input()));
            }
            AnyDecoder::Zstd(decoder) => decoder.start_frame()?,
        }
        Ok(())
    }

    fn read_member(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if !self.is_in_member {
            if let [] | [0, ..] = self.input().fill_buf()? {
                return skip_padding(self.input()).map(|()| 0);
            }
            self.start_member()?;
            self.is_in_member = true;
        }
        let count = match &mut self.decoder {
            AnyDecoder::Gzip(decoder) => decoder.read(out),
            AnyDecoder::Bzip2(decoder) => decoder.read(out),
            AnyDecoder::Zstd(decoder) => decoder.read(out),
        }?;
        self.is_in_member = count > 0;
        Ok(count)
    }
}

/// Skips trailing zeros. Zeros in mid-file are an error: a crash leaves them in place of data.
fn skip_padding(input: &mut Stream) -> io::Result<()> {
    while let padding @ [_, ..] = input.fill_buf()? {
        if padding.iter().any(|&byte| byte != 0) {
            let cause = "more data follows zero padding";
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        }
        let count = padding.len();
        input.consume(count);
    }
    Ok(())
}

impl Read for MemberStream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if out.is_empty() {
            return Ok(0);
        }
        self.read_member(out).map_err(|error| self.compression().explain(error))
    }
}

/// Reads all members as one stream.
pub(super) struct AllMembers(pub MemberStream);

impl Read for AllMembers {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.0.read(out)?;
            // An error in this look-ahead can be ignored, since the next read repeats it.
            if count > 0 || out.is_empty() || matches!(self.0.input().fill_buf(), Ok([])) {
                return Ok(count);
            }
        }
    }
}
