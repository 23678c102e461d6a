//! WARC files, and the WAT and WET files derived from them.

mod headers;
mod layout;
mod parser;
mod version;
mod wat;

use layout::WarcLayout;

use super::archive::Walk;
use super::kit::{Method, Sign, Spec};

pub(super) const WARC: Spec = Spec {
    signs: &[Sign::Magic(is_warc)],
    method: Method::Framed(|options, block_bytes| {
        Box::new(Walk::new(WarcLayout::new(options), options, block_bytes))
    }),
};

fn is_warc(head: &[u8]) -> bool {
    matches!(head.trim_ascii_start(), [b'W', b'A', b'R', b'C', b'/', b'0'..=b'9', b'.', ..])
}
