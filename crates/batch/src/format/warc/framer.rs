//! Walks a WARC by its records' lengths, and keeps only what rows are made of.

use std::io;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use super::headers::Headers;
use super::parser::{Extract, Extracts, WatRecord};
use super::wat::Capture;
use crate::error::{ErrorKind, Fault, Unit};
use crate::format::kit::{Ending, Frame, Framer, Syntax, without_line_end};
use crate::io::{Buffer, Spares};
use crate::settings::Parsing;

pub(super) struct WarcFramer {
    max_bytes: usize,
    block_bytes: usize,
    state: State,
    /// Bytes of the file that have been taken.
    position: u64,
    /// A line whose end may not have come yet.
    line: Vec<u8>,
    headers: Headers,
    /// The content so far, if the record may be a WAT's.
    json: Option<Vec<u8>>,
    capture: Capture,
    /// The next frame.
    kept: Buffer,
    extracts: Extracts,
}

/// Where in a record the next byte is.
#[derive(Clone, Copy)]
enum State {
    Between,
    Headers { start: u64 },
    Content { length: u64, left: u64 },
}

fn invalid(cause: impl Into<String>) -> Fault {
    Fault::new(ErrorKind::Io(io::ErrorKind::InvalidData), cause)
}

impl WarcFramer {
    pub fn new(options: &Parsing, block_bytes: usize) -> Self {
        Self {
            max_bytes: options.max_line_bytes,
            block_bytes,
            state: State::Between,
            position: 0,
            line: Vec::new(),
            headers: Headers::new(options),
            json: None,
            capture: Capture::default(),
            kept: Buffer::default(),
            extracts: Extracts::default(),
        }
    }

    fn walk(&mut self, text: &mut Buffer) -> Result<(), Fault> {
        while !text.is_empty() && self.kept.len() < self.block_bytes {
            let count = match self.state {
                State::Content { length, left } => self.take_content(text.text(), length, left),
                State::Between | State::Headers { .. } => self.take_line(text.text())?,
            };
            text.advance(count);
            self.position += count as u64;
        }
        Ok(())
    }

    /// Returns how many bytes it has taken.
    fn take_line(&mut self, text: &[u8]) -> Result<usize, Fault> {
        let count = memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1);
        let start = self.position - self.line.len() as u64;
        self.line.extend_from_slice(&text[..count]);
        self.check_length(without_line_end(&self.line).len() as u64)?;
        if self.line.ends_with(b"\n") {
            self.end_line(start)?;
        }
        Ok(count)
    }

    /// Reads the line that started at `position`.
    fn end_line(&mut self, position: u64) -> Result<(), Fault> {
        let (line, end) = (without_line_end(&self.line), position + self.line.len() as u64);
        match self.state {
            State::Headers { .. } if line.is_empty() => self.start_content()?,
            State::Headers { start } => {
                self.headers.add(line, position).map_err(invalid)?;
                self.check_length(end - start)?;
            }
            _ if line.trim_ascii().is_empty() => {}
            _ if line.trim_ascii().starts_with(b"WARC/") => {
                self.headers.clear();
                self.state = State::Headers { start: end };
            }
            _ => {
                return Err(invalid(
                    "no record starts here; the Content-Length before it may be false",
                ));
            }
        }
        self.line.clear();
        Ok(())
    }

    fn start_content(&mut self) -> Result<(), Fault> {
        let length = self.headers.content_length();
        let length = length.ok_or_else(|| invalid("the record has no valid Content-Length"))?;
        if self.headers.may_be_wat() {
            self.check_length(length)?;
            self.json = Some(Vec::new());
        }
        self.take_content(&[], length, length);
        Ok(())
    }

    /// Returns how many bytes it has taken.
    fn take_content(&mut self, text: &[u8], length: u64, left: u64) -> usize {
        let count = left.min(text.len() as u64);
        if let Some(json) = &mut self.json {
            json.extend_from_slice(&text[..count as usize]);
        }
        self.state = State::Content { length, left: left - count };
        if count == left {
            self.end_record();
        }
        count as usize
    }

    fn end_record(&mut self) {
        let mut keep = |bytes: &[u8]| -> Range<usize> {
            self.kept.extend(bytes);
            self.kept.len() - bytes.len()..self.kept.len()
        };
        let target = self.headers.target();
        let wat =
            self.json.take().map(|json| WatRecord { target: keep(target), json: keep(&json) });
        if wat.is_some() || self.headers.is_capture() {
            self.extracts.records.push(Extract {
                records_before: self.extracts.record_count,
                cells: self.headers.wanted().map(keep).collect(),
                url_offset: self.headers.url_offset,
                wat,
            });
        }
        self.extracts.record_count += 1;
        self.state = State::Between;
    }

    fn check_length(&self, length: u64) -> Result<(), Fault> {
        if length <= self.max_bytes as u64 {
            return Ok(());
        }
        let cause = format!("a header or WAT record is longer than {} bytes", self.max_bytes);
        Err(invalid(cause).with_advice(" ({max_line_bytes})"))
    }

    fn check_end(&mut self) -> Result<(), Fault> {
        if !self.line.is_empty() {
            self.end_line(self.position - self.line.len() as u64)?;
        }
        match self.state {
            State::Between => Ok(()),
            State::Headers { .. } => Err(invalid("the file ends inside the record's headers")),
            State::Content { length, .. } => Err(invalid(format!(
                "the file ends before the record's Content-Length of {length}"
            ))),
        }
    }

    fn frame(&mut self) -> Frame {
        let (text, mut extracts) = (mem::take(&mut self.kept), mem::take(&mut self.extracts));
        extracts.needs_url = self.headers.is_url_the_target();
        extracts.capture = self.capture.clone();
        let wat_records = extracts.records.iter().filter_map(|extract| extract.wat.as_ref());
        self.capture.skip(wat_records.map(|record| record.in_text(text.text())));
        Frame { text, syntax: Syntax::Records(Arc::new(extracts)), offset: None }
    }
}

impl Framer for WarcFramer {
    fn take(
        &mut self,
        text: &mut Buffer,
        _: &mut Spares,
        frames: &mut Vec<Frame>,
    ) -> Result<(), Fault> {
        let outcome = self.walk(text);
        if self.extracts.record_count > 0 {
            frames.push(self.frame());
        }
        outcome
    }

    fn finish(&mut self, ending: Ending, frames: &mut Vec<Frame>) -> Result<(), Fault> {
        let outcome = if ending == Ending::Clean { self.check_end() } else { Ok(()) };
        frames.push(self.frame());
        outcome
    }

    fn unit(&self) -> Unit {
        Unit::Record
    }
}
