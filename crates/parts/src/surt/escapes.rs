//! Canonicalizes escapes for a SURT: decodes repeatedly until nothing changes, and then escapes as
//! little as possible.

use urlslice_core::{ByteSet, Kernel};

use crate::percent::{ESCAPE_LEN, leading_escape, push_escape};

/// All but printable ASCII, and `#` and `%`.
static ESCAPED: ByteSet = ByteSet::of(
    br##"!"$&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~"##,
)
.complement();

/// Appends the canonical form of `text`. `spare` is used only if the fast path declines.
pub(super) fn write_clean(text: &[u8], kernel: Kernel, spare: &mut Vec<u8>, out: &mut Vec<u8>) {
    let start = out.len();
    if write_in_bulk(text, kernel, out).is_none() {
        out.truncate(start);
        decode_fully(text, spare);
        write_escaped(spare, out);
    }
}

/// The fast path, which copies the text between escapes in bulk. It declines if a byte must be
/// dropped, or if a `%` may get its digits from later escapes, as in `%25%34%31`.
fn write_in_bulk(mut text: &[u8], kernel: Kernel, out: &mut Vec<u8>) -> Option<()> {
    while let Some(at) = kernel.find(&ESCAPED, text) {
        out.extend_from_slice(&text[..at]);
        let mut byte = Some(text[at]).filter(|&byte| !is_dropped(byte))?;
        text = &text[at + 1..];
        // `%2541` is `%41`, and then `A`.
        while let (b'%', [high, low, rest @ ..]) = (byte, text)
            && let Some(decoded) = leading_escape(&[b'%', *high, *low])
        {
            (byte, text) = (decoded, rest);
        }
        if byte == b'%' && text.iter().take(2).any(|&next| next == b'%' || is_dropped(next)) {
            return None;
        }
        push(byte, out);
    }
    out.extend_from_slice(text);
    Some(())
}

/// Decodes until nothing changes, in one pass. With [`write_escaped`], this is the reference.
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

/// Appends fully decoded text, and escapes the bytes that need it.
pub(super) fn write_escaped(decoded: &[u8], out: &mut Vec<u8>) {
    decoded.iter().for_each(|&byte| push(byte, out));
}

#[inline]
fn push(byte: u8, out: &mut Vec<u8>) {
    if ESCAPED.contains(byte) { push_escape(byte, out) } else { out.push(byte) }
}

fn is_dropped(byte: u8) -> bool {
    matches!(byte, b'\t' | b'\r' | b'\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bulk_copy_equals_decoding_byte_by_byte() {
        let mut random = fastrand::Rng::with_seed(13);
        for _ in 0..50_000 {
            let length = random.usize(..12);
            let text: Vec<u8> = (0..length).map(|_| b"%%%2534a1\tZ "[random.usize(..12)]).collect();
            let (mut decoded, mut expected, mut actual) = (Vec::new(), Vec::new(), Vec::new());
            decode_fully(&text, &mut decoded);
            write_escaped(&decoded, &mut expected);
            write_clean(&text, Kernel::best(), &mut decoded, &mut actual);
            assert_eq!(actual, expected, "{}", text.escape_ascii());
        }
    }
}
