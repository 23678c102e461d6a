//! Zeek's logs in their tab-separated form, above all `http.log`.

use urlslice_core::Reading;

use super::fields::{add_joined_url, check_complete, log_schema, unescaped};
use super::joining::{Joiner, PieceNames, Spelling};
use crate::error::Fault;
use crate::format::interface::Escapes;
use crate::format::interface::{EditSite, FormatEntry, Method, Parser, Sample, Setup, Sign};
use crate::format::interface::{NewParser, new_parser};
use crate::format::scanning::{is_filled, lines, parse_lines, without_line_end};
use crate::records::{Records, Verdict};
use crate::schema::{Projection, Schema};
use crate::settings::Parsing;

pub(crate) const ZEEK: FormatEntry = FormatEntry {
    signs: &[Sign::Declaration(|sample| {
        let filled = lines(sample.text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        let mut banner = filled.take_while(|line| line.starts_with(b"#"));
        banner.any(|line| line.starts_with(b"#separator ") || line.starts_with(b"#fields\t"))
    })],
    method: Method::Text(set_up),
};

const PIECES: PieceNames = PieceNames { host: &["host"], path: &["uri"], ..PieceNames::NONE };

const ALIASES: [(&str, &str); 5] = [
    ("time", "ts"),
    ("timestamp", "ts"),
    ("client", "id.orig_h"),
    ("status", "status_code"),
    ("bytes", "response_body_len"),
];

const FIELDS: &[u8] = b"#fields";

fn set_up(sample: &Sample<'_>, _: &Parsing) -> Result<Setup, Fault> {
    let line_of =
        |name: &[u8]| lines(sample.text).map(without_line_end).find(|line| line.starts_with(name));
    let value_of = |name: &[u8], default: &[u8]| {
        line_of(name).and_then(|line| line.get(name.len() + 1..)).unwrap_or(default).to_vec()
    };
    let header = line_of(FIELDS).ok_or_else(|| Fault::format("there is no #fields line"))?;
    let blanks = [value_of(b"#unset_field", b"-"), value_of(b"#empty_field", b"(empty)")];
    under_header(header, blanks).map(Setup::from)
}

struct Zeek {
    header: Vec<u8>,
    separator: u8,
    /// What stands for an unset and for an empty field.
    blanks: [Vec<u8>; 2],
    /// How many fields the header names.
    width: usize,
    wants_all: bool,
    /// `None` for the URL, which is joined.
    columns: Vec<Option<usize>>,
    joiner: Joiner,
}

fn under_header(header: &[u8], blanks: [Vec<u8>; 2]) -> Result<(Schema, NewParser), Fault> {
    let Some((&separator, names)) = header[FIELDS.len()..].split_first() else {
        return Err(Fault::format("this #fields line names no fields"));
    };
    let names = names.trim_ascii_end().split(|&byte| byte == separator);
    let names: Vec<String> = names.map(|name| String::from_utf8_lossy(name).into()).collect();
    let fields = Schema::new(&names);
    let mut schema = log_schema(&names, &ALIASES).with_url("url");
    let joiner = move || PIECES.locate(Spelling::AsRequested, |name| fields.index_of(name));
    let pieces = PIECES.describe(|name| schema.index_of(name).is_some());
    let url = joiner().is_possible().then(|| add_joined_url(&mut schema, pieces));
    let header = header.to_vec();
    let new = move |columns: &Projection| Zeek {
        header: header.clone(),
        separator,
        blanks: blanks.clone(),
        width: names.len(),
        wants_all: columns.wants_all,
        columns: columns
            .indices()
            .into_iter()
            .map(|at| Some(at).filter(|_| Some(at) != url))
            .collect(),
        joiner: joiner(),
    };
    Ok((schema, new_parser(new)))
}

impl Zeek {
    fn parse_row(&self, fields: &[&[u8]], records: &mut Records) -> Verdict {
        let get = |index: usize| {
            fields
                .get(index)
                .copied()
                .filter(|field| !self.blanks.iter().any(|blank| blank == field))
        };
        for (column, &index) in self.columns.iter().enumerate() {
            match index {
                Some(index) => records.set(column, get(index)),
                None => self.joiner.set(records, column, get),
            }
        }
        let last = self.columns[0].unwrap_or_else(|| self.joiner.last_column());
        if self.wants_all && fields.len() > self.width {
            records.note_surplus();
        }
        check_complete(last, fields.len(), self.width)
    }
}

impl Parser for Zeek {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let is_record = |line: &[u8]| is_filled(line) && !line.starts_with(b"#");
        let mut fields = Vec::new();
        parse_lines(text, options, records, is_record, |line, records| {
            fields.clear();
            fields.extend(line.split(|&byte| byte == self.separator).take(self.width + 1));
            if memchr::memchr(b'\\', line).is_none() {
                return self.parse_row(&fields, records);
            }
            let plain: Vec<_> = fields.iter().map(|field| unescaped(field)).collect();
            self.parse_row(&plain.iter().map(|field| &**field).collect::<Vec<_>>(), records)
        });
    }

    fn escapes(&self) -> Escapes {
        Escapes::Log
    }

    fn edit_sites(&self, record: &[u8], column: usize, _: &Parsing) -> Option<Vec<EditSite>> {
        let fields: Vec<_> = record.split(|&byte| byte == self.separator).collect();
        let of_field = |index: usize| Some(EditSite::in_log(record, fields.get(index)?));
        Some(match self.columns[column] {
            Some(index) => Vec::from_iter(of_field(index)),
            None => self.joiner.edit_sites(of_field),
        })
    }

    fn reading(&self) -> Reading {
        if self.columns[0].is_none() { Reading::Target } else { Reading::Web }
    }

    fn header(&self) -> Option<&[u8]> {
        Some(&self.header)
    }

    fn header_prefix(&self) -> Option<&[u8]> {
        Some(FIELDS)
    }

    fn with_header(&self, header: &[u8]) -> Result<(Schema, NewParser), Fault> {
        under_header(header, self.blanks.clone())
    }
}
