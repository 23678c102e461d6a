//! Recognises a text that is positively something else than any format here.

use super::interface::Sample;
use crate::error::Fault;

/// A file is binary if one in this many of its first bytes is a control byte, and at least two are.
const BYTES_PER_CONTROL: usize = 16;
const JUDGED_BYTES: usize = 4 << 10;

/// Where a tar archive has its signature.
const TAR_MAGIC: std::ops::Range<usize> = 257..262;

/// How documents start, in any case, and what they are. A list of odd strings may start with any
/// other tag.
const DOCUMENTS: [(&str, &str); 5] =
    [("<?xml", "XML"), ("<opml", "XML"), ("<!doctype", "XML"), ("%pdf-", "PDF"), ("{\\rtf", "RTF")];

const ADVICE: &str = " ({format=lines} reads it as it is)";

pub(super) fn check(sample: &Sample<'_>) -> Result<(), Fault> {
    refuse_document(sample.text)?;
    refuse_binary(sample.text, &sample.telling)
}

fn refuse_document(text: &[u8]) -> Result<(), Fault> {
    let mut text = text.trim_ascii_start();
    while let Some(comment) = text.strip_prefix(b"<!--")
        && let Some(end) = memchr::memmem::find(comment, b"-->")
    {
        text = comment[end + b"-->".len()..].trim_ascii_start();
    }
    let starts_with = |start: &str| {
        text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
    };
    match DOCUMENTS.iter().find(|(start, _)| starts_with(start)) {
        Some((_, kind)) => Err(Fault::format(format!("this is {kind}, not a list or a table"))
            .with_advice(
                " ({format=text} finds the URLs in it, and {format=lines} reads it as it is)",
            )),
        None => Ok(()),
    }
}

fn refuse_binary(text: &[u8], telling: &[&[u8]]) -> Result<(), Fault> {
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let start = &text[..text.len().min(JUDGED_BYTES)];
    let controls = start.iter().filter(is_control).count();
    let urls =
        telling.iter().filter(|line| line.starts_with(b"http:") || line.starts_with(b"https:"));
    let saw = if text.get(TAR_MAGIC) == Some(b"ustar") && text.contains(&0) {
        "this is a tar archive; unpack it first"
    } else if controls < 2
        || BYTES_PER_CONTROL * controls < start.len()
        || 2 * urls.count() >= telling.len()
    {
        return Ok(());
    } else if (0..2)
        .any(|parity| start.iter().skip(parity).step_by(2).take(8).all(|&byte| byte == 0))
    {
        "this looks like UTF-16 without a byte order mark; save it as UTF-8"
    } else {
        "this looks like a binary file, with many control bytes"
    };
    Err(Fault::format(saw).with_advice(ADVICE))
}
