//! What a single word looks like. These are guesses.

use crate::format::heuristics::is_absolute;

/// Schemes without `//`, which crawlers log among their URLs.
const OPAQUE_SCHEMES: [&str; 7] =
    ["dns:", "whois:", "mailto:", "tel:", "javascript:", "data:", "urn:"];

const MEDIA_TYPES: [&str; 8] =
    ["text/", "image/", "application/", "audio/", "video/", "font/", "warc/", "multipart/"];

/// A SHA-1 in base 32, as web archives write it.
const DIGEST_BYTES: usize = 32;

const METHODS: [&str; 9] =
    ["GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH"];

pub(super) fn is_url(word: &[u8]) -> bool {
    is_absolute(word) || OPAQUE_SCHEMES.iter().any(|scheme| word.starts_with(scheme.as_bytes()))
}

pub(super) fn is_url_or_path(word: &[u8]) -> bool {
    word.starts_with(b"/") || is_url(word)
}

pub(super) fn is_method(word: &[u8]) -> bool {
    METHODS.iter().any(|method| word == method.as_bytes())
}

/// Whether a word after a URL is plainly a column, and not more of that URL.
pub(super) fn follows_url(word: &[u8]) -> bool {
    let is_number_or_time = word.first().is_some_and(u8::is_ascii_digit)
        && word.iter().all(|byte| byte.is_ascii_digit() || b".-:+TZ".contains(byte));
    let is_digest = word.len() == DIGEST_BYTES
        && word.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7'));
    is_number_or_time
        || is_digest
        || starts_remark(word)
        || MEDIA_TYPES.iter().any(|start| word.starts_with(start.as_bytes()))
}

/// Whether a word starts what a tool adds to some of its URLs, such as a title or a redirect.
pub(super) fn starts_remark(word: &[u8]) -> bool {
    word.starts_with(b"[") || matches!(word, b"->" | b"=>") || is_absolute(word)
}

/// Web archives write `unk` for an unknown type.
pub(super) fn is_nothing(word: &[u8]) -> bool {
    matches!(word, b"-" | b"unk")
}

/// `awk` leaves a log's quotes around the field that it picks.
pub(super) fn unquoted(word: &[u8]) -> &[u8] {
    match word {
        [b'"', inside @ .., b'"'] if !inside.is_empty() && !inside.contains(&b'"') => inside,
        _ => word,
    }
}
