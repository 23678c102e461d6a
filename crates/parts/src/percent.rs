//! Percent-decoding and encoding, and the charsets of decoded bytes.

use std::str::FromStr;

use crate::Error;
use crate::syntax::NOT_UNRESERVED;

/// The length of an escape, such as `%2F`.
pub(crate) const ESCAPE_LEN: usize = 3;

/// How percent-decoded bytes become text. A `%` without two hex digits always stays as it is.
///
/// ```
/// use urlslice_parts::Charset;
///
/// let mut buffer = Vec::new();
/// assert_eq!(Charset::Auto.decode(b"%C4pfel+%C4pfel", &mut buffer), "Äpfel+Äpfel");
/// assert_eq!(Charset::Auto.decode_query(b"%C3%84pfel+1", &mut buffer), "Äpfel 1");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Charset {
    /// UTF-8 or, where a value is not, ISO 8859-1.
    #[default]
    Auto,
    /// UTF-8, with U+FFFD for bad bytes.
    Utf8,
    /// ISO 8859-1, with the old web's `%%` for `%`.
    Latin1,
}

impl Charset {
    /// Decodes a path or fragment. `buffer` is used only if something changes.
    pub fn decode<'a>(self, text: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a str {
        as_str(self.decode_bytes(text, Plus::Literal, true, buffer))
    }

    /// Decodes a query, key or value, in which `+` is a space.
    pub fn decode_query<'a>(self, text: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a str {
        as_str(self.decode_bytes(text, Plus::Space, true, buffer))
    }

    /// The result is UTF-8. If `escaped` is false, `text` is known to hold no `%`.
    #[inline]
    pub(crate) fn decode_bytes<'a>(
        self,
        text: &'a [u8],
        plus: Plus,
        escaped: bool,
        buffer: &'a mut Vec<u8>,
    ) -> &'a [u8] {
        let changes =
            (escaped && text.contains(&b'%')) || (plus == Plus::Space && text.contains(&b'+'));
        if !changes && text.is_ascii() {
            return text;
        }
        buffer.clear();
        unescape(text, plus, self == Self::Latin1, buffer);
        let is_settled =
            if self == Self::Latin1 { buffer.is_ascii() } else { str::from_utf8(buffer).is_ok() };
        if !is_settled {
            let text: String = match self {
                Self::Utf8 => String::from_utf8_lossy(buffer).into_owned(),
                Self::Auto | Self::Latin1 => buffer.iter().copied().map(char::from).collect(),
            };
            buffer.clear();
            buffer.extend_from_slice(text.as_bytes());
        }
        buffer
    }
}

fn as_str(decoded: &[u8]) -> &str {
    str::from_utf8(decoded).expect("decoding gives UTF-8")
}

impl FromStr for Charset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "utf8" | "utf-8" => Ok(Self::Utf8),
            "latin1" | "iso-8859-1" => Ok(Self::Latin1),
            _ => Err(Error::UnknownCharset(name.to_owned())),
        }
    }
}

/// What a `+` stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Plus {
    Literal,
    Space,
}

/// Appends `text` with every byte escaped but letters, digits and `-._~`, so that it can stand as a
/// path segment, a key or a value.
///
/// ```
/// let mut url = b"/search?q=".to_vec();
/// urlslice_parts::encode("a&b é".as_bytes(), &mut url);
/// assert_eq!(url, b"/search?q=a%26b%20%C3%A9");
/// ```
pub fn encode(text: &[u8], out: &mut Vec<u8>) {
    for &byte in text {
        if NOT_UNRESERVED.contains(byte) { push_escape(byte, out) } else { out.push(byte) }
    }
}

pub(crate) fn push_escape(byte: u8, out: &mut Vec<u8>) {
    const HEX: &[u8; 16] = b"0123456789ABCDEF";
    out.extend_from_slice(&[b'%', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]]);
}

/// Decodes the escape that `text` starts with, if any.
#[inline]
pub(crate) fn leading_escape(text: &[u8]) -> Option<u8> {
    let [b'%', high, low, ..] = *text else { return None };
    u8::try_from(DIGIT_VALUES[usize::from(high)] << 4 | DIGIT_VALUES[usize::from(low)]).ok()
}

/// The value of each hex digit. Any other byte has one that makes its escape too large for a byte.
static DIGIT_VALUES: [u16; 256] = {
    let (mut values, mut byte) = ([0x100; _], 0_u8);
    while byte.is_ascii() {
        if let Some(value) = (byte as char).to_digit(16) {
            values[byte as usize] = value as u16;
        }
        byte += 1;
    }
    values
};

pub(crate) fn unescape(mut text: &[u8], plus: Plus, has_double_percent: bool, out: &mut Vec<u8>) {
    while let Some(at) = memchr::memchr2(b'%', b'+', text) {
        out.extend_from_slice(&text[..at]);
        let (byte, length) = match &text[at..] {
            [b'+', ..] => (if plus == Plus::Space { b' ' } else { b'+' }, 1),
            [b'%', b'%', ..] if has_double_percent => (b'%', 2),
            rest => leading_escape(rest).map_or((b'%', 1), |byte| (byte, ESCAPE_LEN)),
        };
        out.push(byte);
        text = &text[at + length..];
    }
    out.extend_from_slice(text);
}
