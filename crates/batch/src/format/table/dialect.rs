//! Cuts a table into records, and those into cells.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};
use urlslice_core::Kernel;

use crate::format::kit::{Boundary, lines, without_line_end};
use crate::settings::Parsing;

/// A row that starts with one of these is data, not a comment.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    /// `None` in a table of one column, where commas belong to the URL.
    pub delimiter: Option<u8>,
    /// A table under a `#` banner may have more such lines.
    pub has_comments: bool,
}

pub(super) struct Record<'a> {
    /// Without its last line end.
    pub text: &'a [u8],
    /// Where the next record starts.
    pub end: usize,
    pub lines: u64,
    pub is_closed: bool,
}

impl Dialect {
    pub(super) fn is_comment(self, line: &[u8], options: &Parsing) -> bool {
        let is_cell = || SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error.as_bytes()));
        (self.has_comments && line.starts_with(b"#") && !is_cell()) || options.is_comment(line)
    }

    /// Spreadsheets save an empty row as its separators.
    pub(super) fn is_blank(self, record: &[u8]) -> bool {
        record
            .iter()
            .all(|&byte| matches!(byte, b' ' | b'\t' | b'"') || Some(byte) == self.delimiter)
    }

    /// Where the last record of `text` ends. The serial stage asks this, so it reads as little as
    /// it can: from a line near the end that is sure to end a record. The scalar kernel, as the
    /// reference, reads every line.
    pub fn last_boundary(self, text: &[u8], mut is_in_quotes: bool, options: &Parsing) -> Boundary {
        let (mut last, mut unsure) = (Boundary::None, 0..text.len());
        if options.kernel != Kernel::scalar() {
            unsure = self.unsure_lines(text, options);
        }
        if unsure.start > 0 {
            (last, is_in_quotes) = (Boundary::At(unsure.start), false);
        }
        let mut end = unsure.start;
        for line in lines(&text[unsure]) {
            end += line.len();
            is_in_quotes = self.ends_in_quotes(line, is_in_quotes, options);
            if !is_in_quotes {
                last = Boundary::At(end);
            }
        }
        if is_in_quotes { last } else { Boundary::At(text.len()) }
    }

    /// The lines that must be read to know the last boundary. Those after them neither open a cell
    /// nor close one. The line before them, if there is one, ends a record however it starts.
    ///
    /// ```text
    /// 1,"a",x    ends outside quotes, whether it starts inside or outside
    /// 2,"b       unsure: it opens a cell, or closes one
    /// c,""       changes nothing
    /// ```
    fn unsure_lines(self, text: &[u8], options: &Parsing) -> Range<usize> {
        let (mut rest, mut unsure_end) = (text, 0);
        while let Some(quote) = last_unpaired_quote(rest) {
            let start = memchr::memrchr(b'\n', &rest[..quote]).map_or(0, |before| before + 1);
            let line = lines(&rest[start..]).next().unwrap_or_default();
            let end = start + line.len();
            unsure_end = unsure_end.max(end);
            if !self.ends_in_quotes(line, true, options)
                && !self.ends_in_quotes(line, false, options)
            {
                return end..unsure_end;
            }
            rest = &rest[..start];
        }
        0..unsure_end
    }

    /// Whether a quoted cell is open after `line`.
    fn ends_in_quotes(self, line: &[u8], mut is_in_quotes: bool, options: &Parsing) -> bool {
        if !is_in_quotes && self.is_comment(line, options) {
            return false;
        }
        let mut after_closing = None;
        for at in memchr::memchr_iter(b'"', line) {
            if is_in_quotes {
                (is_in_quotes, after_closing) = (false, Some(at + 1));
            } else {
                is_in_quotes = after_closing == Some(at) || self.is_cell_start(&line[..at]);
            }
        }
        is_in_quotes
    }

    /// A quote opens a cell only at its start, though people put a space after the separator.
    pub(super) fn is_cell_start(self, before: &[u8]) -> bool {
        before.iter().rfind(|&&byte| byte != b' ').is_none_or(|&byte| Some(byte) == self.delimiter)
    }

    pub(super) fn records<'t>(
        self,
        text: &'t [u8],
        options: &Parsing,
    ) -> impl Iterator<Item = Record<'t>> {
        let (mut lines, mut end) = (lines(text), 0);
        std::iter::from_fn(move || {
            let (start, mut count, mut is_in_quotes) = (end, 0, false);
            while (count == 0 || is_in_quotes)
                && let Some(line) = lines.next()
            {
                is_in_quotes = self.ends_in_quotes(line, is_in_quotes, options);
                (end, count) = (end + line.len(), count + 1);
            }
            let text = without_line_end(&text[start..end]);
            (count > 0).then_some(Record { text, end, lines: count, is_closed: !is_in_quotes })
        })
    }
}

/// Two quotes in a row never change whether a cell is open, wherever they stand.
fn last_unpaired_quote(mut text: &[u8]) -> Option<usize> {
    loop {
        let quote = memchr::memrchr(b'"', text)?;
        match text[..quote].strip_suffix(b"\"") {
            Some(before_pair) => text = before_pair,
            None => return Some(quote),
        }
    }
}

/// Splits records into cells.
pub(super) struct Cells {
    delimiter: Option<u8>,
    /// Built on the first quote, since that takes longer than parsing a small block.
    csv: Option<Box<csv_core::Reader>>,
    unquoted: Vec<u8>,
}

impl Cells {
    pub fn new(dialect: Dialect) -> Self {
        Self { delimiter: dialect.delimiter, csv: None, unquoted: Vec::new() }
    }

    /// Calls `each` with up to `count` cells, as slices of `record` wherever they stand in it.
    pub fn for_each(&mut self, record: &[u8], count: usize, mut each: impl FnMut(usize, &[u8])) {
        let mut rest = Some(record);
        for index in 0..count {
            let Some(text) = rest else { return };
            let spaces = text.iter().take_while(|&&byte| byte == b' ').count();
            let cell;
            (cell, rest) = if text[spaces..].starts_with(b"\"") {
                self.quoted(&text[spaces..])
            } else if let Some(end) =
                self.delimiter.and_then(|delimiter| memchr::memchr(delimiter, text))
            {
                (Some(&text[..end]), Some(&text[end + 1..]))
            } else {
                (Some(text), None)
            };
            each(index, cell.unwrap_or(&self.unquoted));
        }
    }

    /// Returns the cell, unless it is in `unquoted` only, and what follows its separator.
    fn quoted<'t>(&mut self, text: &'t [u8]) -> (Option<&'t [u8]>, Option<&'t [u8]>) {
        let csv = self.csv.get_or_insert_with(|| {
            // Outside quotes a record holds no LF, so it can stand for "no separator".
            let mut builder = ReaderBuilder::new();
            builder.delimiter(self.delimiter.unwrap_or(b'\n')).terminator(Terminator::Any(b'\n'));
            Box::new(builder.build())
        });
        csv.reset();
        let (mut read, mut chunk) = (0, [0; 256]);
        self.unquoted.clear();
        let rest = loop {
            let (result, consumed, written) = csv.read_field(&text[read..], &mut chunk);
            read += consumed;
            self.unquoted.extend_from_slice(&chunk[..written]);
            match result {
                ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end: false } => break Some(&text[read..]),
                _ => break None,
            }
        };
        (text.get(1..=self.unquoted.len()).filter(|inside| *inside == self.unquoted), rest)
    }
}
