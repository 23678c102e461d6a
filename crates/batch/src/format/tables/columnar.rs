//! The signatures of Parquet and Arrow IPC. A [`Decoder`](crate::decode::Decoder) reads them.

use crate::format::interface::{FormatEntry, Method, Sign};

pub(crate) const PARQUET: FormatEntry =
    FormatEntry { signs: &[Sign::Magic(is_parquet)], method: Method::Decoded };
pub(crate) const ARROW: FormatEntry =
    FormatEntry { signs: &[Sign::Magic(is_arrow)], method: Method::Decoded };

fn is_parquet(head: &[u8]) -> bool {
    matches!(head, [b'P', b'A', b'R', b'1', next, ..] if !next.is_ascii_graphic() && !next.is_ascii_whitespace())
}

/// The file format, or a stream.
fn is_arrow(head: &[u8]) -> bool {
    head.starts_with(b"ARROW1\0") || head.starts_with(&[0xff; 4])
}
