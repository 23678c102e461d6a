//! Locates a value in its record, and writes a replacement with the format's escaping.

use std::ops::Range;

use crate::format::logs::fields::{hex_byte, unescaped};

/// How a format escapes the bytes that would otherwise end a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Escaping {
    None,
    /// The format has no escapes, so white space is percent-encoded.
    Word,
    /// `\"`, `\\` and `\xHH`.
    Log,
    /// Quotes, if the old value had them or the new one holds a quote or this separator.
    Csv(u8),
    /// Always quoted, as the old value was.
    Quoted,
    /// As urlslice writes TSV.
    Backslashes,
    /// Percent-encoding, once more.
    Percent,
}

/// Which piece of a URL a site holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UrlPiece {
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
pub(crate) struct EditSite {
    /// The value's bytes in the record.
    pub range: Range<usize>,
    /// The value, unescaped.
    pub text: Vec<u8>,
    pub escaping: Escaping,
    /// The escaped value is inside a JSON string, which adds a second layer of escapes.
    pub is_in_json: bool,
    pub piece: UrlPiece,
}

impl EditSite {
    /// `written` is a slice of `record`.
    pub fn new(record: &[u8], written: &[u8], text: &[u8], escaping: Escaping) -> Self {
        let (range, text) = (range_in(record, written), text.to_vec());
        Self { range, text, escaping, is_in_json: false, piece: UrlPiece::Whole }
    }

    pub fn in_log(record: &[u8], written: &[u8]) -> Self {
        Self::new(record, written, &unescaped(written), Escaping::Log)
    }

    /// Appends `text`, escaped for this site. A prefix or suffix that it shares with the old value
    /// keeps its original escapes.
    pub fn write(&self, text: &[u8], record: &[u8], out: &mut Vec<u8>) {
        let old = &record[self.range.clone()];
        let common_start = self.text.iter().zip(text).take_while(|(old, new)| old == new).count();
        let ends = self.text[common_start..].iter().rev().zip(text[common_start..].iter().rev());
        let common_end = self.text.len() - ends.take_while(|(old, new)| old == new).count();
        let Some((start, end)) = self.borders_around(common_start..common_end, old) else {
            return self.write_anew(text, old, out);
        };
        out.extend_from_slice(&old[..start.written]);
        self.write_anew(&text[start.read..text.len() - (self.text.len() - end.read)], old, out);
        out.extend_from_slice(&old[end.written..]);
    }

    fn write_anew(&self, text: &[u8], old: &[u8], out: &mut Vec<u8>) {
        if !self.is_in_json {
            return escape(text, self.escaping, old, out);
        }
        let mut inner = Vec::new();
        escape(text, self.escaping, old, &mut inner);
        escape_json(&inner, has(old, b"\\/"), out);
    }

    /// Widens a range of the unescaped text so that it splits no escape. Returns `None` if the old
    /// spelling is not worth keeping: there is only one, or there are two layers of escapes.
    fn borders_around(&self, read: Range<usize>, old: &[u8]) -> Option<(Border, Border)> {
        let step = match (self.escaping, self.is_in_json) {
            (Escaping::None, true) => json_step,
            (Escaping::Log, false) => log_step,
            (Escaping::Percent, _) => percent_step,
            _ => return None,
        };
        // Every escape is longer than what it stands for, so this value has none.
        if old.len() == self.text.len() {
            let at = |place| Border { written: place, read: place };
            return Some((at(read.start), at(read.end)));
        }
        let borders = Border::all(old, step);
        borders.last().filter(|last| last.read == self.text.len())?;
        let start = borders.iter().rfind(|border| border.read <= read.start)?;
        Some((*start, *borders.iter().find(|border| border.read >= read.end)?))
    }
}

/// An offset in a value, both escaped (`written`) and unescaped (`read`); or one escape's length.
#[derive(Clone, Copy)]
pub(crate) struct Border {
    pub written: usize,
    pub read: usize,
}

impl Border {
    pub fn all(written: &[u8], step: fn(&[u8]) -> Self) -> Vec<Self> {
        let next = |last: &Self| {
            let step = step(written.get(last.written..).filter(|rest| !rest.is_empty())?);
            Some(Self {
                written: written.len().min(last.written + step.written),
                read: last.read + step.read,
            })
        };
        std::iter::successors(Some(Self { written: 0, read: 0 }), next).collect()
    }
}

/// The length of the first escape or byte in a valid JSON string's content.
pub(crate) fn json_step(content: &[u8]) -> Border {
    let unit = |at: usize| {
        let digits = content.get(at..at + 6)?.strip_prefix(b"\\u")?;
        Some(u16::from_be_bytes([hex_byte(digits)?, hex_byte(&digits[2..])?]))
    };
    let (written, read) = match (unit(0), unit(6)) {
        (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, 4),
        // A lone surrogate is decoded to three bytes.
        (Some(unit), _) => (6, char::from_u32(unit.into()).map_or(3, char::len_utf8)),
        (None, _) => (if content.starts_with(b"\\") { 2 } else { 1 }, 1),
    };
    Border { written, read }
}

fn log_step(field: &[u8]) -> Border {
    let is_escape =
        |&length: &usize| field.get(..length).is_some_and(|start| unescaped(start).len() == 1);
    Border { written: [4, 2].into_iter().find(is_escape).unwrap_or(1), read: 1 }
}

fn percent_step(field: &[u8]) -> Border {
    let is_escape = field.strip_prefix(b"%").and_then(hex_byte).is_some();
    Border { written: if is_escape { 3 } else { 1 }, read: 1 }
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
            // A lone surrogate, which was decoded as if it were a character.
            (0xed, [high @ 0xa0..=0xbf, low, after @ ..]) => {
                let unit = 0xd000 | u32::from(high & 0x3f) << 6 | u32::from(low & 0x3f);
                out.extend(format!("\\u{unit:04x}").bytes());
                text = after;
            }
            _ => out.push(*byte),
        }
    }
}
