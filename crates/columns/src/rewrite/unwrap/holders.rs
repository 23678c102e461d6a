//! Takes the URL out of each kind of holder.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use urlslice_core::Url;
use urlslice_parts::{Charset, pairs};

use super::redirectors::Holder;

/// Any text that the holder has, which need not be a URL.
pub(super) fn held(holder: &Holder, url: &Url<'_>) -> Option<Vec<u8>> {
    let value = |key: &str| {
        pairs(url.query()?)
            .find(|(own, value)| *own == key.as_bytes() && !value.is_empty())
            .map(|(_, value)| value)
    };
    let from_path = &url.text()[url.cuts().path_start..];
    match holder {
        Holder::Param(keys) => {
            let is_url = |text: &Vec<u8>| {
                urlslice_core::split(text.trim_ascii())
                    .scheme()
                    .and(memchr::memmem::find(text, b"://"))
                    .is_some()
            };
            keys.iter().filter_map(|key| value(key)).map(decoded).find(is_url)
        }
        Holder::Amp => of_amp(from_path),
        Holder::ProofpointV1 => Some(without_entities(decoded(value("u")?))),
        Holder::Bing => of_base64(&decoded(value("u")?.strip_prefix(b"a1")?)),
        Holder::ProofpointV2 => {
            let usual = |&byte: &u8| match byte {
                b'-' => b'%',
                b'_' => b'/',
                other => other,
            };
            Some(without_entities(decoded(&Vec::from_iter(value("u")?.iter().map(usual)))))
        }
        Holder::ProofpointV3 => of_proofpoint_3(from_path.strip_prefix(b"/v3/__")?),
        Holder::Wayback => of_wayback(from_path.strip_prefix(b"/web/")?),
    }
}

/// A `+` stays, since in a URL it is seldom meant for a space.
fn decoded(value: &[u8]) -> Vec<u8> {
    Charset::Auto.decode(value, &mut Vec::new()).into()
}

/// The link was taken from a mail's HTML as it stood there. Decoding has given UTF-8.
fn without_entities(url: Vec<u8>) -> Vec<u8> {
    String::from_utf8_lossy(&url).replace("&amp;", "&").into()
}

/// The cache also serves AMP's own scripts, whose paths hold no host.
fn of_amp(path: &[u8]) -> Option<Vec<u8>> {
    let kinds = ["/amp/", "/c/", "/v/", "/i/", "/r/"];
    let rest = kinds.iter().find_map(|kind| path.strip_prefix(kind.as_bytes()))?;
    let (scheme, rest) =
        rest.strip_prefix(b"s/").map_or(("http://", rest), |rest| ("https://", rest));
    let url = urlslice_core::split(rest);
    url.host().filter(|_| url.cuts().host_start == 0).map(|_| [scheme.as_bytes(), rest].concat())
}

fn of_base64(mut text: &[u8]) -> Option<Vec<u8>> {
    while let [rest @ .., b'='] = text {
        text = rest;
    }
    URL_SAFE_NO_PAD.decode(text).ok()
}

/// `*` is the next hidden character. `**A` is the next two bytes, `**B` three, and so on through
/// the alphabet of base64.
fn of_proofpoint_3(text: &[u8]) -> Option<Vec<u8>> {
    let end = memchr::memmem::rfind(text, b"__;")?;
    let hidden = of_base64(text[end + "__;".len()..].split(|&byte| byte == b'!').next()?)?;
    let (mut hidden, mut rest, mut url) = (&hidden[..], &text[..end], Vec::new());
    while let Some(star) = memchr::memchr(b'*', rest) {
        url.extend_from_slice(&rest[..star]);
        let (length, after) = match &rest[star..] {
            [_, b'*', count, after @ ..] => {
                (2 + base64::alphabet::URL_SAFE.as_str().find(char::from(*count))?, after)
            }
            // A character's first byte starts with as many ones as it has bytes.
            _ => (hidden.first()?.leading_ones().max(1) as usize, &rest[star + 1..]),
        };
        url.extend_from_slice(hidden.split_off(..length)?);
        rest = after;
    }
    url.extend_from_slice(rest);
    Some(with_both_slashes(&url))
}

/// The timestamp may end in a mode, such as `id_`. With a `*` it asks for a list, not for a page.
fn of_wayback(text: &[u8]) -> Option<Vec<u8>> {
    let (timestamp, url) = text.split_at(memchr::memchr(b'/', text)? + 1);
    if !timestamp[0].is_ascii_digit() || timestamp.contains(&b'*') {
        return None;
    }
    let split = urlslice_core::split(url);
    Some(match (split.scheme(), split.host()) {
        (None, Some(_)) => [b"http://", &url[split.cuts().authority_start..]].concat(),
        _ => with_both_slashes(url),
    })
}

/// A URL inside a path often loses one.
fn with_both_slashes(url: &[u8]) -> Vec<u8> {
    let (split, mut url) = (urlslice_core::split(url), url.to_vec());
    if split.scheme().is_some() && split.host().is_none() && split.path().starts_with(b"/") {
        url.insert(split.cuts().path_start, b'/');
    }
    url
}
