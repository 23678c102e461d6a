//! Recognises a ZipNum index, which looks like a CDX but locates the blocks of one and has no URLs.

use crate::error::Fault;
use crate::format::interface::Sample;
use crate::format::logs::fields::is_number;

/// Down to the minute. Most have seconds too.
const TIMESTAMP_DIGITS: usize = 12;

/// As in Common Crawl's `cluster.idx`: key and timestamp, then file, offset and length after tabs.
pub(crate) fn is_tabbed(sample: &Sample<'_>) -> bool {
    sample.has_records_that(|line| {
        let cells: Vec<&[u8]> = line.split(|&byte| byte == b'\t').collect();
        let [first, _file, offset, length, ..] = cells[..] else { return false };
        let words: Vec<&[u8]> = first.split(|&byte| byte == b' ').collect();
        let [key, timestamp] = words[..] else { return false };
        let is_url = key.starts_with(b"http:") || key.starts_with(b"https:");
        !is_url
            && timestamp.len() >= TIMESTAMP_DIGITS
            && is_number(timestamp)
            && is_number(offset)
            && is_number(length)
    })
}

/// As in a WACZ's `index.idx`, whose first line names the file of blocks.
pub(crate) fn is_json(sample: &Sample<'_>) -> bool {
    let has = |line: &[u8], text: &str| memchr::memmem::find(line, text.as_bytes()).is_some();
    let first = sample.first_line();
    first.starts_with(b"!meta ")
        && has(first, "\"cdxj-gzip-")
        && !sample.telling.iter().any(|line| has(line, "\"url\""))
}

pub(crate) fn refusal() -> Fault {
    let cause = "this is a ZipNum index, which locates the blocks of a CDX file and has no URLs; \
                 read that file instead";
    Fault::format(cause).with_advice(", or pass {format=lines}")
}
