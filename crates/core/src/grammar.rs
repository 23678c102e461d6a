//! The rules for scheme and authority, and for the edges of a line.
//!
//! The scalar path applies them to every URL. Kernels apply them, with a vector [`Search`], to the
//! URLs that their short cuts decline.

use std::ops::Range;

use crate::Reading;
use crate::cuts::Head;

const IN_SCHEME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        byte += 1;
    }
    table
};

/// Finds a byte in a slice.
pub(crate) trait Search: Copy {
    fn first(self, byte: u8, bytes: &[u8]) -> Option<usize>;
    fn last(self, byte: u8, bytes: &[u8]) -> Option<usize>;
}

/// Splits what precedes `path_end`, the URL's first `?` or `#`.
#[inline(always)]
pub(crate) fn head(search: impl Search, url: &[u8], path_end: usize, reading: Reading) -> Head {
    let (url, is_whole) = (&url[..path_end], path_end == url.len());
    let scheme_end = scheme_end(url);
    let after_scheme = if scheme_end > 0 { scheme_end + 1 } else { 0 };
    let no_authority = Head {
        scheme_end,
        authority_start: after_scheme,
        host_start: after_scheme,
        host_end: after_scheme,
        path_start: after_scheme,
    };

    if url[after_scheme..].starts_with(b"//") && (scheme_end > 0 || reading != Reading::Target) {
        return Head { scheme_end, ..authority(search, url, after_scheme + 2) };
    }
    if reading == Reading::Reference {
        return no_authority;
    }
    let bare = authority(search, url, 0);
    let is_authority = match reading {
        Reading::Target => is_whole && is_host_and_port(url, bare),
        _ => is_bare_host(search, url, bare),
    };
    if is_authority { bare } else { no_authority }
}

#[inline(always)]
fn scheme_end(url: &[u8]) -> usize {
    if !url.first().is_some_and(u8::is_ascii_alphabetic) {
        return 0;
    }
    match url.iter().position(|&byte| !IN_SCHEME[usize::from(byte)]) {
        Some(end) if url[end] == b':' => end,
        _ => 0,
    }
}

#[inline(always)]
fn authority(search: impl Search, url: &[u8], start: usize) -> Head {
    let end = search.first(b'/', &url[start..]).map_or(url.len(), |slash| start + slash);
    let host_start = search.last(b'@', &url[start..end]).map_or(start, |at| start + at + 1);
    let host_and_port = &url[host_start..end];
    // Colons between brackets belong to an IPv6 address.
    let bracketed = match host_and_port {
        [b'[', ..] => search.first(b']', host_and_port).unwrap_or(host_and_port.len()),
        _ => 0,
    };
    let colon = search.first(b':', &host_and_port[bracketed..]);
    let host_end = colon.map_or(end, |colon| host_start + bracketed + colon);
    Head { scheme_end: 0, authority_start: start, host_start, host_end, path_start: end }
}

/// `example.com:8080` and `kim@example.com`, but not `tel:911` or `mailto:kim@example.com`.
#[inline(always)]
fn is_bare_host(search: impl Search, url: &[u8], bare: Head) -> bool {
    let host = &url[bare.host_start..bare.host_end];
    let looks_like_host = match host {
        [] | [b'.', ..] => false,
        [b'[', ..] => true,
        _ => host.eq_ignore_ascii_case(b"localhost") || search.first(b'.', host).is_some(),
    };
    looks_like_host
        && (bare.host_end == bare.path_start || has_numeric_port(url, bare))
        && search.first(b':', &url[..bare.host_start]).is_none()
}

/// The target of a `CONNECT` request.
#[inline(always)]
fn is_host_and_port(url: &[u8], bare: Head) -> bool {
    bare.path_start == url.len()
        && bare.host_start == 0
        && bare.host_end > 0
        && has_numeric_port(url, bare)
}

#[inline(always)]
fn has_numeric_port(url: &[u8], head: Head) -> bool {
    match &url[head.host_end..head.path_start] {
        [_colon, port @ ..] => !port.is_empty() && port.iter().all(u8::is_ascii_digit),
        [] => false,
    }
}

/// The URL on a line: without one final CR, then without the spaces and tabs around it.
#[inline(always)]
pub(crate) fn trim_line(text: &[u8], line: Range<usize>) -> Range<usize> {
    let mut url = &text[line.clone()];
    if let [rest @ .., b'\r'] = url {
        url = rest;
    }
    while let [rest @ .., b' ' | b'\t'] = url {
        url = rest;
    }
    let end = line.start + url.len();
    while let [b' ' | b'\t', rest @ ..] = url {
        url = rest;
    }
    end - url.len()..end
}
