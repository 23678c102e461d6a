//! gzip and zstd, with each piece compressed on its own.

use std::io::{self, Write};

use flate2::Crc;
use flate2::write::DeflateEncoder;

use super::text::Packing;

/// Deflate streams that end at a byte can be joined, so the file is one member. Some readers would
/// silently stop after the first of several.
#[derive(Default)]
pub(super) struct Gzip {
    has_started: bool,
    checksum: Crc,
}

/// RFC 1952: deflate, with no name, no time and an unknown system.
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];

impl Packing for Gzip {
    type Piece = (Vec<u8>, Crc);

    fn pack(text: Vec<u8>) -> io::Result<Self::Piece> {
        let mut checksum = Crc::new();
        if text.is_empty() {
            return Ok((text, checksum));
        }
        checksum.update(&text);
        let mut encoder = DeflateEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(&text)?;
        encoder.flush()?;
        Ok((std::mem::take(encoder.get_mut()), checksum))
    }

    fn write(&mut self, (blocks, checksum): Self::Piece, sink: &mut dyn Write) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_started, true) {
            sink.write_all(&GZIP_HEADER)?;
        }
        self.checksum.combine(&checksum);
        sink.write_all(&blocks)
    }

    fn finish(self, sink: &mut dyn Write) -> io::Result<()> {
        let (sum, length) =
            (self.checksum.sum().to_le_bytes(), self.checksum.amount().to_le_bytes());
        sink.write_all(&[&EMPTY_LAST_BLOCK[..], &sum, &length].concat())
    }
}

#[derive(Default)]
pub(super) struct Zstd {
    has_frame: bool,
}

fn zstd_frame(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
    compressor.include_checksum(true)?;
    compressor.compress(text)
}

impl Packing for Zstd {
    type Piece = Vec<u8>;

    fn pack(text: Vec<u8>) -> io::Result<Vec<u8>> {
        if text.is_empty() { Ok(text) } else { zstd_frame(&text) }
    }

    fn write(&mut self, frame: Vec<u8>, sink: &mut dyn Write) -> io::Result<()> {
        self.has_frame |= !frame.is_empty();
        sink.write_all(&frame)
    }

    fn finish(self, sink: &mut dyn Write) -> io::Result<()> {
        if self.has_frame { Ok(()) } else { sink.write_all(&zstd_frame(&[])?) }
    }
}
