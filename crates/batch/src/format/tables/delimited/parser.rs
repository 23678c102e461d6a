//! Makes rows of a table's records.

use std::ops::Range;

use urlslice_core::{Scan, Vectors};

use super::cells::{CellSplitter, as_before_writing, tsv_content};
use super::dialect::{Dialect, Quoting, Record, Strays};
use super::quick::{Outline, first_record, unquote};
use crate::error::{ErrorKind, Fault};
use crate::format::interface::{Boundary, EditSite, Escaping, Parser};
use crate::format::interface::{Escapes, range_in};
use crate::format::scanning::chunks::Chunks;
use crate::format::scanning::{lines, trim};
use crate::records::{Records, Verdict};
use crate::schema::Projection;
use crate::settings::Parsing;

pub(super) struct TableParser {
    pub dialect: Dialect,
    pub header: Option<Vec<u8>>,
    /// The URL's column, then the kept ones.
    pub columns: Vec<usize>,
    /// If all cells are wanted, how many the header has.
    pub whole_width: Option<usize>,
    /// What a row of nulls looks like, if that is not just a spreadsheet's empty row.
    pub null_row: Option<Vec<u8>>,
}

const TOO_SHORT: &str = "the row ends before the URL's column";

impl TableParser {
    fn needed_cells(&self) -> usize {
        let present = self.columns.iter().filter(|&&index| index != Projection::ABSENT);
        present.max().map_or(0, |last| last + 1)
    }

    /// The verdict on a record in which no URL's cell has been found.
    #[inline(always)]
    fn without_url(&self) -> Verdict {
        if self.columns[0] == Projection::ABSENT { Ok(()) } else { Err(TOO_SHORT) }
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
        if !is_readable(record, options) {
            records.fault = Some(fault_of(record, options).at(records.line_count));
            return;
        }
        if self.is_data(record.text, options) {
            records.parse_row(record.text, parse);
        }
        records.line_count += record.lines;
    }

    #[inline(always)]
    fn is_data(&self, record: &[u8], options: &Parsing) -> bool {
        // Files that were joined by `cat` repeat their header.
        let is_header =
            self.header.as_deref() == Some(record.strip_prefix(b"\xef\xbb\xbf").unwrap_or(record));
        let is_null_row = |nulls: &[u8]| record == nulls || record.contains(&b'"');
        let is_filler = is_header
            || (self.dialect.is_blank(record)
                && !self.null_row.as_deref().is_some_and(is_null_row));
        (options.unescape || !is_filler) && !self.dialect.is_comment(record, options)
    }

    /// The reference, which needs no vectors.
    fn parse_record(
        &self,
        record: &Record<'_>,
        cells: &mut CellSplitter,
        options: &Parsing,
        records: &mut Records,
    ) -> Verdict {
        if record.strays == Strays::Open && self.dialect.quoting == Quoting::Csv {
            return Err("a quote opens a cell, and none closes it");
        }
        let (mut outcome, mut has_surplus) = (self.without_url(), false);
        let count = if self.whole_width.is_some() { usize::MAX } else { self.needed_cells() };
        cells.for_each(record, count, |index, cell| {
            has_surplus |= self.whole_width.is_some_and(|width| index >= width)
                && !self.dialect.is_blank(cell);
            for (column, _) in
                self.columns.iter().enumerate().filter(|&(_, &wanted)| wanted == index)
            {
                self.set(records, column, cell, options);
            }
            if index == self.columns[0] {
                outcome = check_url(cell, options);
            }
        });
        if has_surplus {
            records.note_surplus();
        }
        outcome
    }

    /// Does what `parse_record` does, for a record whose separators are known.
    #[inline(always)]
    fn parse_outlined(
        &self,
        record: &[u8],
        outline: &Outline,
        buffer: &mut Vec<u8>,
        options: &Parsing,
        records: &mut Records,
    ) -> Verdict {
        let mut outcome = self.without_url();
        let surplus = self.whole_width.and_then(|width| outline.after(record, width));
        if surplus.is_some_and(|cells| !self.dialect.is_blank(cells)) {
            records.note_surplus();
        }
        for (column, &index) in self.columns.iter().enumerate() {
            let Some(cell) = outline.cell(record, index) else { continue };
            let cell = match self.dialect.quoting {
                Quoting::Csv => unquote(cell, outline.is_plain, buffer).into(),
                other => tsv_content(cell, other),
            };
            self.set(records, column, &cell, options);
            if column == 0 {
                outcome = if outline.is_plain { Ok(()) } else { check_url(&cell, options) };
            }
        }
        outcome
    }

    #[inline(always)]
    fn set(&self, records: &mut Records, column: usize, cell: &[u8], options: &Parsing) {
        let mut set = |cell: &[u8]| records.set(column, (!cell.is_empty()).then_some(cell));
        if options.unescape {
            set(&as_before_writing(cell, self.dialect.quoting))
        } else {
            set(trim(cell))
        }
    }

    #[inline(always)]
    fn starts_with_comment(&self, text: &[u8], options: &Parsing) -> bool {
        (self.dialect.has_comments || options.comment.is_some())
            && lines(text).next().is_some_and(|line| self.dialect.is_comment(line, options))
    }
}

#[inline(always)]
fn is_readable(record: &Record<'_>, options: &Parsing) -> bool {
    record.text.len() <= options.max_line_bytes && record.is_closed
}

fn check_url(url: &[u8], options: &Parsing) -> Verdict {
    // With `links`, the cell is a text to search.
    match memchr::memchr(b'\n', url).filter(|_| !options.unescape && !options.links) {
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
    cells: CellSplitter,
}

impl Remainder<'_> {
    fn has_more(&self) -> bool {
        !self.text.is_empty() && self.records.fault.is_none()
    }

    /// Takes one record with the reference.
    #[inline(never)]
    fn take_record(&mut self) {
        let Self { parser, text, options, .. } = *self;
        let Some(record) = parser.dialect.records(text, options).next() else { return };
        let mut add = |record: &Record<'_>| {
            parser.add(record, options, self.records, |records| {
                parser.parse_record(record, &mut self.cells, options, records)
            });
        };
        if record.strays == Strays::Inside && is_readable(&record, options) {
            parser.dialect.untangle(record, options).iter().for_each(add);
        } else {
            add(&record);
        }
        self.text = &text[record.end..];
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
                    parser.parse_outlined(record.text, &outline, &mut buffer, options, records)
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
        let cells = CellSplitter::new(self.dialect);
        options.kernel.scan(Remainder { parser: self, text, options, records, cells });
    }

    fn edit_sites(&self, record: &[u8], column: usize, options: &Parsing) -> Option<Vec<EditSite>> {
        let (Dialect { delimiter, quoting, .. }, mut edit_sites) = (self.dialect, Vec::new());
        let (whole, wanted) = (self.dialect.records(record, options).next(), self.columns[column]);
        let Some(whole) = whole else { return Some(edit_sites) };
        CellSplitter::new(self.dialect).for_each_as_written(
            &whole,
            wanted + 1,
            |index, cell, content| {
                let (cell, text) = match options.unescape {
                    true => (cell, as_before_writing(content, quoting)),
                    false => (trim(cell), trim(content).into()),
                };
                let escaping = match quoting {
                    Quoting::Csv => Escaping::Csv(delimiter.unwrap_or(b'\n')),
                    _ if options.unescape => Escaping::Backslashes,
                    _ if content.len() < cell.len() => Escaping::Quoted,
                    _ => Escaping::None,
                };
                edit_sites.extend(
                    (index == wanted).then(|| EditSite::new(record, cell, &text, escaping)),
                );
            },
        );
        Some(edit_sites)
    }

    fn values(&self, record: &[u8], options: &Parsing) -> Vec<(Range<usize>, Escapes)> {
        let mut values = Vec::new();
        let Some(whole) = self.dialect.records(record, options).next() else { return values };
        CellSplitter::new(self.dialect).for_each_as_written(
            &whole,
            usize::MAX,
            |_, cell, content| {
                let (value, escapes) = match trim(cell) {
                    [b'"', rest @ ..] if content.len() < trim(cell).len() => {
                        (rest.strip_suffix(b"\"").unwrap_or(rest), Escapes::DoubledQuotes)
                    }
                    _ if options.unescape && self.dialect.quoting != Quoting::Csv => {
                        (cell, Escapes::Log)
                    }
                    _ => (cell, Escapes::None),
                };
                values.push((range_in(record, value), escapes));
            },
        );
        values
    }

    fn header(&self) -> Option<&[u8]> {
        self.header.as_deref()
    }

    fn last_boundary(&self, lines: &[u8], is_in_record: bool, options: &Parsing) -> Boundary {
        self.dialect.last_boundary(lines, is_in_record, options)
    }
}
