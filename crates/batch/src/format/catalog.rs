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
    ($($variant:ident $name:literal $entry:path, $meaning:literal)*) => {
        /// How an input holds its URLs. Compression is no part of this: it is always found by content.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = $meaning] $variant,)*
        }

        impl Format {
            /// Every format, with its name.
            pub const ALL: &[(&str, Format)] = &[$(($name, Self::$variant),)*];

            pub(crate) fn entry(self) -> &'static FormatEntry {
                match self {
                    $(Self::$variant => &$entry,)*
                }
            }
        }
    };
}

// Where two formats show the same kind of sign, the earlier one is taken.
formats! {
    Lines "lines" plain::LINES, "One URL on each line."
    Csv "csv" delimited::CSV, "A table, separated by commas, semicolons, bars or tabs."
    Tsv "tsv" delimited::TSV, "A table, separated by tabs."
    Jsonl "jsonl" json::JSONL, "One JSON object on each line."
    Parquet "parquet" columnar::PARQUET, "Apache Parquet. Needs `urlslice-columns`."
    Arrow "arrow" columnar::ARROW, "An Arrow IPC file or stream. Needs `urlslice-columns`."
    Cdx "cdx" cdx::CDX, "A web archive index with plain fields."
    Cdxj "cdxj" cdxj::CDXJ, "A web archive index with a JSON object after key and timestamp."
    Warc "warc" warc::WARC, "WARC, WAT or WET."
    Combined "combined" combined::COMBINED, "An Apache or nginx access log, combined or common."
    W3c "w3c" w3c::W3C, "A W3C extended log, from CloudFront or IIS."
    Alb "alb" alb::ALB, "An AWS load balancer's log."
    Squid "squid" squid::SQUID, "Squid's native access log."
    Hosts "hosts" hosts::HOSTS, "A hosts file, with a row for each name."
    Adblock "adblock" adblock::ADBLOCK, "An Adblock filter list, with a row for each site that it blocks whole."
    Arc "arc" arc::ARC, "ARC, the forerunner of WARC."
    Json "json" json::JSON, "One JSON document: an array of records, or a HAR file."
    Log "log" generic::LOG, "Any log with a quoted request on each line, or with a template."
    Words "words" words::WORDS, "Columns parted by blanks."
    Zeek "zeek" zeek::ZEEK, "Zeek's tab-separated log."
    Text "text" pages::TEXT, "Any text, with a row for each URL in it."
    Html "html" pages::HTML, "An HTML page, with a row for each link."
    Sitemap "sitemap" pages::SITEMAP, "A sitemap or its index, or a feed in RSS or Atom."
}

impl Format {
    /// Whether [`Block::record`](crate::Block::record) has the records of this format.
    pub fn has_text_records(self) -> bool {
        !matches!(
            self,
            Self::Parquet
                | Self::Arrow
                | Self::Warc
                | Self::Arc
                | Self::Json
                | Self::Html
                | Self::Sitemap
        )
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
