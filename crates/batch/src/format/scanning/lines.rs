//! Lines, and the loop of the formats that have a record on each.

use crate::error::Fault;
use crate::records::{Records, Verdict};
use crate::settings::Parsing;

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
pub(crate) fn trim(mut bytes: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] | [rest @ .., b' ' | b'\t'] = bytes {
        bytes = rest;
    }
    bytes
}

/// The loop of every format that has one record on each line. Lines that are comments, or for which
/// `is_record` is false, give no row.
#[inline]
pub(crate) fn parse_lines<'t>(
    text: &'t [u8],
    options: &Parsing,
    records: &mut Records,
    is_record: impl Fn(&[u8]) -> bool,
    mut parse: impl FnMut(&'t [u8], &mut Records) -> Verdict,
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

pub(crate) fn is_filled(line: &[u8]) -> bool {
    !trim(line).is_empty()
}
