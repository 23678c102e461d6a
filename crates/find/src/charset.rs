//! Detects a page's encoding, and transcodes a whole page in memory to UTF-8.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// How much of a page's start may declare its encoding.
const DECLARING_BYTES: usize = 4 << 10;

/// The encoding after `key`, as in `text/html; charset=koi8-r` or `encoding="UTF-8"`.
fn named_after(key: &[u8], text: &[u8]) -> Option<&'static Encoding> {
    let value =
        text[position_of(key, text)? + key.len()..].trim_ascii_start().strip_prefix(b"=")?;
    let mut words = value.split(|byte| b"\"'; \t\r\n/>?,".contains(byte));
    Encoding::for_label_no_replacement(words.find(|word| !word.is_empty())?)
}

/// The encoding in a `<meta>` or XML declaration. These are ASCII, so UTF-16 is taken for UTF-8.
pub fn declared(page: &[u8]) -> Option<&'static Encoding> {
    let mut rest = &page[..page.len().min(DECLARING_BYTES)];
    loop {
        rest = &rest[memchr::memchr(b'<', rest)? + 1..];
        let tag = || rest.split(|byte| b"<>".contains(byte)).next();
        let encoding = match &rest.first_chunk::<4>()?.map(|byte| byte.to_ascii_lowercase()) {
            b"meta" => in_meta(tag()?),
            b"?xml" => named_after(b"encoding", tag()?),
            [b'!', b'-', b'-', _] => {
                rest = &rest[memchr::memmem::find(rest, b"-->")?..];
                None
            }
            _ => None,
        };
        if let Some(encoding) = encoding {
            return Some(encoding.output_encoding());
        }
    }
}

/// Inside another attribute's quotes, a charset counts only beside `http-equiv`.
fn in_meta(tag: &[u8]) -> Option<&'static Encoding> {
    let before = &tag[..position_of(b"charset", tag)?];
    let is_quoted = before.iter().filter(|byte| b"\"'".contains(byte)).count() % 2 == 1;
    named_after(b"charset", tag).filter(|_| !is_quoted || position_of(b"http-equiv", tag).is_some())
}

fn position_of(word: &[u8], text: &[u8]) -> Option<usize> {
    text.windows(word.len()).position(|window| window.eq_ignore_ascii_case(word))
}

/// Returns the page in UTF-8, and whether it had invalid bytes. The page is borrowed if nothing
/// changed. Invalid bytes in a UTF-8 page are kept, so that positions stay right.
pub fn to_utf8<'a>(page: &'a [u8], content_type: &[u8]) -> (Cow<'a, [u8]>, bool) {
    let is_utf8 = || Encoding::utf8_valid_up_to(page) == page.len();
    let by_mark = Encoding::for_bom(page).map(|(encoding, _)| encoding);
    match by_mark.or_else(|| named_after(b"charset", content_type)).or_else(|| declared(page)) {
        Some(encoding) if encoding == UTF_8 => (page.into(), !is_utf8()),
        // Undeclared, but valid UTF-8 except perhaps for a truncated last character.
        None if Encoding::utf8_valid_up_to(page) + "…".len() >= page.len() => {
            (page.into(), false)
        }
        encoding => match encoding.unwrap_or(WINDOWS_1252).decode_with_bom_removal(page) {
            (Cow::Borrowed(_), has_errors) => (page.into(), has_errors),
            (Cow::Owned(text), has_errors) => (text.into_bytes().into(), has_errors),
        },
    }
}
