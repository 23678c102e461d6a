//! Decodes an HTTP body's chunking and compression, keeping what precedes any damage.

use std::borrow::Cow;

use urlslice_find::MAX_PAGE_BYTES;
use urlslice_find::html::starts_with_markup;

/// The most stacked codings that are decoded.
const MAX_CODINGS: usize = 3;

pub(crate) struct Body<'a> {
    /// Borrowed from the record if no decoding was needed.
    pub bytes: Cow<'a, [u8]>,
    pub is_damaged: bool,
}

impl<'a> Body<'a> {
    /// The headers are `Content-Encoding` and `Transfer-Encoding`.
    pub fn decode(stored: &'a [u8], content_encoding: &[u8], transfer_encoding: &[u8]) -> Self {
        let mut body = Self { bytes: stored.into(), is_damaged: false };
        let codings =
            [content_encoding, transfer_encoding].map(|list| list.split(|&byte| byte == b','));
        let names = codings.into_iter().flatten();
        let names: Vec<_> = names.map(|name| name.trim_ascii().to_ascii_lowercase()).collect();
        for name in names.iter().rev().filter(|name| !name.is_empty()).take(MAX_CODINGS) {
            match &name[..] {
                b"chunked" => body.join_chunks(),
                b"gzip" | b"x-gzip" | b"deflate" | b"br" | b"zstd" => body.decompress(name),
                // Servers also put `identity`, `none` or a charset there.
                _ => {}
            }
        }
        if is_gzip(&body.bytes) {
            body.is_damaged = true;
            body.decompress(b"gzip");
        }
        body
    }

    /// A body without chunks is not damaged: many crawlers join the chunks but keep the header.
    fn join_chunks(&mut self) {
        let (mut rest, mut joined) = (&self.bytes[..], Vec::new());
        if chunk_size(rest).is_none() {
            return;
        }
        self.is_damaged |= loop {
            let Some((size, after)) = chunk_size(rest) else {
                // The size is invalid, so the rest is kept as page content.
                joined.extend_from_slice(rest);
                break true;
            };
            let Some((chunk, after)) = after.split_at_checked(size) else {
                joined.extend_from_slice(after);
                break true;
            };
            if size == 0 {
                break false;
            }
            joined.extend_from_slice(chunk);
            let after = after.strip_prefix(b"\r").unwrap_or(after);
            rest = after.strip_prefix(b"\n").unwrap_or(after);
        };
        self.bytes = joined.into();
    }

    /// If nothing decompresses, the header is assumed to be wrong and the body is left as it is.
    fn decompress(&mut self, coding: &[u8]) {
        let mut plain = Vec::new();
        let is_sound = self.bytes.is_empty() || inflate(coding, &self.bytes, &mut plain).is_ok();
        self.is_damaged |= !is_sound || plain.len() > MAX_PAGE_BYTES;
        plain.truncate(MAX_PAGE_BYTES);
        let is_misread = !is_sound && starts_with_markup(&self.bytes);
        if !plain.is_empty() && !is_misread {
            self.bytes = plain.into();
        }
    }
}

pub(crate) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b\x08")
}

/// Parses a chunk's size line. Returns the size and the bytes after that line.
fn chunk_size(text: &[u8]) -> Option<(usize, &[u8])> {
    let (line, rest) = text.split_at(memchr::memchr(b'\n', text)? + 1);
    let digits = line.split(|&byte| byte == b';').next()?.trim_ascii();
    Some((usize::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?, rest))
}

/// Decompresses into `plain`, until an error or one byte past the page size limit.
#[cfg(feature = "compression")]
fn inflate(coding: &[u8], packed: &[u8], plain: &mut Vec<u8>) -> std::io::Result<()> {
    use std::io::Read;

    use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

    /// The largest zstd window that HTTP allows, as a power of two.
    const MAX_WINDOW_LOG: u32 = 23;
    // zlib's two first bytes name Deflate, and are a multiple of 31. Some servers leave them out.
    let is_zlib = matches!(*packed, [first, second, ..] if first & 15 == 8 && u16::from_be_bytes([first, second]) % 31 == 0);
    let decoder: Box<dyn Read> = match coding {
        _ if is_gzip(packed) => Box::new(MultiGzDecoder::new(packed)),
        b"br" => Box::new(brotli_decompressor::Decompressor::new(packed, 4 << 10)),
        b"zstd" => {
            let mut decoder = zstd::Decoder::with_buffer(packed)?;
            decoder.window_log_max(MAX_WINDOW_LOG)?;
            Box::new(decoder)
        }
        _ if is_zlib => Box::new(ZlibDecoder::new(packed)),
        b"deflate" => Box::new(DeflateDecoder::new(packed)),
        _ => return Err(std::io::ErrorKind::InvalidData.into()),
    };
    decoder.take(MAX_PAGE_BYTES as u64 + 1).read_to_end(plain).map(drop)
}

#[cfg(not(feature = "compression"))]
fn inflate(_: &[u8], _: &[u8], _: &mut Vec<u8>) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}
