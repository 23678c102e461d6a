//! Makes rows of a table's records.

use super::dialect::{Cells, Dialect, Record};
use crate::error::{ErrorKind, Fault};
use crate::format::kit::{Boundary, Parser, trim};
use crate::records::{Records, Verdict};
use crate::settings::Parsing;

pub(super) struct TableParser {
    pub dialect: Dialect,
    pub header: Option<Vec<u8>>,
    /// The URL's column, then the kept ones.
    pub columns: Vec<usize>,
}

impl TableParser {
    fn parse_record(&self, record: &[u8], cells: &mut Cells, records: &mut Records) -> Verdict {
        let mut outcome = Err("the row ends before the URL's column");
        let needed = self.columns.iter().max().map_or(0, |last| last + 1);
        cells.for_each(record, needed, |index, cell| {
            let cell = trim(cell);
            for (column, _) in
                self.columns.iter().enumerate().filter(|&(_, &wanted)| wanted == index)
            {
                records.set(column, (!cell.is_empty()).then_some(cell));
            }
            if index == self.columns[0] {
                outcome = match memchr::memchr(b'\n', cell) {
                    Some(_) => Err("the URL runs over several lines; a quote may be missing"),
                    None => Ok(()),
                };
            }
        });
        outcome
    }
}

impl Parser for TableParser {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let mut cells = Cells::new(self.dialect);
        for Record { text, lines, is_closed, .. } in self.dialect.records(text, options) {
            let fault = if text.len() > options.max_line_bytes {
                let what =
                    if lines > 1 { "a quote may not be closed: the row" } else { "the line" };
                Some(Fault::too_long(what, options.max_line_bytes))
            } else {
                (!is_closed).then(|| Fault::new(ErrorKind::Malformed, "a quote is never closed"))
            };
            if let Some(fault) = fault {
                records.fault = Some(fault.at(records.line_count));
                return;
            }
            // Files that were joined by `cat` repeat their header.
            let is_header =
                self.header.as_deref() == Some(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text));
            if !is_header && !self.dialect.is_blank(text) && !self.dialect.is_comment(text, options)
            {
                records.parse_row(text, |records| self.parse_record(text, &mut cells, records));
            }
            records.line_count += lines;
        }
    }

    fn header(&self) -> Option<&[u8]> {
        self.header.as_deref()
    }

    fn last_boundary(&self, lines: &[u8], is_in_record: bool, options: &Parsing) -> Boundary {
        self.dialect.last_boundary(lines, is_in_record, options)
    }
}
