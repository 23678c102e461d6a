//! Tells an input's format from its first bytes, and sets up its parser.

use std::sync::Arc;

use super::cdx::{Cdx, Cdxj};
use super::combined::Combined;
use super::json::JsonLines;
use super::proxy::{Alb, Squid};
use super::w3c::W3c;
use super::{Format, Parser, Syntax, is_filled, lines, list, table, trim, without_line_end};
use crate::Reader;
use crate::error::Fault;

type Signature = fn(&[u8]) -> bool;

/// Formats that any of their lines gives away. CDXJ comes before CDX, whose test it would pass.
const LINE_SIGNATURES: [(Format, Signature); 6] = [
    (Format::Jsonl, JsonLines::fits),
    (Format::Cdxj, Cdxj::fits),
    (Format::Cdx, Cdx::fits),
    (Format::Combined, Combined::fits),
    (Format::Alb, Alb::fits),
    (Format::Squid, Squid::fits),
];

/// The start of a text input.
pub(crate) struct Sample<'a> {
    /// Whole lines, unless the first alone is longer than the sample.
    pub(super) text: &'a [u8],
    is_whole_input: bool,
    name: &'a str,
}

impl<'a> Sample<'a> {
    pub fn new(head: &'a [u8], is_whole_input: bool, name: &'a str) -> Self {
        let last_end = memchr::memrchr(b'\n', head).filter(|_| !is_whole_input);
        Self { text: last_end.map_or(head, |end| &head[..=end]), is_whole_input, name }
    }

    /// The format that the name gives, under any compression's extension.
    fn named_format(&self) -> Option<Format> {
        let is_compression = |it: &&str| ["gz", "zst", "zstd", "bz2", "xz", "zip"].contains(it);
        match self.name.to_ascii_lowercase().rsplit('.').find(|it| !is_compression(it))? {
            "csv" => Some(Format::Csv),
            "tsv" => Some(Format::Tsv),
            _ => None,
        }
    }
}

/// Formats whose bytes must not be read as text.
pub(crate) fn binary_format(head: &[u8]) -> Option<Format> {
    match head {
        [b'P', b'A', b'R', b'1', next, ..]
            if !next.is_ascii_graphic() && !next.is_ascii_whitespace() =>
        {
            Some(Format::Parquet)
        }
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] | [0xff, 0xff, 0xff, 0xff, ..] => {
            Some(Format::Arrow)
        }
        _ => {
            matches!(head.trim_ascii_start(), [b'W', b'A', b'R', b'C', b'/', b'0'..=b'9', b'.', ..])
                .then_some(Format::Warc)
        }
    }
}

/// Whether a slow pipe has sent enough to judge: a whole line that is not blank or a banner.
pub(crate) fn has_telling_line(head: &[u8]) -> bool {
    lines(head).any(|line| line.ends_with(b"\n") && !matches!(line.trim_ascii(), [] | [b'#', ..]))
}

/// Returns the syntax, and how many bytes of title and header precede the first record.
pub(crate) fn syntax_of(sample: &Sample<'_>, options: &Reader) -> Result<(Syntax, usize), Fault> {
    let filled = lines(sample.text).map(without_line_end).filter(|line| is_filled(line));
    let telling: Vec<&[u8]> = filled.filter(|line| !options.is_comment(line)).take(100).collect();
    if sample.is_whole_input && telling.is_empty() {
        // An empty file, such as a log that was just rotated, has any column one asks for.
        let no_rows = Reader { comment: options.comment.clone(), ..Reader::new() };
        return Ok((list::syntax(None, &no_rows)?, 0));
    }
    let first_line = telling.first().copied().unwrap_or_default();
    let format = match options.format {
        None => by_signature(sample, &telling)?.or_else(|| sample.named_format()),
        given => given,
    };
    let parser: Arc<dyn Parser> = match format {
        None | Some(Format::Csv | Format::Tsv) => return table::syntax(sample, format, options),
        Some(Format::Jsonl) => Arc::new(JsonLines::new(options)),
        Some(Format::Cdx) => Arc::new(Cdx::new(first_line, options)?),
        Some(Format::Cdxj) => Arc::new(Cdxj::new(options)),
        Some(Format::Combined) => Arc::new(Combined::new(options)?),
        Some(Format::W3c) => Arc::new(W3c::new(sample.text, options)?),
        Some(Format::Alb) => Arc::new(Alb::new(options)?),
        Some(Format::Squid) => Arc::new(Squid::new(options)?),
        Some(Format::Lines | Format::Parquet | Format::Arrow | Format::Warc) => {
            return Ok((list::syntax(None, options)?, 0));
        }
    };
    Ok((Syntax::Text(parser), 0))
}

fn by_signature(sample: &Sample<'_>, telling: &[&[u8]]) -> Result<Option<Format>, Fault> {
    let Some(&first_line) = telling.first() else { return Ok(None) };
    refuse_binary(sample.text, telling)?;
    if Cdx::is_legend(first_line) {
        return Ok(Some(Format::Cdx));
    }
    if lines(sample.text).take(20).any(W3c::is_directive) {
        return Ok(Some(Format::W3c));
    }
    let records: Vec<&[u8]> = telling
        .iter()
        .map(|line| trim(line))
        .filter(|line| !matches!(line, [b'#' | b'!', ..]))
        .collect();
    for (format, fits) in LINE_SIGNATURES {
        // The first line may be cut off, and any may be damaged.
        let fitting = records.iter().filter(|line| fits(line)).count();
        if records.first().is_some_and(|line| fits(line)) || 2 * fitting >= records.len().max(1) {
            return Ok(Some(format));
        }
    }
    match trim(first_line) {
        b"{" | b"[" | [b'[', b'{' | b'"', ..] | [b'[', b'[', b'"', ..] => Err(Fault::format(
            "this looks like one JSON document, not JSON Lines; convert it, as with `jq -c '.[]'`, \
             or pass --from lines",
        )),
        _ => Ok(None),
    }
}

fn refuse_binary(text: &[u8], telling: &[&[u8]]) -> Result<(), Fault> {
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let start = &text[..text.len().min(4 << 10)];
    let controls = start.iter().filter(is_control).count();
    let urls =
        telling.iter().filter(|line| line.starts_with(b"http:") || line.starts_with(b"https:"));
    let saw = if text.get(257..262) == Some(b"ustar") && text.contains(&0) {
        "this is a tar archive; unpack it first"
    } else if controls < 2 || 16 * controls < start.len() || 2 * urls.count() >= telling.len() {
        return Ok(());
    } else if (0..2)
        .any(|parity| start.iter().skip(parity).step_by(2).take(8).all(|&byte| byte == 0))
    {
        "this looks like UTF-16 without a byte order mark; save it as UTF-8"
    } else {
        "this looks like a binary file, with many control bytes"
    };
    Err(Fault::format(format!("{saw} (--from lines reads it as it is)")))
}
