//! WARC files, and the WAT and WET files derived from them.

use std::io::{self, BufRead, Read};

use super::wat::Wat;
use super::{trim, wanted, without_line_end};
use crate::Reader;
use crate::records::{RecordSource, Records};
use crate::source::Stream;

/// The record types that stand for a capture. Its request and metadata records give no row.
const CAPTURES: [&str; 4] = ["response", "resource", "revisit", "conversion"];

/// The headers that are always read. The wanted ones follow them.
const FRAMING: [&str; 4] = ["WARC-Type", "Content-Length", "Content-Type", "WARC-Target-URI"];
const TARGET: usize = 3;
const URL: usize = FRAMING.len();

pub(crate) struct Warc {
    stream: Stream,
    headers: Vec<Header>,
    /// Where the URL's header value is in the file, unless it is folded over lines.
    url_offset: Option<u64>,
    wat: Wat,
    max_bytes: usize,
    buffer: Vec<u8>,
}

struct Header {
    name: String,
    value: Vec<u8>,
}

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

pub(super) fn is_capture(record_type: &[u8]) -> bool {
    CAPTURES.iter().any(|capture| capture.as_bytes().eq_ignore_ascii_case(record_type))
}

impl Warc {
    pub fn new(stream: Stream, options: &Reader) -> Self {
        let full_name = |name| match name {
            "url" => "WARC-Target-URI",
            "timestamp" | "time" => "WARC-Date",
            _ => name,
        };
        let names = FRAMING.into_iter().chain(wanted(options, "url").map(full_name));
        Self {
            stream,
            headers: names.map(|name| Header { name: name.into(), value: Vec::new() }).collect(),
            url_offset: None,
            wat: Wat::new(),
            max_bytes: options.max_line_bytes,
            buffer: Vec::new(),
        }
    }

    /// Reads a line into the buffer. Returns false at the end of the file.
    fn read_line(&mut self) -> io::Result<bool> {
        self.buffer.clear();
        (&mut self.stream).take(self.max_bytes as u64 + 2).read_until(b'\n', &mut self.buffer)?;
        self.check_length(without_line_end(&self.buffer).len() as u64)?;
        Ok(!self.buffer.is_empty())
    }

    fn check_length(&self, length: u64) -> io::Result<()> {
        if length <= self.max_bytes as u64 {
            return Ok(());
        }
        Err(invalid(format!(
            "a header or WAT record is longer than {} bytes (--max-line-bytes)",
            self.max_bytes
        )))
    }

    /// Reads up to the blank line before the content. Returns false at the end of the file.
    fn read_headers(&mut self) -> io::Result<bool> {
        loop {
            if !self.read_line()? {
                return Ok(false);
            }
            match self.buffer.trim_ascii() {
                [] => {}
                line if line.starts_with(b"WARC/") => break,
                _ => {
                    return Err(invalid(
                        "no record starts here; the Content-Length before it may be false",
                    ));
                }
            }
        }
        self.headers.iter_mut().for_each(|header| header.value.clear());
        let (start, mut name) = (self.stream.position, Vec::new());
        loop {
            let position = self.stream.position;
            self.check_length(position - start)?;
            if !self.read_line()? {
                return Err(invalid("the file ends inside the record's headers"));
            }
            let line = without_line_end(&self.buffer);
            let (value, is_folded) = match line {
                [] => return Ok(true),
                [b' ' | b'\t', ..] => (trim(line), true),
                _ => {
                    let colon = memchr::memchr(b':', line)
                        .ok_or_else(|| invalid("a header has no colon"))?;
                    trim(&line[..colon]).clone_into(&mut name);
                    (trim(&line[colon + 1..]), false)
                }
            };
            for (index, header) in self.headers.iter_mut().enumerate() {
                if !header.name.as_bytes().eq_ignore_ascii_case(&name) {
                    continue;
                }
                if !is_folded {
                    header.value.clear();
                }
                if index == URL {
                    let column = (value.as_ptr().addr() - line.as_ptr().addr()) as u64;
                    self.url_offset = header.value.is_empty().then_some(position + column);
                }
                if !header.value.is_empty() {
                    header.value.push(b' ');
                }
                header.value.extend_from_slice(value);
            }
        }
    }

    /// Reads the content, and says whether the record gives a row.
    fn read_content(&mut self) -> io::Result<bool> {
        let [record_type, length, content_type] =
            [0, 1, 2].map(|index| &self.headers[index].value[..]);
        let length = str::from_utf8(length).ok().and_then(|length| length.parse::<u64>().ok());
        let length = length.ok_or_else(|| invalid("the record has no valid Content-Length"))?;
        let mut gives_row = is_capture(record_type);
        let may_be_wat = record_type.eq_ignore_ascii_case(b"metadata")
            && content_type.to_ascii_lowercase().starts_with(b"application/json");

        let end = self.stream.position.saturating_add(length);
        if may_be_wat {
            self.check_length(length)?;
            self.buffer.clear();
            (&mut self.stream).take(length).read_to_end(&mut self.buffer)?;
            gives_row = self.wat.starts_capture(&self.headers[TARGET].value, &self.buffer);
        }
        while self.stream.position < end {
            let available = self.stream.fill_buf()?.len() as u64;
            if available == 0 {
                return Err(invalid(format!(
                    "the file ends before the record's Content-Length of {length}"
                )));
            }
            self.stream.consume(available.min(end - self.stream.position) as usize);
        }
        Ok(gives_row)
    }

    fn push_row(&self, records: &mut Records) {
        let (url, offset) = match &self.headers[URL].value[..] {
            // WARC 1.0's grammar had these brackets, and wget writes them.
            [b'<', inside @ .., b'>'] => (inside, self.url_offset.map(|offset| offset + 1)),
            url => (url, self.url_offset),
        };
        let kept = self.headers[URL + 1..].iter().map(|header| &header.value[..]);
        records
            .push([url].into_iter().chain(kept).map(|value| (!value.is_empty()).then_some(value)));
        records.offsets.push(offset.filter(|_| !url.is_empty()));
        if url.is_empty() && self.headers[URL].name.eq_ignore_ascii_case("WARC-Target-URI") {
            records.reject_row("the capture has no WARC-Target-URI");
        }
    }
}

impl RecordSource for Warc {
    fn fill(&mut self, records: &mut Records, bytes: usize) -> io::Result<bool> {
        // Most of a WARC is skipped, so a block may cover more of it than of a text.
        let end = self.stream.position + 4 * bytes as u64;
        while self.read_headers()? {
            if self.read_content()? {
                self.push_row(records);
            } else {
                records.line_count += 1;
            }
            let would_wait =
                self.stream.is_live && self.stream.ahead().trim_ascii_start().is_empty();
            if would_wait || self.stream.position >= end {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
