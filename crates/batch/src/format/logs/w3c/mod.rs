//! W3C extended logs, as CloudFront, IIS and proxies write them.

mod fields;
mod vendors;

use std::ops::Range;

use urlslice_core::Reading;
pub(crate) use vendors::PIECES;
use vendors::{ALIASES, HTTPERR_ONLY, PROXY_PIECES, TARGET_PIECES, Writer};

use super::fields::{add_joined_url, check_complete, log_schema, or_null, words};
use super::joining::{Joiner, Spelling};
use crate::error::Fault;
use crate::format::interface::{EditSite, Escaping, FormatEntry, Method, Parser, Sign};
use crate::format::interface::{Escapes, range_in};
use crate::format::interface::{NewParser, new_parser};
use crate::format::scanning::{is_filled, lines, parse_lines, unquote_whole, without_line_end};
use crate::records::{Records, Verdict};
use crate::schema::{Projection, Schema};
use crate::settings::Parsing;

pub(crate) const W3C: FormatEntry = FormatEntry {
    signs: &[Sign::Declaration(|sample| lines(sample.text).take(BANNER_LINES).any(is_header))],
    method: Method::Text(|sample, _| {
        let header = lines(sample.text).find(|line| is_header(line));
        let header = header.ok_or_else(|| Fault::format("there is no #Fields line"))?;
        Ok(under_header(without_line_end(header), Writer::of(sample.text)).into())
    }),
};

/// The fields are named within this many lines of the start.
const BANNER_LINES: usize = 20;

const FIELDS: &[u8] = b"#Fields:";

/// Some proxies write this, and so do the comments of other files.
const SPACED_FIELDS: &[u8] = b"# Fields:";

fn is_header(line: &[u8]) -> bool {
    line.starts_with(FIELDS)
        || (line.starts_with(SPACED_FIELDS) && words(line).any(|name| name.starts_with(b"cs-")))
}

fn directive_of(header: &[u8]) -> &'static [u8] {
    if header.starts_with(SPACED_FIELDS) { SPACED_FIELDS } else { FIELDS }
}

/// Fields whose text may hold spaces, which some writers neither quote nor replace.
const FREE_TEXT: [&str; 3] = ["cs(User-Agent)", "cs(Cookie)", "cs-username"];

struct W3c {
    header: Vec<u8>,
    /// How many fields the header names.
    width: usize,
    wants_all: bool,
    columns: Vec<Column>,
    /// The last field that the URL needs.
    url_end: usize,
    /// In a row with too many fields, those from here on may have moved.
    first_free_text: usize,
    writer: Writer,
    spelling: Spelling,
    reading: Reading,
}

enum Column {
    Field(usize),
    Request(Box<Joiner>),
}

fn under_header(header: &[u8], writer: Writer) -> (Schema, NewParser) {
    let names: Vec<String> = words(&header[directive_of(header).len()..])
        .map(|name| String::from_utf8_lossy(name).into())
        .collect();
    let (spelling, fields) = (writer.spelling(&names), Schema::new(&names));
    let field = |name: &str| fields.index_of(name);
    let pieces = if field("cs-uri-path").is_some() { PROXY_PIECES } else { PIECES };
    let has_stem = pieces.locate(spelling, field).is_possible();
    let (pieces, url_spelling) = match spelling {
        _ if has_stem => (pieces, spelling),
        // Only a stem is logged decoded.
        Spelling::PathDecoded => (TARGET_PIECES, Spelling::AsRequested),
        _ => (TARGET_PIECES, spelling),
    };
    let mut schema = log_schema(&names, &ALIASES).with_url("cs-uri-stem");
    let url = (pieces.locate(url_spelling, field).is_possible())
        .then(|| add_joined_url(&mut schema, pieces.describe(|name| field(name).is_some())));
    let first_free_text = FREE_TEXT.into_iter().filter_map(field).min().unwrap_or(names.len());
    let (has_targets, header) = (has_stem || field(HTTPERR_ONLY).is_some(), header.to_vec());

    let new = move |wanted: &Projection| {
        let column = |index| match Some(index) == url {
            true => {
                Column::Request(pieces.locate(url_spelling, |name| fields.index_of(name)).into())
            }
            false => Column::Field(index),
        };
        let columns: Vec<Column> = wanted.indices().into_iter().map(column).collect();
        let (url_end, reading) = match &columns[0] {
            Column::Field(Projection::ABSENT) => (0, Reading::Web),
            Column::Field(index) => (*index, Reading::Web),
            Column::Request(joiner) if has_targets => (joiner.last_column(), Reading::Target),
            Column::Request(joiner) => (joiner.last_column(), Reading::Web),
        };
        let (header, width, wants_all) = (header.clone(), names.len(), wanted.wants_all);
        W3c {
            header,
            width,
            wants_all,
            columns,
            url_end,
            first_free_text,
            writer,
            spelling,
            reading,
        }
    };
    (schema, new_parser(new))
}

impl W3c {
    fn parse_row(&self, mut fields: &[&[u8]], records: &mut Records) -> Verdict {
        check_complete(self.url_end, fields.len(), self.width)?;
        if fields.len() > self.width {
            fields = &fields[..self.first_free_text];
            if self.url_end >= fields.len() {
                return Err("the line has more fields than #Fields names");
            }
            if self.wants_all {
                records.note_surplus();
            }
        }
        let get = |index: usize| or_null(fields.get(index)?);
        for (column, source) in self.columns.iter().enumerate() {
            match source {
                Column::Field(index) => self.spelling.set(records, column, get(*index)),
                Column::Request(joiner) => joiner.set(records, column, get),
            }
        }
        Ok(())
    }
}

impl Parser for W3c {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let is_record = |line: &[u8]| is_filled(line) && !line.starts_with(b"#");
        let (mut cells, has_quotes) = (Vec::new(), memchr::memchr(b'"', text).is_some());
        parse_lines(text, options, records, is_record, |line, records| {
            // One more than there should be shows that there are too many.
            fields::split(line, self.width + 1, &mut cells);
            if !has_quotes {
                return self.parse_row(&cells, records);
            }
            let contents: Vec<_> = cells.iter().map(|cell| unquote_whole(cell)).collect();
            self.parse_row(&contents.iter().map(|cell| &**cell).collect::<Vec<_>>(), records)
        });
    }

    fn values(&self, record: &[u8], _: &Parsing) -> Vec<(Range<usize>, Escapes)> {
        let mut cells = Vec::new();
        fields::split(record, usize::MAX, &mut cells);
        let value = |cell: &[u8]| match cell {
            [b'"', inside @ .., b'"'] => (range_in(record, inside), Escapes::DoubledQuotes),
            _ if self.spelling == Spelling::EncodedTwice => {
                (range_in(record, cell), Escapes::Percent)
            }
            _ => (range_in(record, cell), Escapes::None),
        };
        cells.into_iter().map(value).collect()
    }

    fn edit_sites(&self, record: &[u8], column: usize, _: &Parsing) -> Option<Vec<EditSite>> {
        let mut cells = Vec::new();
        fields::split(record, self.width, &mut cells);
        let of_field = |index: usize| {
            let (cell, text) = (cells.get(index)?, unquote_whole(cells.get(index)?));
            let escaping = if text.len() < cell.len() { Escaping::Quoted } else { Escaping::Word };
            Some(EditSite::new(record, cell, &text, escaping))
        };
        Some(match &self.columns[column] {
            Column::Field(index) => {
                Vec::from_iter(of_field(*index).map(|site| self.spelling.site(site)))
            }
            Column::Request(joiner) => joiner.edit_sites(of_field),
        })
    }

    fn reading(&self) -> Reading {
        self.reading
    }

    fn header(&self) -> Option<&[u8]> {
        Some(&self.header)
    }

    fn header_prefix(&self) -> Option<&[u8]> {
        Some(directive_of(&self.header))
    }

    fn with_header(&self, header: &[u8]) -> Result<(Schema, NewParser), Fault> {
        Ok(under_header(header, self.writer))
    }
}
