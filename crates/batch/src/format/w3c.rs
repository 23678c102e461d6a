//! W3C extended logs, as CloudFront and IIS write them.

use std::sync::Arc;

use urlslice_core::Reading;

use super::kit::log::{check_complete, hex_byte, or_null, words};
use super::kit::{
    Method, Parser, Setup, Sign, Spec, column_index, is_filled, lines, parse_lines, trim,
    without_line_end,
};
use crate::error::Fault;
use crate::records::{Records, Verdict};
use crate::settings::Parsing;

pub(super) const W3C: Spec = Spec {
    signs: &[Sign::Declaration(|sample| {
        lines(sample.text).take(BANNER_LINES).any(W3c::is_directive)
    })],
    method: Method::Text(|sample, options| W3c::new(sample.text, options).map(Setup::of)),
};

/// The fields are named within this many lines of the start.
const BANNER_LINES: usize = 20;

const FIELDS: &[u8] = b"#Fields:";

struct W3c {
    header: Vec<u8>,
    width: usize,
    columns: Vec<Column>,
    /// CloudFront percent-encodes values that are encoded already.
    is_cloudfront: bool,
}

enum Column {
    Field(usize),
    Request(Request),
}

/// The fields that a request's URL is joined from.
struct Request {
    protocol: Option<usize>,
    port: Option<usize>,
    /// In order of preference.
    hosts: Vec<usize>,
    stem: usize,
    query: Option<usize>,
}

impl W3c {
    fn is_directive(line: &[u8]) -> bool {
        line.starts_with(FIELDS)
    }

    /// Starts from the first `#Fields` line of `sample`.
    fn new(sample: &[u8], options: &Parsing) -> Result<Self, Fault> {
        let header = lines(sample).map(without_line_end).find(|line| Self::is_directive(line));
        let header = header.ok_or_else(|| Fault::format("there is no #Fields line"))?;
        let names: Vec<_> = words(&header[FIELDS.len()..]).map(String::from_utf8_lossy).collect();
        let field = |name: &str| column_index(name, &names);
        let column = |name| match name {
            "url" | "target" => match field("cs-uri-stem") {
                Ok(stem) => Ok(Column::Request(Request {
                    protocol: field("cs-protocol").or_else(|_| field("cs-uri-scheme")).ok(),
                    port: field("s-port").ok(),
                    hosts: ["x-host-header", "cs(Host)", "cs-host"]
                        .into_iter()
                        .flat_map(field)
                        .collect(),
                    stem,
                    query: field("cs-uri-query").ok(),
                })),
                Err(missing) => field("cs-uri").map(Column::Field).or(Err(missing)),
            },
            "referrer" | "referer" => {
                field("cs(Referer)").or_else(|_| field("cs(Referrer)")).map(Column::Field)
            }
            "status" => field("sc-status").map(Column::Field),
            _ => field(name).map(Column::Field),
        };
        Ok(Self {
            header: header.to_vec(),
            width: names.len(),
            columns: options.wanted("url").map(column).collect::<Result<_, _>>()?,
            is_cloudfront: names.iter().any(|name| name.starts_with("x-edge-")),
        })
    }

    fn parse_row(&self, fields: &[&[u8]], records: &mut Records) -> Verdict {
        let get = |index: usize| or_null(fields.get(index)?);
        for (column, source) in self.columns.iter().enumerate() {
            match source {
                Column::Field(index) => self.set(records, column, get(*index).as_slice()),
                Column::Request(request) => {
                    let Some(stem) = get(request.stem) else { continue };
                    let mut pieces: [&[u8]; 6] = [b"", b"", b"", stem, b"", b""];
                    if let Some(host) = request.hosts.iter().find_map(|&index| get(index)) {
                        let by_port: &[u8] = if request.port.and_then(get) == Some(b"443") {
                            b"https"
                        } else {
                            b"http"
                        };
                        let protocol = request.protocol.and_then(get).unwrap_or(by_port);
                        pieces[..3].copy_from_slice(&[protocol, b"://", host]);
                    }
                    if let Some(query) = request.query.and_then(get) {
                        pieces[4..].copy_from_slice(&[b"?", query]);
                    }
                    self.set(records, column, &pieces);
                }
            }
        }
        let last = match &self.columns[0] {
            Column::Field(index) => *index,
            Column::Request(Request { protocol, hosts, stem, query, .. }) => {
                *hosts.iter().chain(protocol).chain(query).fold(stem, Ord::max)
            }
        };
        check_complete(last, fields.len(), self.width)
    }

    /// Sets a cell to its pieces joined, without a copy if there is one piece and it is plain.
    fn set(&self, records: &mut Records, column: usize, pieces: &[&[u8]]) {
        let mut filled = pieces.iter().filter(|piece| !piece.is_empty());
        match (filled.next(), filled.next()) {
            (None, _) => {}
            (Some(only), None) if !self.is_cloudfront || !only.contains(&b'%') => {
                records.set(column, Some(only));
            }
            _ => records
                .set_with(column, |out| pieces.iter().for_each(|piece| self.append(piece, out))),
        }
    }

    fn append(&self, mut piece: &[u8], out: &mut Vec<u8>) {
        while let Some(at) = memchr::memchr(b'%', piece).filter(|_| self.is_cloudfront) {
            out.extend_from_slice(&piece[..at]);
            let (byte, length) = hex_byte(&piece[at + 1..]).map_or((b'%', 1), |byte| (byte, 3));
            out.push(byte);
            piece = &piece[at + length..];
        }
        out.extend_from_slice(piece);
    }
}

impl Parser for W3c {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let is_record = |line: &[u8]| is_filled(line) && !line.starts_with(b"#");
        let mut fields = Vec::new();
        parse_lines(text, options, records, is_record, |line, records| {
            fields.clear();
            if line.trim_ascii().contains(&b'\t') {
                fields.extend(line.split(|&byte| byte == b'\t').map(trim).take(self.width));
            } else {
                fields.extend(words(line).take(self.width));
            }
            self.parse_row(&fields, records)
        });
    }

    fn reading(&self) -> Reading {
        match self.columns[0] {
            Column::Request(_) => Reading::Target,
            Column::Field(_) => Reading::Web,
        }
    }

    fn header(&self) -> Option<&[u8]> {
        Some(&self.header)
    }

    fn header_prefix(&self) -> Option<&[u8]> {
        Some(FIELDS)
    }

    fn with_header(&self, header: &[u8], options: &Parsing) -> Result<Arc<dyn Parser>, Fault> {
        let mut next = Self::new(header, options)?;
        next.header = header.to_vec();
        Ok(Arc::new(next))
    }
}
