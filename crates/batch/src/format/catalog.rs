//! The one table of input formats.

use std::fmt;
use std::str::FromStr;

use super::archives::{arc, cdx, cdxj, warc};
use super::interface::FormatEntry;
use super::lists::{adblock, hosts, plain};
use super::logs::{alb, combined, generic, squid, w3c, zeek};
use super::tables::{columnar, delimited, words};
use super::{json, pages};
use crate::error::{Error, Fault};

macro_rules! formats {
    ($($variant:ident $name:literal $entry:path, $abilities:ident, $meaning:literal)*) => {
        /// How an input holds its URLs. Compression is no part of this: it is always found by content.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = $meaning] $variant,)*
        }

        impl Format {
            /// Every format, with its name.
            pub const ALL: &[(&str, Format)] = &[$(($name, Self::$variant),)*];

            /// What the format can do. This is no stable API.
            #[doc(hidden)]
            pub fn abilities(self) -> Abilities {
                match self {
                    $(Self::$variant => $abilities,)*
                }
            }

            pub(crate) fn entry(self) -> &'static FormatEntry {
                match self {
                    $(Self::$variant => &$entry,)*
                }
            }
        }
    };
}

/// What a format can do. Code outside the catalog asks this, and does not list formats.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Abilities {
    /// Its records are lines, which can be written out as they are.
    pub has_text_records: bool,
    /// Any header stands once, at the top. In other formats a new one may come on any line.
    pub has_one_header: bool,
    /// Its cells are JSON values.
    pub has_json_cells: bool,
    /// Each record may hold a page, to be searched for links.
    pub has_pages: bool,
    /// It is a log whose referrers are edited with its URLs, which works only in place.
    pub has_referrers: bool,
    /// Its records may have any fields, so a referrer can hide among those that are not known.
    pub has_any_layout: bool,
    /// What to call it in the refusal, if it cannot be edited. Its records are then not about one URL
    /// each, or must agree with other files.
    pub uneditable: Option<&'static str>,
}

const LINES: Abilities = Abilities {
    has_text_records: true,
    has_one_header: false,
    has_json_cells: false,
    has_pages: false,
    has_referrers: false,
    has_any_layout: false,
    uneditable: None,
};
const TABLE: Abilities = Abilities { has_one_header: true, ..LINES };
const NO_LINES: Abilities = Abilities { has_text_records: false, ..LINES };
const JSON_LINES: Abilities = Abilities { has_json_cells: true, has_any_layout: true, ..LINES };
const JSON_DOCUMENT: Abilities = Abilities { has_json_cells: true, ..NO_LINES };
const LOG: Abilities = Abilities { has_referrers: true, ..LINES };
const ANY_LOG: Abilities = Abilities { has_any_layout: true, ..LOG };
const BLOCK_LIST: Abilities = Abilities { uneditable: Some("a block list"), ..LINES };
const INDEX: Abilities = Abilities { uneditable: Some("an index"), ..LINES };
const JSON_INDEX: Abilities = Abilities { has_json_cells: true, ..INDEX };
const ARCHIVE: Abilities =
    Abilities { has_pages: true, uneditable: Some("an archive"), ..NO_LINES };

// Where two formats show the same kind of sign, the earlier one is taken.
formats! {
    Lines "lines" plain::LINES, TABLE, "One URL on each line."
    Csv "csv" delimited::CSV, TABLE, "A table, separated by commas, semicolons, bars or tabs."
    Tsv "tsv" delimited::TSV, TABLE, "A table, separated by tabs."
    Jsonl "jsonl" json::JSONL, JSON_LINES, "One JSON object on each line."
    Parquet "parquet" columnar::PARQUET, NO_LINES, "Apache Parquet. Needs `urlslice-columns`."
    Arrow "arrow" columnar::ARROW, NO_LINES, "An Arrow IPC file or stream. Needs `urlslice-columns`."
    Cdx "cdx" cdx::CDX, INDEX, "A web archive index with plain fields."
    Cdxj "cdxj" cdxj::CDXJ, JSON_INDEX, "A web archive index with a JSON object after key and timestamp."
    Warc "warc" warc::WARC, ARCHIVE, "WARC, WAT or WET."
    Combined "combined" combined::COMBINED, LOG, "An Apache or nginx access log, combined or common."
    W3c "w3c" w3c::W3C, LOG, "A W3C extended log, from CloudFront or IIS."
    Alb "alb" alb::ALB, LINES, "An AWS load balancer's log."
    Squid "squid" squid::SQUID, LINES, "Squid's native access log."
    Hosts "hosts" hosts::HOSTS, BLOCK_LIST, "A hosts file, with a row for each name."
    Adblock "adblock" adblock::ADBLOCK, BLOCK_LIST, "An Adblock filter list, with a row for each site that it blocks whole."
    Arc "arc" arc::ARC, ARCHIVE, "ARC, the forerunner of WARC."
    Json "json" json::JSON, JSON_DOCUMENT, "One JSON document: an array of records, or a HAR file."
    Log "log" generic::LOG, ANY_LOG, "Any log with a quoted request on each line, or with a template."
    Words "words" words::WORDS, LINES, "Columns parted by blanks."
    Zeek "zeek" zeek::ZEEK, LOG, "Zeek's tab-separated log."
    Text "text" pages::TEXT, LINES, "Any text, with a row for each URL in it."
    Html "html" pages::HTML, NO_LINES, "An HTML page, with a row for each link."
    Sitemap "sitemap" pages::SITEMAP, NO_LINES, "A sitemap or its index, or a feed in RSS or Atom."
}

impl Format {
    /// Whether [`Block::record`](crate::Block::record) has the records of this format.
    pub fn has_text_records(self) -> bool {
        self.abilities().has_text_records
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if let Some(&(_, format)) = Self::ALL.iter().find(|(known, _)| *known == name) {
            return Ok(format);
        }
        let names: Vec<_> = Self::ALL.iter().map(|&(name, _)| name).collect();
        let cause = format!("there is no format '{name}'; there are: {}", names.join(", "));
        Err(Fault::format(cause).locate("", 0))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::ALL.iter().find(|(_, format)| format == self).map_or("", |(name, _)| name))
    }
}
