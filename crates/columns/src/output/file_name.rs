//! Warns when an output file's extension does not match its content.

use std::path::Path;

use urlslice_batch::{Format, Message};

use super::catalog::OutputFormat;
use super::compression::format_extension;

/// Extensions that imply a format. Others, such as `txt` and `log`, suit any content.
#[rustfmt::skip]
const PROMISING: &[&str] = &[
    "csv", "tsv", "json", "jsonl", "ndjson", "har", "xml", "html", "yaml", "yml", "pdf",
    "xls", "xlsx", "ods", "db", "sqlite", "sqlite3", "duckdb", "avro", "orc", "pq",
    "warc", "wat", "wet", "arc", "wacz", "cdx", "cdxj",
    "xz", "lzma", "bz2", "lz4", "br", "sz", "gzip", "zip", "7z", "tar", "tgz",
];

/// What an output holds.
#[derive(Clone, Copy)]
pub(super) enum Held {
    Rows(OutputFormat),
    /// The lines of an input in this format.
    Records(Format),
}

pub(super) fn warning(path: &Path, held: Held) -> Option<Message> {
    let extension = format_extension(path)?;
    let (name, noun) = match held {
        Held::Rows(format) => (format.to_string(), "rows"),
        Held::Records(format) => (format.to_string(), "records"),
    };
    let is_true = match (&*name, &*extension) {
        // A list is a table of one column.
        ("jsonl", "ndjson") | ("lines", "csv" | "tsv") => true,
        _ => name == extension,
    };
    if is_true || !PROMISING.contains(&&*extension) {
        return None;
    }
    let content = match held {
        Held::Rows(OutputFormat::Lines) | Held::Records(Format::Lines) => {
            "one URL on each line".into()
        }
        _ => format!("{name} {noun}"),
    };
    let text = format!("{} holds {content}, not what .{extension} promises", path.display());
    Some(Message::new(text).with_advice("; {to} names the format"))
}
