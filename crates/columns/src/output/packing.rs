//! Compresses text output in independent pieces, so that the workers can do it in parallel.

use std::io::{self, Write};

pub(crate) type Sink<'a> = Box<dyn Write + Send + 'a>;

pub(super) trait Packing: Sync {
    /// The file's header, which precedes the first piece.
    fn start(&self) -> &'static [u8] {
        &[]
    }

    /// Compresses one piece. `text` is never empty.
    fn pack(&self, text: Vec<u8>) -> io::Result<Packed>;

    /// The file's trailer. `checksum` covers all pieces, and is `None` if there were none.
    fn end(&self, _checksum: Option<&Checksum>) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

pub(super) struct Packed {
    pub bytes: Vec<u8>,
    pub checksum: Checksum,
}

/// A checksum of the uncompressed text, for a format whose trailer has one.
#[derive(Default)]
pub(super) struct Checksum(#[cfg(feature = "compression")] flate2::Crc);

impl Checksum {
    pub fn append(&mut self, _later: &Self) {
        #[cfg(feature = "compression")]
        self.0.combine(&_later.0);
    }
}

/// A file of such pieces. Nothing is written before the first call, so that an input which cannot
/// be read leaves no output.
pub(super) struct PackedFile<'a> {
    pub sink: Sink<'a>,
    packing: &'static dyn Packing,
    /// That of all text so far. `None` until there is some.
    checksum: Option<Checksum>,
}

impl<'a> PackedFile<'a> {
    pub fn new(sink: Sink<'a>, packing: &'static dyn Packing) -> Self {
        Self { sink, packing, checksum: None }
    }

    pub fn append(&mut self, Packed { bytes, checksum }: Packed) -> io::Result<()> {
        self.start()?;
        self.checksum.get_or_insert_default().append(&checksum);
        self.sink.write_all(&bytes)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.start()?;
        self.sink.write_all(&self.packing.end(self.checksum.as_ref())?)?;
        self.sink.flush()
    }

    fn start(&mut self) -> io::Result<()> {
        if self.checksum.is_none() { self.sink.write_all(self.packing.start()) } else { Ok(()) }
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
pub(super) mod streams {
    use std::io::{self, Write};

    use bzip2::write::BzEncoder;
    use liblzma::stream::{Check, Filters, LzmaOptions, Stream};
    use liblzma::write::XzEncoder;

    use super::{Checksum, Packed, Packing};

    /// The default of the `xz` command.
    const XZ_PRESET: u32 = 6;
    /// The smallest window that xz allows, and the one that the preset would choose.
    const XZ_MIN_WINDOW: usize = 4 << 10;
    const XZ_MAX_WINDOW: usize = 8 << 20;

    pub static ZSTD: Streams = Streams(zstd_frame);
    pub static BZIP2: Streams = Streams(bzip2_stream);
    pub static XZ: Streams = Streams(xz_stream);

    /// A complete stream for each piece, made by this function.
    pub struct Streams(fn(&[u8]) -> io::Result<Vec<u8>>);

    impl Packing for Streams {
        fn pack(&self, text: Vec<u8>) -> io::Result<Packed> {
            Ok(Packed { bytes: self.0(&text)?, checksum: Checksum::default() })
        }

        /// An empty file is invalid in these formats, so empty output gets one empty stream.
        fn end(&self, checksum: Option<&Checksum>) -> io::Result<Vec<u8>> {
            if checksum.is_some() { Ok(Vec::new()) } else { self.0(&[]) }
        }
    }

    fn zstd_frame(text: &[u8]) -> io::Result<Vec<u8>> {
        let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
        compressor.include_checksum(true)?;
        compressor.compress(text)
    }

    fn bzip2_stream(text: &[u8]) -> io::Result<Vec<u8>> {
        let mut encoder = BzEncoder::new(Vec::new(), bzip2::Compression::best());
        encoder.write_all(text)?;
        encoder.finish()
    }

    fn xz_stream(text: &[u8]) -> io::Result<Vec<u8>> {
        let mut options = LzmaOptions::new_preset(XZ_PRESET)?;
        // A window beyond the text gains nothing, and the encoder takes eleven times its size.
        options.dict_size(text.len().clamp(XZ_MIN_WINDOW, XZ_MAX_WINDOW) as u32);
        let stream = Stream::new_stream_encoder(Filters::new().lzma2(&options), Check::Crc64)?;
        let mut encoder = XzEncoder::new_stream(Vec::new(), stream);
        encoder.write_all(text)?;
        encoder.finish()
    }
}
