//! A URL as its parts, and the texts that may be put in their place.

use urlslice_core::{ByteSet, Part, Tokenizer, Url};

use crate::percent::{leading_escape, push_escape};
use crate::scheme::port_number;
use crate::syntax::{NOT_IN_NAME, NOT_IN_PATH, NOT_IN_USERINFO};
use crate::{Error, hostname};

/// Validates or escapes `text`, so that it cannot spill out of `part`.
pub(super) fn fitted(part: Part, text: &str) -> Result<Vec<u8>, Error> {
    let bytes = text.as_bytes();
    let checked = |is_good: bool, what: &str| match is_good {
        true => Ok(bytes.to_vec()),
        false => Err(Error::BadEdit(format!("'{text}' is no {what}"))),
    };
    match part {
        Part::Scheme => {
            let url = format!("{text}://");
            checked(urlslice_core::split(&url).scheme() == Some(text), "scheme")
        }
        Part::Host => {
            let is_name = !bytes.iter().any(|&byte| byte.is_ascii() && NOT_IN_NAME.contains(byte));
            checked((is_name || text.starts_with('[')) && hostname(bytes).is_some(), "host")
        }
        Part::Port => checked(port_number(bytes).is_some(), "port from 0 to 65535"),
        Part::Userinfo => Ok(escaped(bytes, &NOT_IN_USERINFO, None)),
        Part::Path => Ok(escaped(bytes, &NOT_IN_PATH, Some(b'?'))),
        Part::Query | Part::Fragment => Ok(escaped(bytes, &NOT_IN_PATH, None)),
        _ => Err(uneditable()),
    }
}

pub(super) fn uneditable() -> Error {
    Error::BadEdit("the authority is edited as userinfo, host and port".into())
}

/// Percent-encodes the `excluded` bytes and `also`. Existing escapes are kept.
fn escaped(text: &[u8], excluded: &ByteSet, also: Option<u8>) -> Vec<u8> {
    let mut out = Vec::new();
    for (at, &byte) in text.iter().enumerate() {
        if (excluded.contains(byte) || Some(byte) == also) && leading_escape(&text[at..]).is_none()
        {
            push_escape(byte, &mut out);
        } else {
            out.push(byte);
        }
    }
    out
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Parts<'a> {
    scheme: Option<&'a [u8]>,
    /// The host is written without `//`.
    is_bare: bool,
    pub userinfo: Option<&'a [u8]>,
    host: Option<&'a [u8]>,
    port: Option<&'a [u8]>,
    path: &'a [u8],
    pub query: Option<&'a [u8]>,
    pub fragment: Option<&'a [u8]>,
}

impl<'a> Parts<'a> {
    pub fn of(url: &Url<'a>) -> Self {
        Self {
            scheme: url.scheme(),
            is_bare: url.host().is_some() && url.cuts().authority_start == 0,
            userinfo: url.userinfo(),
            host: url.host(),
            port: url.port(),
            path: url.path(),
            query: url.query(),
            fragment: url.fragment(),
        }
    }

    /// Sets or drops a part, where the URL has a place for it.
    pub fn replace(&mut self, part: Part, text: Option<&'a [u8]>) {
        let has_host = self.host.is_some();
        match part {
            Part::Host if text.is_none() => {
                (self.userinfo, self.host, self.port) = (None, None, None)
            }
            // `mailto:kim@example.org` and `../a` have no place for one.
            Part::Host if has_host || matches!(self.path, [] | [b'/', ..]) => self.host = text,
            // Without a host, `/a` would become `https:/a`, where a browser sees the host `a`.
            Part::Scheme
                if has_host || (text.is_none() && matches!(self.path, [] | [b'/', ..])) =>
            {
                self.scheme = text;
            }
            Part::Userinfo if has_host => self.userinfo = text,
            // After a bracket that is not closed, a port would be part of the host.
            Part::Port
                if self
                    .host
                    .is_some_and(|host| !host.starts_with(b"[") || host.contains(&b']')) =>
            {
                self.port = text;
            }
            Part::Path => self.path = text.unwrap_or_default(),
            Part::Query => self.query = text,
            Part::Fragment => self.fragment = text,
            _ => {}
        }
    }

    /// Replaces `out` with a text that `tokenizer` splits into these parts.
    pub fn write(&self, tokenizer: Tokenizer, out: &mut Vec<u8>) {
        out.clear();
        let mut append = |before: &[u8], part: Option<&[u8]>, after: &[u8]| {
            if let Some(part) = part {
                [before, part, after].iter().for_each(|piece| out.extend_from_slice(piece));
            }
            out.len()
        };
        let is_bare = self.is_bare && self.scheme.is_none();
        append(b"", self.scheme, b":");
        append(b"//", self.host.filter(|_| !is_bare).map(|_| &[][..]), b"");
        append(b"", self.userinfo, b"@");
        append(b"", self.host, b"");
        let path_start = append(b":", self.port, b"");
        let lacks_slash = self.host.is_some() && !matches!(self.path, [] | [b'/', ..]);
        append(if lacks_slash { b"/" } else { b"" }, Some(self.path), b"");
        append(b"?", self.query, b"");
        append(b"#", self.fragment, b"");

        // Without `//`, a host may be taken for a path, and a path for a host or a scheme.
        if (is_bare || self.host.is_none())
            && tokenizer.split(&out[..]).cuts().path_start != path_start
        {
            let (at, shield): (_, &[u8]) = match self.host {
                Some(_) => (0, b"//"),
                None if self.path.starts_with(b"/") => (path_start, b"/."),
                None => (path_start, b"./"),
            };
            out.splice(at..at, shield.iter().copied());
        }
    }
}
