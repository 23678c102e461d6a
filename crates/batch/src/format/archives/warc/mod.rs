//! WARC files, and the WAT and WET files derived from them.

mod headers;
mod layout;
mod parser;
mod version;
mod wat;

use layout::WarcFormat;

use super::records::Walk;
use crate::format::interface::{FormatEntry, Method, Names, Sign};
use crate::format::scanning::lines;

pub(crate) const WARC: FormatEntry = FormatEntry {
    signs: &[Sign::Magic(is_warc)],
    method: Method::Framed {
        new_framer: |options, block_bytes| {
            Box::new(Walk::new(WarcFormat::new(options), options, block_bytes))
        },
        names,
    },
};

fn is_warc(head: &[u8]) -> bool {
    matches!(head.trim_ascii_start(), [b'W', b'A', b'R', b'C', b'/', b'0'..=b'9', b'.', ..])
}

/// The columns that every capture has. The keys are the headers in `head` too.
fn names(head: &[u8]) -> Names {
    let mut names = Names::new("WARC-Target-URI", ["url", "timestamp", "status", "mime"]);
    let (mut keys, mut is_in_headers) = (names.columns.clone(), false);
    for line in lines(head).map(<[u8]>::trim_ascii_end) {
        is_in_headers = is_warc(line) || (is_in_headers && !line.is_empty());
        if let Some(colon) = memchr::memchr(b':', line).filter(|_| is_in_headers) {
            let key = String::from_utf8_lossy(&line[..colon]).into_owned();
            if !keys.contains(&key) && !key.starts_with([' ', '\t']) {
                keys.push(key);
            }
        }
    }
    (names.keys, names.aliases) = (Some(keys), vec!["time".into()]);
    names
}
