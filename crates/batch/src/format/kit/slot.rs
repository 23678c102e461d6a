//! Where a value is written in its record, and how another is written in its place.

use std::ops::Range;

use super::log::unescaped;

/// How a format keeps a value from running into its neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Escaping {
    None,
    /// It cannot, so blanks are percent-encoded.
    Word,
    /// `\"`, `\\` and `\xHH`.
    Log,
    /// Quotes, if the old value had them or the new one holds a quote or this separator.
    Csv(u8),
    /// Quotes, which the old value had.
    Quoted,
    /// As urlslice writes TSV.
    Backslashes,
    /// Percent-encoding, once more.
    Percent,
}

/// Which piece of a URL a slot holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Piece {
    Whole,
    Scheme,
    Host,
    Port,
    Path,
    Request,
    Query,
    MarkedQuery,
}

#[derive(Clone)]
pub(crate) struct Slot {
    /// In the record.
    pub range: Range<usize>,
    /// What is read from there.
    pub text: Vec<u8>,
    pub escaping: Escaping,
    /// All that stands in a JSON string.
    pub is_in_json: bool,
    pub piece: Piece,
}

impl Slot {
    /// `written` is a slice of `record`.
    pub fn new(record: &[u8], written: &[u8], text: &[u8], escaping: Escaping) -> Self {
        let (range, text) = (range_in(record, written), text.to_vec());
        Self { range, text, escaping, is_in_json: false, piece: Piece::Whole }
    }

    pub fn in_log(record: &[u8], written: &[u8]) -> Self {
        Self::new(record, written, &unescaped(written), Escaping::Log)
    }

    /// Appends `text` as it must stand here, in the manner of what `record` has now.
    pub fn write(&self, text: &[u8], record: &[u8], out: &mut Vec<u8>) {
        let old = &record[self.range.clone()];
        if !self.is_in_json {
            return escape(text, self.escaping, old, out);
        }
        let mut inner = Vec::new();
        escape(text, self.escaping, old, &mut inner);
        escape_json(&inner, has(old, b"\\/"), out);
    }
}

/// Where a slice of `whole` lies in it.
pub(crate) fn range_in(whole: &[u8], slice: &[u8]) -> Range<usize> {
    let start = slice.as_ptr().addr() - whole.as_ptr().addr();
    start..start + slice.len()
}

fn has(text: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(text, part).is_some()
}

fn escape(text: &[u8], escaping: Escaping, old: &[u8], out: &mut Vec<u8>) {
    let is_quoted = match escaping {
        Escaping::Csv(separator) => {
            old.starts_with(b"\"")
                || text.iter().any(|&byte| byte == separator || b"\"\r\n".contains(&byte))
        }
        other => other == Escaping::Quoted,
    };
    // nginx writes every odd byte in hex, and Apache those that are not ASCII.
    let (had_space, had_hex, had_hex_quote) =
        (old.contains(&b' '), has(old, b"\\x"), has(old, b"\\x22") || has(old, b"\\x5C"));
    out.extend(is_quoted.then_some(b'"'));
    for &byte in text {
        match (escaping, byte) {
            (_, b'"') if is_quoted => out.extend(b"\"\""),
            (Escaping::Word | Escaping::Log, b' ') if !had_space => out.extend(b"%20"),
            (Escaping::Word, b'\t' | b'\r' | b'\n')
            | (Escaping::Percent, ..=b' ' | b'%' | b'"' | b'\\' | 0x7f..) => {
                out.extend(format!("%{byte:02X}").bytes());
            }
            (Escaping::Log, b'"' | b'\\') if !had_hex_quote => out.extend([b'\\', byte]),
            (Escaping::Log, ..b' ' | b'"' | b'\\' | 0x7f..) if byte.is_ascii() || had_hex => {
                out.extend(format!("\\x{byte:02X}").bytes());
            }
            (Escaping::Backslashes, b'\t' | b'\r' | b'\n' | b'\\') => {
                out.extend(byte.escape_ascii())
            }
            _ => out.push(byte),
        }
    }
    out.extend(is_quoted.then_some(b'"'));
}

fn escape_json(mut text: &[u8], escapes_slashes: bool, out: &mut Vec<u8>) {
    while let [byte, rest @ ..] = text {
        text = rest;
        match (*byte, rest) {
            (b'"' | b'\\', _) => out.extend([b'\\', *byte]),
            (b'/', _) if escapes_slashes => out.extend(b"\\/"),
            (..b' ', _) => out.extend(format!("\\u{byte:04x}").bytes()),
            // Half a surrogate pair, which was read as if it were a character.
            (0xed, [high @ 0xa0..=0xbf, low, after @ ..]) => {
                let unit = 0xd000 | u32::from(high & 0x3f) << 6 | u32::from(low & 0x3f);
                out.extend(format!("\\u{unit:04x}").bytes());
                text = after;
            }
            _ => out.push(*byte),
        }
    }
}
