//! Cuts a JSON document between its records, so that it is never held whole.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use super::scanner::Scanner;
use crate::error::{ErrorKind, Fault, Unit};
use crate::format::interface::bytes_to_take;
use crate::format::interface::{Ending, Frame, Framer, Parser, Syntax};
use crate::io::{Buffer, Spares};
use crate::settings::Parsing;

/// Makes the parser of a frame, from the places of its records.
pub(super) type NewParser = Box<dyn Fn(Vec<Range<usize>>) -> Arc<dyn Parser> + Send>;

pub(super) struct DocumentFramer {
    pub scanner: Scanner,
    pub new_parser: NewParser,
    pub options: Parsing,
    pub block_bytes: usize,
    /// The start of a record whose end has not come yet.
    pub held: Buffer,
    /// Where `held` starts in the file.
    pub offset: Option<u64>,
}

impl DocumentFramer {
    /// Gives away all that precedes the open record, or the place of a fault.
    fn give(
        &mut self,
        mut records: Vec<Range<usize>>,
        scanned: Result<(), &'static str>,
        frames: &mut Vec<Frame>,
    ) -> Result<(), Fault> {
        let Scanner { position, start, .. } = self.scanner;
        let max_bytes = self.options.max_line_bytes;
        let mut all = records.iter().cloned().chain(start.map(|start| start..position));
        let (end, outcome) = match (all.find(|record| record.len() > max_bytes), scanned) {
            (Some(long), _) => (long.start, Err(Fault::too_long("the record", max_bytes))),
            (None, Err(cause)) => (position, Err(Fault::new(ErrorKind::Malformed, cause))),
            (None, Ok(())) => (start.unwrap_or(position), Ok(())),
        };
        if end > 0 {
            records.retain(|record| record.end <= end);
            let rest = Buffer::from(&self.held.text()[end..]);
            let mut text = mem::replace(&mut self.held, rest);
            text.truncate(end);
            self.scanner.advance(end);
            frames.push(self.frame(text, records));
        }
        outcome
    }

    fn frame(&mut self, text: Buffer, records: Vec<Range<usize>>) -> Frame {
        let offset = self.offset;
        self.offset = offset.map(|offset| offset + text.len() as u64);
        Frame { text, syntax: Syntax::Records((self.new_parser)(records)), offset }
    }
}

impl Framer for DocumentFramer {
    fn take(
        &mut self,
        text: &mut Buffer,
        _: &mut Spares,
        frames: &mut Vec<Frame>,
    ) -> Result<(), Fault> {
        let count =
            text.len().min(bytes_to_take(text.text(), self.block_bytes, b'}', &self.options));
        self.held.extend(&text.text()[..count]);
        text.advance(count);
        let mut records = Vec::new();
        let scanned = self.scanner.scan(self.held.text(), &mut records);
        self.give(records, scanned, frames)
    }

    fn finish(&mut self, ending: Ending, frames: &mut Vec<Frame>) -> Result<(), Fault> {
        frames.push(self.frame(Buffer::default(), Vec::new()));
        if ending == Ending::Broken {
            return Ok(());
        }
        let mut records = Vec::new();
        let scanned = self.scanner.finish(&mut records);
        self.give(records, scanned, frames)
    }

    fn unit(&self) -> Unit {
        Unit::Line
    }
}
