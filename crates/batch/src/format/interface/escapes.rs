//! Undoes the escapes of a value, and remembers where each of its bytes was written. This serves
//! `urlslice-columns`, and is no stable API.

use std::borrow::Cow;
use std::ops::Range;

use crate::format::logs::fields::{escape_at, hex_byte};

/// How a text spells the bytes that its format gives a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escapes {
    /// As they are.
    None,
    /// `\"`, `\n` or `\u003d`, in the strings of JSON.
    Json,
    /// `\"`, `\n` or `\x22`, in a log or in TSV.
    Log,
    /// `""`, inside a quoted cell.
    DoubledQuotes,
    /// `%25`, in a log that encodes each value once more.
    Percent,
    /// `&amp;` or `&#x3d;`.
    Html,
}

/// For each byte of a decoded text and for its end, the place in the written one. It is empty if
/// the two are the same.
pub struct Places(Vec<usize>);

impl Places {
    /// Where some decoded bytes are written.
    pub fn written(&self, range: Range<usize>) -> Range<usize> {
        if self.0.is_empty() { range } else { self.0[range.start]..self.0[range.end] }
    }
}

impl Escapes {
    /// The byte that every escape starts with.
    fn mark(self) -> Option<u8> {
        match self {
            Self::None => None,
            Self::Json | Self::Log => Some(b'\\'),
            Self::DoubledQuotes => Some(b'"'),
            Self::Percent => Some(b'%'),
            Self::Html => Some(b'&'),
        }
    }

    /// Whether `text` has such an escape.
    pub fn occurs_in(self, text: &[u8]) -> bool {
        let mut marks = self.mark().into_iter().flat_map(|mark| memchr::memchr_iter(mark, text));
        marks.any(|at| self.escape(&text[at..]).is_some())
    }

    /// The stretches of `text` that no value reaches beyond. In JSON and in logs, a quote that is not
    /// escaped ends one, and so does a tab.
    pub fn values_in(self, text: &[u8]) -> Vec<Range<usize>> {
        let (mut values, mut start, mut at) = (Vec::new(), 0, 0);
        while matches!(self, Self::Json | Self::Log)
            && let Some(next) =
                text.get(at..).and_then(|rest| memchr::memchr3(b'"', b'\t', b'\\', rest))
        {
            at += next + 1;
            if text[at - 1] == b'\\' {
                at += 1;
            } else {
                values.push(start..at - 1);
                start = at;
            }
        }
        values.push(start..text.len());
        values
    }

    /// The text that `written` stands for.
    pub fn decode(self, written: &[u8]) -> (Cow<'_, [u8]>, Places) {
        if !self.occurs_in(written) {
            return (written.into(), Places(Vec::new()));
        }
        let (mut text, mut places, mut at) = (Vec::new(), Vec::new(), 0);
        while let Some(&byte) = written.get(at) {
            let escape = Some(&written[at..]).filter(|_| Some(byte) == self.mark());
            let (meaning, length) =
                escape.and_then(|rest| self.escape(rest)).unwrap_or((Meaning::Byte(byte), 1));
            match meaning {
                Meaning::Byte(byte) => text.push(byte),
                Meaning::Char(char) => text.extend(char.encode_utf8(&mut [0; 4]).bytes()),
                // JSON's readers here give a lone surrogate the three bytes that a character would have.
                Meaning::Surrogate(unit) => {
                    text.extend([
                        0xed,
                        0x80 | (unit >> 6 & 0x3f) as u8,
                        0x80 | (unit & 0x3f) as u8,
                    ]);
                }
            }
            places.resize(text.len(), at);
            at += length;
        }
        places.push(at);
        (text.into(), Places(places))
    }

    /// The meaning and the length of the escape that `text` starts with, at its mark.
    fn escape(self, text: &[u8]) -> Option<(Meaning, usize)> {
        let (byte, length) = match (self, &text[1..]) {
            (Self::Json, [b'u', ..]) => return unicode_escape(text),
            (Self::Json, [b'/', ..]) => (b'/', 2),
            (Self::Json, [b'f', ..]) => (0x0c, 2),
            (Self::Json, [b'x' | b'v', ..]) => return None,
            (Self::Json | Self::Log, _) => escape_at(text)?,
            (Self::DoubledQuotes, [b'"', ..]) => (b'"', 2),
            (Self::Percent, digits) => (hex_byte(digits)?, 3),
            (Self::Html, _) => return character_reference(text),
            _ => return None,
        };
        Some((Meaning::Byte(byte), length))
    }
}

enum Meaning {
    Byte(u8),
    Char(char),
    Surrogate(u16),
}

fn unicode_escape(text: &[u8]) -> Option<(Meaning, usize)> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        Some(u16::from_be_bytes([hex_byte(digits)?, hex_byte(&digits[2..])?]))
    };
    let first = unit(0)?;
    Some(match char::decode_utf16([first].into_iter().chain(unit(6))).next()? {
        Ok(char) => (Meaning::Char(char), 6 * char.len_utf16()),
        Err(_) => (Meaning::Surrogate(first), 6),
    })
}

/// Of the named ones, only those that an encoder writes for the bytes of a URL.
fn character_reference(text: &[u8]) -> Option<(Meaning, usize)> {
    const LONGEST: usize = "&#x10FFFF;".len();
    let end = memchr::memchr(b';', &text[..text.len().min(LONGEST)])?;
    let char = match str::from_utf8(&text[1..end]).ok()? {
        "amp" => '&',
        "quot" => '"',
        "apos" => '\'',
        "lt" => '<',
        "gt" => '>',
        name => {
            let number = name.strip_prefix('#')?;
            let (digits, radix) =
                number.strip_prefix(['x', 'X']).map_or((number, 10), |hex| (hex, 16));
            char::from_u32(u32::from_str_radix(digits, radix).ok()?)?
        }
    };
    Some((Meaning::Char(char), end + 1))
}
