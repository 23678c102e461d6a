//! Brings text to UTF-8 with lines that end in LF.

use std::io::{self, BufRead, Read};

use super::opened::Opened;
use super::stream::{HEAD_BYTES, Stream};
use crate::error::Fault;

/// Returns whether positions in the stream are still those of the file's text.
pub(crate) fn normalize_text(opened: &mut Opened) -> Result<bool, Fault> {
    let is_live = opened.stream.is_live;
    let mut has_offsets = true;
    match opened.stream.ahead() {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err(Fault::format("this is UTF-32; save it as UTF-8"));
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
            opened.stream =
                Stream::new(builder.strip_bom(true).build(opened.take_stream()), is_live);
            has_offsets = false;
        }
        [0xef, 0xbb, 0xbf, ..] => opened.stream.consume(3),
        _ => {}
    }

    let head = opened.stream.head(|head| head.contains(&b'\n'));
    let head = &head[..head.len().min(HEAD_BYTES)];
    if memchr::memchr(b'\n', head).is_none() && head.contains(&b'\r') {
        let position = opened.stream.position;
        opened.stream = Stream::new(CrToLf(opened.take_stream()), is_live);
        opened.stream.position = position;
    }
    Ok(has_offsets)
}

/// Turns each CR that no LF follows into an LF.
struct CrToLf(Stream);

impl Read for CrToLf {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(out)?;
        for at in 0..count {
            if out[at] == b'\r' {
                // A failed look ahead fails again on the next read.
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
