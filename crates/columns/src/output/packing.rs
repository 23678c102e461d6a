//! Containers for text whose pieces are compressed each on its own, by the workers.

use std::io;

pub(super) trait Packing: Sync {
    /// What precedes the first piece.
    fn start(&self) -> &'static [u8] {
        &[]
    }

    /// `text` is not empty.
    fn pack(&self, text: Vec<u8>) -> io::Result<Packed>;

    /// What follows the last piece. `checksum` is that of them all, if there were any.
    fn end(&self, _checksum: Option<&Checksum>) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

pub(super) struct Packed {
    pub bytes: Vec<u8>,
    pub checksum: Checksum,
}

/// Of the text before packing, for a container that ends with one.
#[derive(Default)]
pub(super) struct Checksum(#[cfg(feature = "compression")] flate2::Crc);

impl Checksum {
    pub fn append(&mut self, _later: &Self) {
        #[cfg(feature = "compression")]
        self.0.combine(&_later.0);
    }
}

pub(super) struct Plain;

impl Packing for Plain {
    fn pack(&self, bytes: Vec<u8>) -> io::Result<Packed> {
        Ok(Packed { bytes, checksum: Checksum::default() })
    }
}

#[cfg(feature = "compression")]
pub(super) mod gzip {
    use std::io::{self, Write};

    use flate2::write::DeflateEncoder;

    use super::{Checksum, Packed, Packing};

    /// RFC 1952: deflate, with no name, no time and an unknown system.
    const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
    const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];

    /// Deflate streams that end at a byte can be joined, so the file is one member. Some readers
    /// would silently stop after the first of several.
    pub struct Gzip;

    impl Packing for Gzip {
        fn start(&self) -> &'static [u8] {
            &HEADER
        }

        fn pack(&self, text: Vec<u8>) -> io::Result<Packed> {
            let mut checksum = Checksum::default();
            checksum.0.update(&text);
            let mut encoder = DeflateEncoder::new(Vec::new(), flate2::Compression::default());
            encoder.write_all(&text)?;
            encoder.flush()?;
            Ok(Packed { bytes: std::mem::take(encoder.get_mut()), checksum })
        }

        fn end(&self, checksum: Option<&Checksum>) -> io::Result<Vec<u8>> {
            let (sum, length) = checksum.map_or((0, 0), |Checksum(crc)| (crc.sum(), crc.amount()));
            Ok([&EMPTY_LAST_BLOCK[..], &sum.to_le_bytes(), &length.to_le_bytes()].concat())
        }
    }
}

#[cfg(feature = "compression")]
pub(super) mod zstd {
    use std::io;

    use super::{Checksum, Packed, Packing};

    /// A frame for each piece.
    pub struct Zstd;

    fn frame(text: &[u8]) -> io::Result<Vec<u8>> {
        let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
        compressor.include_checksum(true)?;
        compressor.compress(text)
    }

    impl Packing for Zstd {
        fn pack(&self, text: Vec<u8>) -> io::Result<Packed> {
            Ok(Packed { bytes: frame(&text)?, checksum: Checksum::default() })
        }

        /// A file without a frame is not zstd.
        fn end(&self, checksum: Option<&Checksum>) -> io::Result<Vec<u8>> {
            if checksum.is_some() { Ok(Vec::new()) } else { frame(&[]) }
        }
    }
}
