//! Transcodes an input stream to UTF-8, with lines that end in LF.

use std::io::{self, BufRead, Read};

use super::opened::{Opened, TextStart};
use super::stream::{HEAD_BYTES, Stream};
use crate::error::Fault;

/// The encoding to assume for text that has no byte order mark.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// Looks up a label of the WHATWG Encoding Standard.
    pub fn named(name: &str) -> Result<Self, Fault> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        let examples = "windows-1252, iso-8859-2, koi8-r, shift_jis, gbk, euc-kr and utf-16le";
        let unknown =
            || Fault::format(format!("there is no encoding '{name}'; some are {examples}"));
        encoding.map(Self).ok_or_else(unknown)
    }
}

/// Wraps the stream in the decoders that it needs. A byte order mark overrides `given`.
pub(crate) fn normalize_text(
    opened: &mut Opened,
    given: Option<Encoding>,
) -> Result<TextStart, Fault> {
    let is_live = opened.stream.is_live;
    let encoding = match opened.stream.ahead() {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err(Fault::format("this is UTF-32; save it as UTF-8"));
        }
        head => encoding_rs::Encoding::for_bom(head).or(given.map(|given| (given.0, 0))),
    };
    let has_known_encoding = encoding.is_some();
    let (encoding, mark_bytes) = encoding.unwrap_or((encoding_rs::UTF_8, 0));
    opened.stream.consume(mark_bytes);
    let has_offsets = encoding == encoding_rs::UTF_8;
    if !has_offsets {
        let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let decoder =
            builder.encoding(Some(encoding)).bom_sniffing(false).build(opened.take_stream());
        opened.stream = Stream::new(decoder, is_live);
    }

    let head = opened.stream.head(|head| head.contains(&b'\n'));
    let head = &head[..head.len().min(HEAD_BYTES)];
    if memchr::memchr(b'\n', head).is_none() && head.contains(&b'\r') {
        let position = opened.stream.position;
        opened.stream = Stream::new(CrToLf(opened.take_stream()), is_live);
        opened.stream.position = position;
    }
    Ok(TextStart { has_offsets, has_known_encoding, skipped_lines: 0 })
}

/// Turns each CR that no LF follows into an LF.
struct CrToLf(Stream);

impl Read for CrToLf {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(out)?;
        for at in 0..count {
            if out[at] == b'\r' {
                // An error in this look-ahead can be ignored, since the next read repeats it.
                let next =
                    if at + 1 < count { &out[at + 1..] } else { self.0.fill_buf().unwrap_or(&[]) };
                if !next.starts_with(b"\n") {
                    out[at] = b'\n';
                }
            }
        }
        Ok(count)
    }
}
