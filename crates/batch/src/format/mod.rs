//! The input formats. Each file finds the URL, and any kept columns, in one format's records.

mod cdx;
mod combined;
mod detect;
mod json;
mod list;
mod log;
mod proxy;
mod table;
mod w3c;
mod warc;
mod wat;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use detect::{Sample, binary_format, has_telling_line, syntax_of};
use urlslice_core::Reading;
pub(crate) use warc::Warc;

use crate::error::Fault;
use crate::records::{Parsed, Records};
use crate::{Error, Reader};

/// How an input holds its URLs. Compression is no part of this: it is always found by content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One URL on each line.
    Lines,
    /// A table, separated by commas, semicolons, bars or tabs.
    Csv,
    /// A table, separated by tabs.
    Tsv,
    /// One JSON object on each line.
    Jsonl,
    /// Apache Parquet. Needs `urlslice-columns`.
    Parquet,
    /// An Arrow IPC file or stream. Needs `urlslice-columns`.
    Arrow,
    /// A web archive index with plain fields.
    Cdx,
    /// A web archive index with a JSON object after key and timestamp.
    Cdxj,
    /// WARC, WAT or WET.
    Warc,
    /// An Apache or nginx access log, combined or common.
    Combined,
    /// A W3C extended log, from CloudFront or IIS.
    W3c,
    /// An AWS load balancer's log.
    Alb,
    /// Squid's native access log.
    Squid,
}

impl Format {
    /// Every format, with its name.
    pub const ALL: &[(&str, Format)] = &[
        ("lines", Self::Lines),
        ("csv", Self::Csv),
        ("tsv", Self::Tsv),
        ("jsonl", Self::Jsonl),
        ("parquet", Self::Parquet),
        ("arrow", Self::Arrow),
        ("cdx", Self::Cdx),
        ("cdxj", Self::Cdxj),
        ("warc", Self::Warc),
        ("combined", Self::Combined),
        ("w3c", Self::W3c),
        ("alb", Self::Alb),
        ("squid", Self::Squid),
    ];
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().find(|(known, _)| *known == name).map(|&(_, format)| format).ok_or_else(
            || {
                let names: Vec<_> = Self::ALL.iter().map(|&(name, _)| name).collect();
                Fault::format(format!(
                    "there is no format '{name}'; there are: {}",
                    names.join(", ")
                ))
                .locate("", 0)
            },
        )
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::ALL.iter().find(|(_, format)| format == self).map_or("", |(name, _)| name))
    }
}

/// How a block's bytes become rows.
#[derive(Clone)]
pub(crate) enum Syntax {
    /// Every line is a URL, so the kernel finds the rows itself.
    List {
        header: Option<Arc<[u8]>>,
    },
    Text(Arc<dyn Parser>),
    /// The source has made the records already.
    Records,
}

impl Syntax {
    pub fn reading(&self) -> Reading {
        if let Self::Text(parser) = self { parser.reading() } else { Reading::Web }
    }

    pub fn header(&self) -> Option<&[u8]> {
        match self {
            Self::List { header } => header.as_deref(),
            Self::Text(parser) => parser.header(),
            Self::Records => None,
        }
    }

    /// Whether any line can be parsed without knowing those before it.
    pub fn is_context_free(&self) -> bool {
        !matches!(self, Self::Text(parser) if parser.header_prefix().is_some() || parser.quoting().is_some())
    }
}

/// A text format, set up for one input's columns.
pub(crate) trait Parser: Send + Sync {
    /// Adds the rows of `text`, which holds whole records.
    fn parse(&self, text: &[u8], options: &Reader, records: &mut Records);

    fn reading(&self) -> Reading {
        Reading::Web
    }

    /// The line that names the columns.
    fn header(&self) -> Option<&[u8]> {
        None
    }

    /// How a header starts, in a format where a new one may come on any line.
    fn header_prefix(&self) -> Option<&[u8]> {
        None
    }

    /// The parser for the lines under such a header.
    fn with_header(&self, _header: &[u8], _options: &Reader) -> Result<Arc<dyn Parser>, Fault> {
        Err(Fault::format("the columns change"))
    }

    /// Present if a line end between quotes does not end a record.
    fn quoting(&self) -> Option<table::Dialect> {
        None
    }
}

impl dyn Parser {
    /// The first header in `text` that differs from the current one, and where it starts.
    pub fn next_header<'t>(&self, text: &'t [u8]) -> Option<(usize, &'t [u8])> {
        memchr::memmem::find_iter(text, self.header_prefix()?)
            .filter(|&start| start == 0 || text[start - 1] == b'\n')
            .filter_map(|start| Some((start, without_line_end(lines(&text[start..]).next()?))))
            .find(|&(_, header)| Some(header) != self.header())
    }
}

/// Finds where records end in a text that grows, looking at each byte once.
#[derive(Default)]
pub(crate) struct Boundaries {
    searched: usize,
    line_start: usize,
    is_in_quotes: bool,
    last: usize,
}

impl Boundaries {
    /// The end of the last whole record, or 0.
    pub fn last(&mut self, text: &[u8], syntax: &Syntax, options: &Reader) -> usize {
        let from = std::mem::replace(&mut self.searched, text.len());
        let Some(end) = memchr::memrchr(b'\n', &text[from..]).map(|at| from + at + 1) else {
            return self.last;
        };
        let new_lines = &text[self.line_start..end];
        match syntax {
            Syntax::Text(parser)
                if self.is_in_quotes || memchr::memchr(b'"', new_lines).is_some() =>
            {
                let Some(dialect) = parser.quoting() else { return self.settle(end) };
                for line in lines(new_lines) {
                    self.line_start += line.len();
                    self.is_in_quotes = dialect.ends_in_quotes(line, self.is_in_quotes, options);
                    if !self.is_in_quotes {
                        self.last = self.line_start;
                    }
                }
                self.last
            }
            _ => self.settle(end),
        }
    }

    fn settle(&mut self, end: usize) -> usize {
        (self.line_start, self.last) = (end, end);
        end
    }
}

/// Each line, with its line end.
pub(crate) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1);
        text.split_off(..length).filter(|line| !line.is_empty())
    })
}

#[inline]
pub(crate) fn without_line_end(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// Drops spaces and tabs at both ends.
#[inline]
fn trim(mut bytes: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] | [rest @ .., b' ' | b'\t'] = bytes {
        bytes = rest;
    }
    bytes
}

/// The loop of every format that has one record on each line. Lines that are comments, or for which
/// `is_record` is false, give no row.
#[inline]
fn parse_lines<'t>(
    text: &'t [u8],
    options: &Reader,
    records: &mut Records,
    is_record: impl Fn(&[u8]) -> bool,
    mut parse: impl FnMut(&'t [u8], &mut Records) -> Parsed,
) {
    for line in lines(text).map(without_line_end) {
        if line.len() > options.max_line_bytes {
            let fault = Fault::too_long("the line", options.max_line_bytes);
            records.fault = Some(fault.at(records.line_count));
            return;
        }
        if is_record(line) && !options.is_comment(line) {
            records.parse_row(line, |records| parse(line, records));
        }
        records.line_count += 1;
    }
}

fn is_filled(line: &[u8]) -> bool {
    !trim(line).is_empty()
}

/// The names of the columns to read: the URL's, then the kept ones.
pub(crate) fn wanted<'a>(options: &'a Reader, default: &'a str) -> impl Iterator<Item = &'a str> {
    let url = options.column.as_deref().unwrap_or(default);
    [url].into_iter().chain(options.keep.iter().map(String::as_str))
}

/// Finds a column by its name, in any case, or by its number from 1.
pub(crate) fn column_index<S: AsRef<str>>(name: &str, names: &[S]) -> Result<usize, Fault> {
    (names.iter().position(|known| known.as_ref() == name))
        .or_else(|| names.iter().position(|known| known.as_ref().eq_ignore_ascii_case(name)))
        .or_else(|| name.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len()))
        .ok_or_else(|| Fault::no_column(name, names))
}
