//! Judges a guess of the format by its bare hosts: any word with a dot passes for one.

use std::net::Ipv4Addr;

use urlslice_core::Url;
use urlslice_parts::is_known_tld;

/// Names for private use and for examples, which the suffix list lacks.
const PRIVATE_TLDS: [&str; 10] = [
    "example",
    "test",
    "invalid",
    "localhost",
    "local",
    "localdomain",
    "internal",
    "lan",
    "home",
    "corp",
];

/// Hardly any real name starts with one of these.
const OLD_TLDS: [&str; 5] = ["com", "org", "net", "edu", "gov"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OddHost {
    NoName,
    /// As in `com.example.www`.
    Reversed,
}

impl OddHost {
    /// `None` if the URL has a scheme, no host, or a plausible one.
    pub fn of(url: &Url<'_>) -> Option<Self> {
        let host = url.host().filter(|_| url.scheme().is_none())?;
        let host = host.strip_suffix(b".").unwrap_or(host);
        let mut labels = host.split(|&byte| byte == b'.');
        let first = labels.next()?;
        let last = labels.next_back().unwrap_or(first);
        let is_among = |label: &[u8], names: &[&str]| {
            names.iter().any(|name| label.eq_ignore_ascii_case(name.as_bytes()))
        };
        let is_address = (host.starts_with(b"[") && host.ends_with(b"]") && !host.contains(&b' '))
            || str::from_utf8(host).is_ok_and(|host| host.parse::<Ipv4Addr>().is_ok());
        if is_address || is_among(last, &OLD_TLDS) {
            None
        } else if is_among(first, &OLD_TLDS) {
            Some(Self::Reversed)
        } else if !last.is_ascii() || is_among(last, &PRIVATE_TLDS) || is_known_tld(last) {
            None
        } else {
            Some(if is_known_tld(first) && host.contains(&b'.') {
                Self::Reversed
            } else {
                Self::NoName
            })
        }
    }
}
