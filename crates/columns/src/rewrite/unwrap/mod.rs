//! Follows known redirectors to the URL that they hold, by its text alone.

mod holders;
mod redirectors;

use redirectors::REDIRECTORS;
use urlslice_batch::Block;
use urlslice_core::Url;

use super::step::{Changes, Rewrite, Rewriting, Tools};
use crate::data::Urls;

/// How many redirectors are followed, one inside another.
const MAX_DEPTH: usize = 8;

pub(super) fn prepare(settings: &Rewriting, _: &Tools<'_>) -> Option<Box<dyn Rewrite>> {
    settings.unwrap.then(|| Box::new(Unwrap) as _)
}

struct Unwrap;

impl Rewrite for Unwrap {
    fn apply(&self, urls: &Urls<'_>, _: &Block<'_>) -> Changes {
        let mut host = Vec::new();
        Changes::of_each(urls, |url, out| {
            let Some(first) = target(url, &mut host) else { return false };
            let next = |outer: &Vec<u8>| target(&urlslice_core::split(&outer[..]), &mut host);
            *out =
                std::iter::successors(Some(first), next).take(MAX_DEPTH).last().unwrap_or_default();
            true
        })
    }
}

/// `None` unless a redirector holds a URL with scheme and host.
fn target(url: &Url<'_>, host: &mut Vec<u8>) -> Option<Vec<u8>> {
    let is_web =
        |scheme: &[u8]| [&b"http"[..], b"https"].iter().any(|web| web.eq_ignore_ascii_case(scheme));
    // In `https://evil.example\@www.google.com/url`, a browser sees another host.
    if !url.scheme().is_none_or(is_web) || url.userinfo().is_some() {
        return None;
    }
    let written = url.host()?;
    host.clear();
    host.extend(written.strip_suffix(b".").unwrap_or(written).iter().map(u8::to_ascii_lowercase));
    let redirector =
        REDIRECTORS.iter().find(|row| row.has_path(url.path()) && row.has_host(host))?;
    if !host.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(byte)) {
        return None;
    }
    let held = holders::held(&redirector.holder, url)?;
    let split = urlslice_core::split(held.trim_ascii());
    split.scheme().and(split.host()).filter(|host| !host.is_empty())?;
    Some(without_blanks(split.text()))
}

/// Decoding may have brought blanks and control bytes, which would break a record.
fn without_blanks(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for byte in chunk.valid().bytes() {
            if byte == b' ' || byte.is_ascii_control() {
                urlslice_parts::encode(&[byte], &mut out);
            } else {
                out.push(byte);
            }
        }
        urlslice_parts::encode(chunk.invalid(), &mut out);
    }
    out
}
