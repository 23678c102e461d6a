//! The line that starts a record, such as `WARC/1.1`.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::format::archives::records::{Rest, Search};

const NAME: &[u8] = b"WARC/";

/// The versions that have been written, drafts included.
const NUMBERS: [&[u8]; 6] = [b"1.0", b"1.1", b"0.18", b"0.17", b"0.16", b"0.10"];

/// How a record's first header starts.
const HEADER_STARTS: [&[u8]; 2] = [b"WARC-", b"Content-"];

/// Enough for a version line and that start.
const EVIDENCE_BYTES: usize = 20;

static FINDER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(NAME));

/// A file that ends within the name is taken for a record, so that it is found to be cut short.
pub(super) fn starts_record(rest: Rest<'_>) -> Option<bool> {
    if rest.bytes.len() < NAME.len() && NAME.starts_with(rest.bytes) {
        return rest.is_last.then_some(true);
    }
    Some(rest.bytes.starts_with(NAME))
}

/// Finds a version line with a header under it. It may start in mid-line, where a writer has gone
/// on after a record that was cut short.
pub(super) fn find_record(rest: Rest<'_>) -> Search {
    for start in FINDER.find_iter(rest.bytes) {
        let bytes = &rest.bytes[start..];
        if bytes.len() < EVIDENCE_BYTES && !rest.is_last {
            return Search::NotBefore(start);
        }
        if after_version_line(bytes).is_some_and(starts_header) {
            return Search::At(start);
        }
    }
    Search::NotBefore(rest.bytes.len().saturating_sub(NAME.len() - 1))
}

fn after_version_line(bytes: &[u8]) -> Option<&[u8]> {
    let rest = NUMBERS.iter().find_map(|number| bytes[NAME.len()..].strip_prefix(*number))?;
    rest.strip_prefix(b"\r").unwrap_or(rest).strip_prefix(b"\n")
}

/// Also true of as much of a header as a cut file has.
fn starts_header(bytes: &[u8]) -> bool {
    HEADER_STARTS
        .iter()
        .any(|start| start.iter().zip(bytes).all(|(a, b)| a.eq_ignore_ascii_case(b)))
}

/// Where the version starts that `line` ends with, if it does.
pub(super) fn at_end_of(line: &[u8]) -> Option<usize> {
    let before = NUMBERS.iter().find_map(|number| line.strip_suffix(*number))?;
    before.strip_suffix(NAME).map(<[u8]>::len)
}
