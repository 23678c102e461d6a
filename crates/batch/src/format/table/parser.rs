//! Makes rows of a table's records.

use urlslice_core::{Scan, Vectors};

use super::dialect::{Cells, Dialect, Record};
use super::quick::{Outline, first_record, unquote};
use crate::error::{ErrorKind, Fault};
use crate::format::kit::chunks::Chunks;
use crate::format::kit::{Boundary, Parser, lines, trim};
use crate::records::{Records, Verdict};
use crate::settings::Parsing;

pub(super) struct TableParser {
    pub dialect: Dialect,
    pub header: Option<Vec<u8>>,
    /// The URL's column, then the kept ones.
    pub columns: Vec<usize>,
}

const TOO_SHORT: &str = "the row ends before the URL's column";

impl TableParser {
    fn needed_cells(&self) -> usize {
        self.columns.iter().max().map_or(0, |last| last + 1)
    }

    /// Adds the row of a record, if it is data, with the cells that `parse` sets.
    #[inline(always)]
    fn add(
        &self,
        record: &Record<'_>,
        options: &Parsing,
        records: &mut Records,
        parse: impl FnOnce(&mut Records) -> Verdict,
    ) {
        let Record { text, lines, is_closed, .. } = *record;
        if text.len() > options.max_line_bytes || !is_closed {
            records.fault = Some(fault_of(record, options).at(records.line_count));
            return;
        }
        // Files that were joined by `cat` repeat their header.
        let is_header =
            self.header.as_deref() == Some(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text));
        if !is_header && !self.dialect.is_blank(text) && !self.dialect.is_comment(text, options) {
            records.parse_row(text, parse);
        }
        records.line_count += lines;
    }

    /// The reference, which needs no vectors.
    fn parse_record(&self, record: &[u8], cells: &mut Cells, records: &mut Records) -> Verdict {
        let mut outcome = Err(TOO_SHORT);
        cells.for_each(record, self.needed_cells(), |index, cell| {
            let cell = trim(cell);
            for (column, _) in
                self.columns.iter().enumerate().filter(|&(_, &wanted)| wanted == index)
            {
                records.set(column, (!cell.is_empty()).then_some(cell));
            }
            if index == self.columns[0] {
                outcome = check_url(cell);
            }
        });
        outcome
    }

    /// Does what `parse_record` does, for a record whose separators are known.
    #[inline(always)]
    fn parse_outlined(
        &self,
        record: &[u8],
        outline: &Outline,
        buffer: &mut Vec<u8>,
        records: &mut Records,
    ) -> Verdict {
        let mut outcome = Err(TOO_SHORT);
        for (column, &index) in self.columns.iter().enumerate() {
            let Some(cell) = outline.cell(record, index) else { continue };
            let cell = trim(unquote(cell, outline.is_plain, buffer));
            records.set(column, (!cell.is_empty()).then_some(cell));
            if column == 0 {
                outcome = if outline.is_plain { Ok(()) } else { check_url(cell) };
            }
        }
        outcome
    }

    #[inline(always)]
    fn starts_with_comment(&self, text: &[u8], options: &Parsing) -> bool {
        (self.dialect.has_comments || options.comment.is_some())
            && lines(text).next().is_some_and(|line| self.dialect.is_comment(line, options))
    }
}

fn check_url(url: &[u8]) -> Verdict {
    match memchr::memchr(b'\n', url) {
        Some(_) => Err("the URL runs over several lines; a quote may be missing"),
        None => Ok(()),
    }
}

/// Why a record that is too long, or not closed, ends the input.
fn fault_of(record: &Record<'_>, options: &Parsing) -> Fault {
    if record.text.len() <= options.max_line_bytes {
        return Fault::new(ErrorKind::Malformed, "a quote is never closed");
    }
    let what = if record.lines > 1 { "a quote may not be closed: the row" } else { "the line" };
    Fault::too_long(what, options.max_line_bytes)
}

/// What is left to parse of one block.
struct Remainder<'a> {
    parser: &'a TableParser,
    text: &'a [u8],
    options: &'a Parsing,
    records: &'a mut Records,
    cells: Cells,
}

impl Remainder<'_> {
    fn has_more(&self) -> bool {
        !self.text.is_empty() && self.records.fault.is_none()
    }

    /// Takes one record with the reference.
    #[inline(never)]
    fn take_record(&mut self) {
        let Self { parser, text, options, .. } = *self;
        if let Some(record) = parser.dialect.records(text, options).next() {
            parser.add(&record, options, self.records, |records| {
                parser.parse_record(record.text, &mut self.cells, records)
            });
            self.text = &text[record.end..];
        }
    }
}

impl Scan for Remainder<'_> {
    type Output = ();

    fn scalar(mut self) {
        while self.has_more() {
            self.take_record();
        }
    }

    #[inline(always)]
    fn vector(mut self, vectors: impl Vectors) {
        let Self { parser, options, .. } = self;
        let (mut outline, mut buffer) = (Outline::new(parser.needed_cells()), Vec::new());
        while self.has_more() {
            let text = self.text;
            if !parser.starts_with_comment(text, options)
                && let Some(record) =
                    first_record(Chunks { vectors, text }, parser.dialect, &mut outline)
            {
                parser.add(&record, options, self.records, |records| {
                    parser.parse_outlined(record.text, &outline, &mut buffer, records)
                });
                self.text = &text[record.end..];
            } else {
                self.take_record();
            }
        }
    }
}

impl Parser for TableParser {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let cells = Cells::new(self.dialect);
        options.kernel.scan(Remainder { parser: self, text, options, records, cells });
    }

    fn header(&self) -> Option<&[u8]> {
        self.header.as_deref()
    }

    fn last_boundary(&self, lines: &[u8], is_in_record: bool, options: &Parsing) -> Boundary {
        self.dialect.last_boundary(lines, is_in_record, options)
    }
}
