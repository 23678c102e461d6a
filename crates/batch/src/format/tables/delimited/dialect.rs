//! Cuts a table into records.
//!
//! A quote that opens a cell may be *stray*: the cell was never meant to be quoted, or has been cut
//! short. It would swallow the rows up to the next quote, so a later line may prove it stray.

use std::ops::Range;

use urlslice_core::Kernel;

use crate::format::heuristics::is_link;
use crate::format::interface::Boundary;
use crate::format::scanning::{lines, without_line_end};
use crate::settings::Parsing;

/// A row that starts with one of these is data, not a comment.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// `None` in a table of one column, where commas belong to the URL.
    pub delimiter: Option<u8>,
    /// Lines that start with `#` are comments, because the table opens with such a line.
    pub has_comments: bool,
    /// Some column holds URLs, by which a row can be told from a line inside a quoted cell.
    pub has_urls: bool,
    pub quoting: Quoting,
}

/// What a quote at a cell's start means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    /// It opens a quoted cell.
    Csv,
    /// It opens the cell, unless that would swallow a row: a line with this many tabs, and with a URL
    /// if the table has those.
    Tsv {
        tabs: usize,
    },
    None,
}

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    /// The record without its final line end.
    pub text: &'a [u8],
    /// Where the next record starts.
    pub end: usize,
    pub lines: u64,
    pub is_closed: bool,
    pub strays: Strays,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strays {
    None,
    /// A stray quote has joined several records into this one. See [`Dialect::untangle`].
    Inside,
    /// The record is one line, with a quote that is never closed.
    Open,
}

impl Dialect {
    pub fn is_comment(self, line: &[u8], options: &Parsing) -> bool {
        let is_cell = || SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error.as_bytes()));
        (self.has_comments && line.starts_with(b"#") && !is_cell()) || options.is_comment(line)
    }

    /// Spreadsheets save an empty row as its separators.
    pub fn is_blank(self, record: &[u8]) -> bool {
        record
            .iter()
            .all(|&byte| matches!(byte, b' ' | b'\t' | b'"') || Some(byte) == self.delimiter)
    }

    /// Finds where the last record of `text` ends. This runs in the serial stage, so the fast path
    /// starts from a late line that is sure to end a record. The scalar kernel, as the reference,
    /// reads every line.
    pub fn last_boundary(self, text: &[u8], mut is_in_quotes: bool, options: &Parsing) -> Boundary {
        let (mut last, mut unsure) = (Boundary::None, 0..text.len());
        if options.kernel != Kernel::scalar() {
            unsure = self.unsure_lines(text, options);
        }
        if unsure.start > 0 {
            (last, is_in_quotes) = (Boundary::At(unsure.start), false);
        }
        let mut end = unsure.start;
        for line in lines(&text[unsure.start..]) {
            // In TSV a line without quotes may end a record too.
            if end >= unsure.end && !(is_in_quotes && self.quoting != Quoting::Csv) {
                break;
            }
            end += line.len();
            is_in_quotes = self.ends_in_quotes(line, is_in_quotes, options);
            if !is_in_quotes {
                last = Boundary::At(end);
            }
        }
        if is_in_quotes { last } else { Boundary::At(text.len()) }
    }

    /// The lines that must be read to know the last boundary. Those after them have no quote
    /// that opens or closes a cell. The line before them, if there is one, ends a record however it starts.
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
    fn ends_in_quotes(self, line: &[u8], is_in_quotes: bool, options: &Parsing) -> bool {
        if is_in_quotes && !self.proves_stray(line) {
            return self.open_quote(line, Some(0)).is_some();
        }
        match (self.quoting, self.open_quote(line, None)) {
            (_, None) | (Quoting::None | Quoting::Tsv { tabs: 0 }, _) => false,
            _ if self.is_comment(line, options) => false,
            // Only the last cell of a line that has all of them can go on in the next.
            (Quoting::Tsv { tabs }, Some(quote)) => {
                !(line[quote..].contains(&b'\t') && count_tabs(line) == tabs)
            }
            (Quoting::Csv, Some(_)) => true,
        }
    }

    /// The position of the quote that is open after `line`, given the one that is open before it.
    fn open_quote(self, line: &[u8], mut open: Option<usize>) -> Option<usize> {
        let mut after_closing = None;
        for at in memchr::memchr_iter(b'"', line) {
            if open.take().is_some() {
                after_closing = Some(at + 1);
            } else if after_closing == Some(at) || self.is_cell_start(&line[..at]) {
                open = Some(at);
            }
        }
        open
    }

    /// Whether `line` proves that the quote left open before it is stray. It does if text follows
    /// the closing quote, or in TSV if the line is a whole row.
    fn proves_stray(self, line: &[u8]) -> bool {
        let closing = first_unpaired_quote(line);
        let next = closing.and_then(|quote| line[quote + 1..].iter().find(|&&byte| byte != b' '));
        if next.is_some_and(|&next| !matches!(next, b'\r' | b'\n') && Some(next) != self.delimiter)
        {
            return true;
        }
        let Quoting::Tsv { tabs } = self.quoting else { return false };
        // A first cell that spans lines is followed by all the row's tabs, so that proves nothing.
        let ends_first_cell =
            |quote: usize| !line[..quote].contains(&b'\t') && !is_link(&line[..quote]);
        !closing.is_some_and(ends_first_cell)
            && count_tabs(line) == tabs
            && (!self.has_urls || has_link(line))
    }

    /// A quote opens a cell only at its start, though people put a space after the separator.
    pub fn is_cell_start(self, before: &[u8]) -> bool {
        before.iter().rfind(|&&byte| byte != b' ').is_none_or(|&byte| Some(byte) == self.delimiter)
    }

    /// Iterates over the records. Each ends with the first line that ends outside quotes.
    pub fn records<'t>(
        self,
        text: &'t [u8],
        options: &Parsing,
    ) -> impl Iterator<Item = Record<'t>> {
        let (mut lines, mut end) = (lines(text), 0);
        std::iter::from_fn(move || {
            let (start, mut count, mut is_in_quotes, mut strays) = (end, 0, false, Strays::None);
            while (count == 0 || is_in_quotes)
                && let Some(line) = lines.next()
            {
                if is_in_quotes && self.proves_stray(line) {
                    strays = Strays::Inside;
                }
                is_in_quotes = self.ends_in_quotes(line, is_in_quotes, options);
                (end, count) = (end + line.len(), count + 1);
            }
            // An unclosed quote is plain text in TSV, whereas in CSV the file may be truncated.
            if is_in_quotes && self.quoting != Quoting::Csv {
                (is_in_quotes, strays) = (false, Strays::Inside);
            }
            let text = without_line_end(&text[start..end]);
            (count > 0).then_some(Record {
                text,
                end,
                lines: count,
                is_closed: !is_in_quotes,
                strays,
            })
        })
    }

    /// Splits a record at stray quotes. Each line from such a quote to its proof becomes a record.
    pub fn untangle<'t>(self, tangle: Record<'t>, options: &Parsing) -> Vec<Record<'t>> {
        let all: Vec<&[u8]> = lines(tangle.text).collect();
        let (mut records, mut first, mut start) = (Vec::new(), 0, 0);
        while first < all.len() {
            let (mut next, mut is_open) =
                (first + 1, self.ends_in_quotes(all[first], false, options));
            while is_open && all.get(next).is_some_and(|line| !self.proves_stray(line)) {
                (next, is_open) = (next + 1, self.ends_in_quotes(all[next], true, options));
            }
            for lines in all[first..next].chunks(if is_open { 1 } else { next - first }) {
                let end = start + lines.iter().map(|line| line.len()).sum::<usize>();
                let text = without_line_end(&tangle.text[start..end]);
                let is_stray = is_open && self.open_quote(text, None).is_some();
                let strays = if is_stray { Strays::Open } else { Strays::None };
                records.push(Record { text, lines: lines.len() as u64, strays, ..tangle });
                start = end;
            }
            first = next;
        }
        records
    }
}

pub(super) fn count_tabs(line: &[u8]) -> usize {
    memchr::memchr_iter(b'\t', line).count()
}

fn has_link(line: &[u8]) -> bool {
    without_line_end(line).split(|&byte| byte == b'\t').any(is_link)
}

fn first_unpaired_quote(line: &[u8]) -> Option<usize> {
    let mut quotes = memchr::memchr_iter(b'"', line);
    loop {
        let quote = quotes.next()?;
        if line.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        quotes.next();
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
