//! Brings text to its one form in a key: decoded until nothing changes, escaped as little as
//! possible, and in lower case.

use urlslice_core::{ByteSet, Kernel};

use crate::percent::{ESCAPE_LEN, leading_escape, push_escape};

/// All but printable ASCII, and `#` and `%`.
static ESCAPED: ByteSet = ByteSet::of(
    br##"!"$&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~"##,
)
.complement();

/// Appends that form of `text`. `spare` is used only for unusual text.
pub(super) fn write_clean(text: &[u8], kernel: Kernel, spare: &mut Vec<u8>, out: &mut Vec<u8>) {
    let start = out.len();
    if write_decoded_once(text, kernel, out).is_some() {
        return out[start..].make_ascii_lowercase();
    }
    out.truncate(start);
    decode_fully(text, spare);
    write_escaped(spare, out);
}

/// Copies the text between escapes in bulk. `None` if one round of decoding may not be enough, or
/// a byte is to be dropped.
fn write_decoded_once(mut text: &[u8], kernel: Kernel, out: &mut Vec<u8>) -> Option<()> {
    while let Some(at) = kernel.find(&ESCAPED, text) {
        out.extend_from_slice(&text[..at]);
        let (byte, length) =
            leading_escape(&text[at..]).map_or((text[at], 1), |byte| (byte, ESCAPE_LEN));
        if byte == b'%' || is_dropped(text[at]) {
            return None;
        }
        push(byte, out);
        text = &text[at + length..];
    }
    out.extend_from_slice(text);
    Some(())
}

/// Fills `decoded` by decoding until nothing changes, in one pass.
pub(super) fn decode_fully(text: &[u8], decoded: &mut Vec<u8>) {
    decoded.clear();
    for &byte in text.iter().filter(|&&byte| !is_dropped(byte)) {
        decoded.push(byte);
        while let Some(byte) =
            decoded.last_chunk::<ESCAPE_LEN>().and_then(|end| leading_escape(end))
        {
            decoded.truncate(decoded.len() - ESCAPE_LEN);
            decoded.push(byte);
        }
    }
}

/// Appends text that is fully decoded.
pub(super) fn write_escaped(decoded: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    decoded.iter().for_each(|&byte| push(byte, out));
    out[start..].make_ascii_lowercase();
}

#[inline]
fn push(byte: u8, out: &mut Vec<u8>) {
    if ESCAPED.contains(byte) { push_escape(byte, out) } else { out.push(byte) }
}

fn is_dropped(byte: u8) -> bool {
    matches!(byte, b'\t' | b'\r' | b'\n')
}
