//! Cuts text between lines, or between the records that a format makes of several lines.

use std::mem;
use std::sync::Arc;

use super::editable::bind_parser;
use super::framer::{Ending, Frame, Framer};
use super::parser::{Boundary, Parser, Syntax};
use crate::error::{Fault, Unit};
use crate::format::scanning::{lines, without_line_end};
use crate::io::{Buffer, Spares};
use crate::schema::Links;
use crate::settings::Parsing;

pub(crate) struct TextFramer {
    syntax: Syntax,
    options: Parsing,
    block_bytes: usize,
    /// The start of a record whose end has not come yet.
    held: Buffer,
    /// Where `held` starts in the file.
    offset: Option<u64>,
    /// The whole lines at the start of `held`, which need no second look.
    open_lines: usize,
    has_given_frame: bool,
}

impl TextFramer {
    pub fn new(syntax: Syntax, offset: Option<u64>, options: &Parsing, block_bytes: usize) -> Self {
        let (options, held) = (options.clone(), Buffer::default());
        Self { syntax, options, block_bytes, held, offset, open_lines: 0, has_given_frame: false }
    }

    /// Where the last whole record of `held` ends. Only the bytes from `new` on can end a line.
    fn last_record_end(&mut self, new: usize) -> Option<usize> {
        let text = self.held.text();
        let lines_end = new + memchr::memrchr(b'\n', &text[new..])? + 1;
        let Syntax::Records(parser) = &self.syntax else { return Some(lines_end) };
        let from = mem::replace(&mut self.open_lines, lines_end);
        match parser.last_boundary(&text[from..lines_end], from > 0, &self.options) {
            Boundary::At(end) => Some(from + end),
            Boundary::None => None,
        }
    }

    /// Gives away the first `end` bytes of `held`.
    fn give(&mut self, end: usize, frames: &mut Vec<Frame>) -> Result<(), Fault> {
        let rest = Buffer::from(&self.held.text()[end..]);
        let mut text = mem::replace(&mut self.held, rest);
        text.truncate(end);
        self.open_lines = self.open_lines.saturating_sub(end);

        // A frame has one header. A new one ends the frame, and starts the next.
        while let Syntax::Records(parser) = &self.syntax
            && let Some((start, next)) = next_header(&**parser, text.text(), &self.options)
        {
            if start > 0 {
                frames.push(self.frame(Buffer::from(&text.text()[..start])));
                text.advance(start);
            }
            self.syntax = Syntax::Records(next?);
        }
        frames.push(self.frame(text));
        Ok(())
    }

    fn frame(&mut self, text: Buffer) -> Frame {
        let offset = self.offset;
        self.offset = offset.map(|offset| offset + text.len() as u64);
        self.has_given_frame = true;
        Frame { text, syntax: self.syntax.clone(), offset }
    }
}

impl Framer for TextFramer {
    fn take(
        &mut self,
        text: &mut Buffer,
        spares: &mut Spares,
        frames: &mut Vec<Frame>,
    ) -> Result<(), Fault> {
        let new = self.held.len();
        let count = bytes_to_take(text.text(), self.block_bytes, b'\n', &self.options);
        self.held.take_from(text, count, spares);
        match self.last_record_end(new) {
            Some(end) => self.give(end, frames),
            // The parser refuses this record, which ends the run. A CR may yet prove to end it.
            None if self.held.len() > self.options.max_line_bytes + 1 => {
                self.give(self.held.len(), frames)
            }
            None => Ok(()),
        }
    }

    fn finish(&mut self, ending: Ending, frames: &mut Vec<Frame>) -> Result<(), Fault> {
        let end = if ending == Ending::Clean { self.held.len() } else { 0 };
        if end > 0 || !self.has_given_frame { self.give(end, frames) } else { Ok(()) }
    }

    fn unit(&self) -> Unit {
        Unit::Line
    }
}

/// How much of `text` to add to a block: `block_bytes`, or less if the rows are so wide that their
/// number must be limited. Each record has at least one `mark`.
pub(crate) fn bytes_to_take(text: &[u8], block_bytes: usize, mark: u8, options: &Parsing) -> usize {
    let last_mark = |records| memchr::memchr_iter(mark, text).nth(records);
    options
        .request
        .max_records()
        .and_then(last_mark)
        .map_or(block_bytes, |at| block_bytes.min(at + 1))
}

/// A parser for the lines from some header on, or why there can be none.
type Rebound = Result<Arc<dyn Parser>, Fault>;

/// Finds the first header in `text` that differs from the parser's own, and returns where it starts.
pub(crate) fn next_header(
    parser: &dyn Parser,
    text: &[u8],
    options: &Parsing,
) -> Option<(usize, Rebound)> {
    let (start, header) = memchr::memmem::find_iter(text, parser.header_prefix()?)
        .filter(|&start| start == 0 || text[start - 1] == b'\n')
        .filter_map(|start| Some((start, without_line_end(lines(&text[start..]).next()?))))
        .find(|&(_, header)| Some(header) != parser.header())?;
    let rebound = parser.with_header(header).and_then(|(mut schema, new_parser)| {
        schema.configure(options, false)?;
        let mut columns = schema.project(&options.request, true)?;
        if schema.links == Links::InRecords {
            columns = columns.of_records(&schema);
        }
        bind_parser(&schema, &new_parser, &columns, options, &[])
    });
    Some((start, rebound))
}
