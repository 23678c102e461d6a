//! Resolves a link against a base, by RFC 3986 section 5.2.

use urlslice_core::Url;

use crate::path::{may_have_dot_segments, remove_dot_segments, shield_double_slash};

/// Appends the URL that `link` means on the page `base`, by RFC 3986 section 5.2 (strict).
///
/// Returns `false`, and appends nothing, if neither has a scheme. The link is taken as it was
/// split, so a request target such as `//favicon.ico` stays a path.
///
/// ```
/// use urlslice_core::{Reading, Tokenizer};
///
/// let links = Tokenizer::new().reading(Reading::Reference);
/// let (page, link) = (links.split(b"http://example.com/a/b"), links.split(b"../c.html#d"));
/// let mut url = Vec::new();
/// assert!(urlslice_parts::resolve(&page, &link, &mut url));
/// assert_eq!(url, b"http://example.com/c.html#d");
/// ```
#[must_use]
pub fn resolve(base: &Url<'_>, link: &Url<'_>, out: &mut Vec<u8>) -> bool {
    let Some(scheme) = link.scheme().or(base.scheme()) else { return false };
    let stands_alone = link.scheme().is_some() || link.authority().is_some();
    let authority = if stands_alone { link.authority() } else { base.authority() };
    out.extend_from_slice(scheme);
    out.push(b':');
    append(b"//", authority, out);

    let path_start = out.len();
    let mut query = link.query();
    if !stands_alone && link.path().is_empty() {
        out.extend_from_slice(base.path());
        query = query.or(base.query());
    } else {
        if !stands_alone && !link.path().starts_with(b"/") {
            out.extend_from_slice(directory_of(base));
        }
        out.extend_from_slice(link.path());
        if out[path_start..].starts_with(b".") || may_have_dot_segments(&out[path_start..]) {
            remove_dot_segments(out, path_start);
        }
    }
    if authority.is_none() {
        shield_double_slash(out, path_start);
    }
    append(b"?", query, out);
    append(b"#", link.fragment(), out);
    true
}

fn directory_of<'a>(base: &Url<'a>) -> &'a [u8] {
    match memchr::memrchr(b'/', base.path()) {
        Some(slash) => &base.path()[..=slash],
        None if base.authority().is_some() => b"/",
        None => b"",
    }
}

fn append(delimiter: &[u8], part: Option<&[u8]>, out: &mut Vec<u8>) {
    if let Some(part) = part {
        out.extend_from_slice(delimiter);
        out.extend_from_slice(part);
    }
}

/// Which form of reference a URL is.
pub(crate) fn kind(url: &Url<'_>) -> &'static str {
    match url.authority() {
        _ if url.scheme().is_some() => "absolute",
        Some(_) if url.cuts().authority_start == 0 => "bare-host",
        Some(_) => "network-path",
        None if url.path().starts_with(b"/") => "absolute-path",
        None => "relative-path",
    }
}
