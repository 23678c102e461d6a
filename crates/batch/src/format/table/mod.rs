//! CSV and TSV.

mod dialect;
mod layout;

use std::sync::Arc;

pub(crate) use dialect::Dialect;
use dialect::{Cells, Record};
use layout::Layout;

use super::{Format, Parser, Sample, Syntax, list, trim};
use crate::Reader;
use crate::error::{ErrorKind, Fault};
use crate::records::{Parsed, Records};

/// Sets up a table or, if `format` is `None` and the sample looks like none, a plain list.
pub(super) fn syntax(
    sample: &Sample<'_>,
    format: Option<Format>,
    options: &Reader,
) -> Result<(Syntax, usize), Fault> {
    let Some(layout) = Layout::find(sample.text, format, options)? else {
        return Ok((list::syntax(None, options)?, 0));
    };
    let is_plain =
        layout.dialect.delimiter.is_none() && !layout.has_quotes && !layout.dialect.has_comments;
    let syntax = if is_plain && format.is_none() && options.keep.is_empty() {
        list::syntax(layout.header, options)?
    } else {
        let header = layout.header.map(<[u8]>::to_vec);
        Syntax::Text(Arc::new(Table { dialect: layout.dialect, header, columns: layout.columns }))
    };
    Ok((syntax, layout.data_start))
}

struct Table {
    dialect: Dialect,
    header: Option<Vec<u8>>,
    columns: Vec<usize>,
}

impl Table {
    fn parse_record(&self, record: &[u8], cells: &mut Cells, records: &mut Records) -> Parsed {
        let mut outcome = Err("the row ends before the URL's column");
        let needed = self.columns.iter().max().map_or(0, |last| last + 1);
        cells.for_each(record, needed, |index, cell| {
            let cell = trim(cell);
            for (column, _) in self.columns.iter().enumerate().filter(|&(_, &it)| it == index) {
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

impl Parser for Table {
    fn parse(&self, text: &[u8], options: &Reader, records: &mut Records) {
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

    fn quoting(&self) -> Option<Dialect> {
        Some(self.dialect)
    }
}
