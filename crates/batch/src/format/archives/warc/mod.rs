//! WARC files, and the WAT and WET files derived from them.

mod headers;
mod layout;
mod parser;
mod version;
mod wat;

use layout::WarcFormat;

use super::records::Walk;
use crate::format::interface::Setup;
use crate::format::interface::{FormatEntry, Method, Sign};
use crate::format::scanning::lines;
use crate::schema::Schema;

pub(crate) const WARC: FormatEntry = FormatEntry {
    signs: &[Sign::Magic(is_warc)],
    method: Method::Binary(|head| {
        Setup::framed(schema(head), |options| {
            Walk::new(WarcFormat::new(&options), options.parsing, options.block_bytes)
        })
    }),
};

fn is_warc(head: &[u8]) -> bool {
    matches!(head.trim_ascii_start(), [b'W', b'A', b'R', b'C', b'/', b'0'..=b'9', b'.', ..])
}

/// The columns that every capture has. The keys are the headers in `head` too.
fn schema(head: &[u8]) -> Schema {
    let columns = Vec::from(["url", "timestamp", "status", "mime"].map(String::from));
    let (mut keys, mut is_in_headers) = (columns.clone(), false);
    for line in lines(head).map(<[u8]>::trim_ascii_end) {
        is_in_headers = is_warc(line) || (is_in_headers && !line.is_empty());
        if let Some(colon) = memchr::memchr(b':', line).filter(|_| is_in_headers) {
            let key = String::from_utf8_lossy(&line[..colon]).into_owned();
            if !keys.contains(&key) && !key.starts_with([' ', '\t']) {
                keys.push(key);
            }
        }
    }
    let mut schema = Schema::of_members(columns, keys).with_url("url");
    schema.url_name = Some("WARC-Target-URI".into());
    schema.add_alias("time", 1);
    schema
}
