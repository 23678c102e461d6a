//! How each text format writes a cell that it cannot take as it is.

use std::borrow::Cow;
use std::io::Write;

use urlslice_core::ByteSet;

pub(super) static IN_TSV: ByteSet = ByteSet::of(b"\t\n\r\\");
pub(super) static IN_LINES: ByteSet = ByteSet::of(b"\n\r");
pub(super) static IN_CSV: ByteSet = unprintable_or(*b"\",");
pub(super) static IN_JSON: ByteSet = unprintable_or(*b"\"\\");

const fn unprintable_or(special: [u8; 2]) -> ByteSet {
    let (mut plain, mut byte) = ([b' '; 128], b' ');
    while byte <= b'~' {
        if byte != special[0] && byte != special[1] {
            plain[byte as usize] = byte;
        }
        byte += 1;
    }
    ByteSet::of(&plain).complement()
}

pub(super) fn tsv(cell: &[u8], out: &mut Vec<u8>) {
    for &byte in cell {
        match byte {
            b'\t' => out.extend(b"\\t"),
            b'\n' => out.extend(b"\\n"),
            b'\r' => out.extend(b"\\r"),
            b'\\' => out.extend(b"\\\\"),
            _ => out.push(byte),
        }
    }
}

pub(crate) fn line(cell: &[u8], out: &mut Vec<u8>) {
    for &byte in cell {
        match byte {
            b'\n' => out.extend(b"%0A"),
            b'\r' => out.extend(b"%0D"),
            _ => out.push(byte),
        }
    }
}

pub(super) fn csv(cell: &[u8], is_guarded: bool, out: &mut Vec<u8>) {
    let needs_quotes = cell.iter().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r'));
    out.extend(needs_quotes.then_some(b'"'));
    out.extend(is_guarded.then_some(b'\''));
    for byte in utf8(cell).bytes() {
        out.extend((byte == b'"').then_some(b'"'));
        out.push(byte);
    }
    out.extend(needs_quotes.then_some(b'"'));
}

/// Whether a spreadsheet would run the cell.
#[inline]
pub(super) fn is_formula(cell: &[u8]) -> bool {
    let is_digits = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
    match cell {
        [b'+' | b'-', rest @ ..] => !rest.splitn(2, |&byte| byte == b'.').all(is_digits),
        _ => matches!(cell, [b'=' | b'@' | b'\t' | b'\r', ..]),
    }
}

pub(super) fn json(cell: &[u8], out: &mut Vec<u8>) {
    serde_json::to_writer(out, &utf8(cell)).expect("writing a string to memory cannot fail");
}

/// The text, with bytes that are not UTF-8 as `%XX`.
pub(crate) fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| text.push_str(&format!("%{byte:02X}")));
    }
    text.into()
}

/// Rows with control characters other than tab and LF, and bytes that are not UTF-8, as `\xHH`.
pub(super) fn for_terminal(rows: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut out = Vec::with_capacity(rows.len());
    for chunk in rows.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() && !matches!(character, '\t' | '\n') {
                write!(out, "\\x{:02x}", u32::from(character))?;
            } else {
                out.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        chunk.invalid().iter().try_for_each(|byte| write!(out, "\\x{byte:02x}"))?;
    }
    Ok(out)
}
