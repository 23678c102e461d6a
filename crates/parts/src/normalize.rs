//! The normal form of a URL, by RFC 3986 sections 6.2.2 and 6.2.3.

use urlslice_core::{ByteSet, Kernel, Tokenizer, Url};

use crate::host::to_ascii;
use crate::path::{may_have_dot_segments, remove_dot_segments, shield_double_slash};
use crate::percent::{ESCAPE_LEN, Plus, leading_escape, push_escape, unescape};
use crate::resolve::kind;
use crate::scheme::{default_port, port_number};
use crate::syntax::{NOT_IN_LITERAL, NOT_IN_NAME, NOT_IN_PATH, NOT_IN_USERINFO, NOT_UNRESERVED};

static UPPER_CASE: ByteSet = ByteSet::of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ");

/// The normal form of a URL that `tokenizer` split. `out` is used only if something may change.
#[inline]
pub(crate) fn normalize<'a>(
    url: &Url<'a>,
    tokenizer: Tokenizer,
    kernel: Kernel,
    out: &'a mut Vec<u8>,
) -> &'a [u8] {
    let (cuts, text) = (url.cuts(), url.text());
    if (cuts.authority_start == cuts.host_start)
        & (cuts.host_end == cuts.path_start)
        & (cuts.path_start < cuts.path_end)
        && kernel.find(&NOT_IN_PATH, text).is_none()
        && kernel.find(&UPPER_CASE, &text[..cuts.path_start]).is_none()
        && !may_have_dot_segments(url.path())
    {
        return text;
    }
    out.clear();
    Normalizer { kernel, out }.url(url);

    // Decoding can change what a URL is taken for: `%61:b` is a path, but `a:b` has a scheme.
    let has_slashes = cuts.authority_start >= cuts.scheme_end + "//".len();
    if !has_slashes {
        let after = tokenizer.split(&out[..]);
        if kind(&after) != kind(url) {
            if cuts.path_start > 0 {
                return text;
            }
            out.splice(0..0, *b"./");
        }
    }
    out
}

/// Appends the normal form of scheme, host and port.
pub(crate) fn write_origin(url: &Url<'_>, kernel: Kernel, out: &mut Vec<u8>) {
    let mut normalizer = Normalizer { kernel, out };
    normalizer.opening(url);
    normalizer.host_and_port(url);
}

struct Normalizer<'a> {
    kernel: Kernel,
    out: &'a mut Vec<u8>,
}

impl Normalizer<'_> {
    fn url(&mut self, url: &Url<'_>) {
        self.opening(url);
        let is_http = matches!(&self.out[..], b"http://" | b"https://");
        if let Some(userinfo) = url.userinfo() {
            self.part(userinfo, &NOT_IN_USERINFO);
            self.out.push(b'@');
        }
        self.host_and_port(url);

        let path_start = self.out.len();
        self.part(if is_http && url.path().is_empty() { b"/" } else { url.path() }, &NOT_IN_PATH);
        if url.path().starts_with(b"/") {
            remove_dot_segments(self.out, path_start);
            // A request target that already starts with `//` needs no `/.` in front.
            if url.host().is_none() && !url.path().starts_with(b"//") {
                shield_double_slash(self.out, path_start);
            }
        }
        for (delimiter, part) in [(b'?', url.query()), (b'#', url.fragment())] {
            if let Some(part) = part {
                self.out.push(delimiter);
                self.part(part, &NOT_IN_PATH);
            }
        }
    }

    fn opening(&mut self, url: &Url<'_>) {
        let opening = &url.text()[..url.cuts().authority_start];
        self.out.extend(opening.iter().map(u8::to_ascii_lowercase));
    }

    fn host_and_port(&mut self, url: &Url<'_>) {
        self.host(url.host().unwrap_or_default());
        if let Some(port) = url.port() {
            self.port(port, default_port(url));
        }
    }

    fn host(&mut self, host: &[u8]) {
        let start = self.out.len();
        unescape(host, Plus::Literal, false, self.out);
        let decoded = &self.out[start..];
        let ascii = if decoded.is_ascii() { None } else { to_ascii(decoded) };
        self.out.truncate(start);
        let excluded = if host.starts_with(b"[") { &NOT_IN_LITERAL } else { &NOT_IN_NAME };
        self.part(ascii.as_deref().unwrap_or(host), excluded);

        // Every `%` now starts an escape, whose digits stay in upper case.
        let mut at = start;
        while let Some(byte) = self.out.get_mut(at) {
            byte.make_ascii_lowercase();
            at += if *byte == b'%' { ESCAPE_LEN } else { 1 };
        }
    }

    fn port(&mut self, port: &[u8], default: Option<u16>) {
        let colon = self.out.len();
        self.out.push(b':');
        self.part(port, &NOT_IN_USERINFO);
        if port.is_empty() || (default.is_some() && port_number(&self.out[colon + 1..]) == default)
        {
            self.out.truncate(colon);
        }
    }

    /// Decodes needless escapes, puts the others in upper case, and escapes `excluded` bytes.
    fn part(&mut self, mut text: &[u8], excluded: &ByteSet) {
        while let Some(at) = self.kernel.find(excluded, text) {
            self.out.extend_from_slice(&text[..at]);
            text = &text[at + push_normal(&text[at..], self.out)..];
        }
        self.out.extend_from_slice(text);
    }
}

/// Appends the normal form of the escape or the illegal byte that `text` starts with, and returns its length.
#[inline]
pub(crate) fn push_normal(text: &[u8], out: &mut Vec<u8>) -> usize {
    let (byte, length) = leading_escape(text).map_or((text[0], 1), |byte| (byte, ESCAPE_LEN));
    if NOT_UNRESERVED.contains(byte) {
        push_escape(byte, out)
    } else {
        out.push(byte)
    }
    length
}
