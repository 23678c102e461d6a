//! What the log formats have in common: words, quoted fields and request lines.

use std::borrow::Cow;

use crate::records::{Records, Verdict};
use crate::schema::{ColumnId, Schema, position_of};

pub(crate) const CUT_SHORT: &str = "the line ends before its URL does";

/// Pairs of names that mean the same column, in any log.
const SYNONYMS: [(&str, &str); 4] =
    [("url", "target"), ("time", "timestamp"), ("referrer", "referer"), ("agent", "user_agent")];

/// The schema of a log. Each of a format's `aliases` is another name, and the name in `names`.
pub(crate) fn log_schema(
    names: &[impl AsRef<str>],
    aliases: &[(impl AsRef<str>, impl AsRef<str>)],
) -> Schema {
    let mut schema = Schema::new(names);
    schema.is_log = true;
    let own = aliases.iter().map(|(alias, known)| (alias.as_ref(), known.as_ref()));
    let common = SYNONYMS.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    for (alias, known) in own.chain(common) {
        if let Some(index) = position_of(known, names.iter().map(AsRef::as_ref)) {
            schema.add_alias(alias, index);
        }
    }
    schema
}

pub(crate) const NO_ALIASES: &[(&str, &str)] = &[];

/// Adds the URL that a log joins from the fields in `pieces`, and returns its index.
pub(crate) fn add_joined_url(schema: &mut Schema, pieces: String) -> usize {
    let index = schema.add_unlisted("url");
    schema.prefer("url", index);
    schema.prefer("target", index);
    (schema.url, schema.url_name) = (Ok(ColumnId::Index(index)), Some(pieces));
    index
}

/// The fields between runs of spaces.
pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| matches!(byte, b' ' | b'\t')).filter(|word| !word.is_empty())
}

pub(crate) fn is_number(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

/// Whether a field can be a response's status. HAProxy writes -1 if there was none.
#[inline]
pub(crate) fn is_status(field: &[u8]) -> bool {
    matches!(field, b"" | b"-" | b"-1") || (field.len() <= 3 && is_number(field))
}

/// Logs write `-` for nothing.
#[inline]
pub(crate) fn or_null(field: &[u8]) -> Option<&[u8]> {
    (!matches!(field, b"" | b"-")).then_some(field)
}

/// A field without quotes is known to be whole only if another follows, or none should.
pub(crate) fn check_complete(index: usize, fields_found: usize, fields_expected: usize) -> Verdict {
    if fields_found >= fields_expected.min(index.saturating_add(2)) {
        Ok(())
    } else {
        Err(CUT_SHORT)
    }
}

/// Splits what follows an opening quote into the field and the rest of the line.
#[inline]
pub(crate) fn quoted(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut at = 0;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        match text[at..] {
            [b'"'] | [b'"', b' ' | b'\t', ..] => return Some((&text[..at], &text[at + 1..])),
            // Some servers leave a quote inside a field unescaped.
            [b'"', ..] => at += 1,
            _ => at += 2,
        }
    }
}

/// Sets a cell to a field with its escapes undone.
#[inline]
pub(crate) fn set_unescaped(records: &mut Records, column: usize, field: Option<&[u8]>) {
    records.set(column, field.map(unescaped).as_deref());
}

/// A field with `\"`, `\\`, `\n` and `\xHH` undone.
#[inline]
pub(crate) fn unescaped(field: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\\', field).is_none() {
        return field.into();
    }
    let (mut rest, mut plain) = (field, Vec::with_capacity(field.len()));
    while let [first, ..] = rest {
        let (byte, length) = escape_at(rest).unwrap_or((*first, 1));
        plain.push(byte);
        rest = &rest[length..];
    }
    plain.into()
}

/// The byte and the length of the escape that `text` starts with.
#[inline]
pub(crate) fn escape_at(text: &[u8]) -> Option<(u8, usize)> {
    Some(match text.strip_prefix(b"\\")? {
        [b'x', digits @ ..] => (hex_byte(digits)?, 4),
        [escaped @ (b'"' | b'\\'), ..] => (*escaped, 2),
        [b'n', ..] => (b'\n', 2),
        [b'r', ..] => (b'\r', 2),
        [b't', ..] => (b'\t', 2),
        [b'b', ..] => (0x08, 2),
        [b'v', ..] => (0x0b, 2),
        _ => return None,
    })
}

/// The byte that two leading hex digits stand for.
pub(crate) fn hex_byte(digits: &[u8]) -> Option<u8> {
    let [high, low] = digits.first_chunk()?.map(|digit| char::from(digit).to_digit(16));
    Some((high? << 4 | low?) as u8)
}

/// The method, target and protocol of a request line. Noise from scanners has none of them.
#[inline(always)]
pub(crate) fn request_parts(request: &[u8]) -> [Option<&[u8]>; 3] {
    match request {
        [
            b'G',
            b'E',
            b'T',
            b' ',
            b'/',
            ..,
            b'!'..=0xff,
            b' ',
            b'H',
            b'T',
            b'T',
            b'P',
            b'/',
            b'0'..=b'9',
            b'.',
            b'0'..=b'9',
        ] => {
            let protocol = request.len() - 8;
            [&request[..3], &request[4..protocol - 1], &request[protocol..]].map(Some)
        }
        _ => any_request_parts(request),
    }
}

fn any_request_parts(request: &[u8]) -> [Option<&[u8]>; 3] {
    let request = without_colour(request);
    let in_method = |byte: &u8| byte.is_ascii_alphabetic() || matches!(byte, b'-' | b'_');
    let (method, rest) =
        request.split_at(request.iter().take_while(|byte| in_method(byte)).count());
    if !method.first().is_some_and(u8::is_ascii_alphabetic) || !rest.starts_with(b" ") {
        return [None; 3];
    }
    // A target may hold spaces, and HTTP/0.9 names no protocol.
    let rest = without_numbers_after_protocol(rest.trim_ascii_end());
    let (target, protocol) = match rest.iter().rposition(|&byte| byte == b' ') {
        Some(space) if is_protocol(&rest[space + 1..]) => {
            (&rest[..space], Some(&rest[space + 1..]))
        }
        _ => (rest, None),
    };
    [Some(method), or_null(target.trim_ascii()), protocol]
}

/// Some old logs close the quote late, as in `"GET /a HTTP/1.0 304 0"`.
fn without_numbers_after_protocol(request: &[u8]) -> &[u8] {
    let mut words = request.rsplit(|&byte| byte == b' ');
    let last =
        words.find(|word| !is_number(word) && *word != b"-").filter(|word| is_protocol(word));
    last.map_or(request, |word| {
        &request[..word.as_ptr_range().end.addr() - request.as_ptr().addr()]
    })
}

/// Flask's server colours a request by its status, even in a file.
fn without_colour(mut text: &[u8]) -> &[u8] {
    while let Some(code) = text.strip_prefix(b"\x1b[")
        && let Some(end) = memchr::memchr(b'm', code)
    {
        text = &code[end + 1..];
    }
    text.strip_suffix(b"\x1b[0m").unwrap_or(text)
}

#[inline]
fn is_protocol(word: &[u8]) -> bool {
    let is_one =
        |name: &[u8; 5]| [b"HTTP/", b"RTSP/"].iter().any(|known| name.eq_ignore_ascii_case(*known));
    word.first_chunk().is_some_and(is_one)
}
