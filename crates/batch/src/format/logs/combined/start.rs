//! What precedes the request in an access log. Servers and wrappers put much there:
//!
//! ```text
//! web1 nginx: shop.example.com:443 203.0.113.9, 198.51.100.1 - Kim Lee [02/Jan/2026:03:04:05 +0000
//! wrapper     vhost                client                ident user     time
//! ```

use std::net::{IpAddr, SocketAddr};

use crate::format::logs::fields::or_null;
use crate::format::scanning::trim;

/// A field whose place is not certain is `None`.
#[derive(Default)]
pub(super) struct Start<'a> {
    pub vhost: Option<&'a [u8]>,
    pub client: Option<&'a [u8]>,
    pub ident: Option<&'a [u8]>,
    pub user: Option<&'a [u8]>,
    pub time: Option<&'a [u8]>,
}

impl<'a> Start<'a> {
    /// `text` ends with the time, without its closing bracket. `has_vhosts` says that other lines start
    /// with a virtual host's name, so an address in that place is no client.
    pub fn of(text: &'a [u8], has_vhosts: bool) -> Self {
        let Some(bracket) = memchr::memrchr(b'[', text) else { return Self::default() };
        let mut start = Self { time: Some(&text[bracket + 1..]), ..Self::default() };
        let names = trim(&text[..bracket]);
        let (before_user, user) = last_word(names);
        let (before_ident, ident) = last_word(before_user);
        // The ident is nearly always a dash, which shows where a user with spaces starts.
        let addresses = if ident == b"-" && !before_ident.is_empty() {
            start.user = or_null(user);
            before_ident
        } else if let Some(dash) = memchr::memmem::rfind(names, b" - ") {
            start.user = or_null(trim(&names[dash + 3..]));
            &names[..dash]
        } else if !is_ip(ident) && !is_ip(user) && is_address(last_word(before_ident).1) {
            (start.ident, start.user) = (or_null(ident), or_null(user));
            before_ident
        } else {
            start.client = names.split(|&byte| byte == b' ').find(|word| is_ip(word));
            return start;
        };
        start.read_addresses(addresses, has_vhosts);
        start
    }

    fn read_addresses(&mut self, text: &'a [u8], has_vhosts: bool) {
        let (mut before, _) = last_word(text);
        while before.ends_with(b",") {
            before = last_word(before).0;
        }
        let client = trim(&text[before.len()..]);
        self.client = or_null(client);
        if before.is_empty() {
            return;
        }
        let (wrapper, name) = last_word(before);
        let first = text.split(|&byte| byte == b' ').next().unwrap_or_default();
        if is_ip(first.strip_suffix(b",").unwrap_or(first)) && !(has_vhosts && first == before) {
            // The client comes first, and its proxy or a list of them has been added.
            let (others, _) = text.split_at(before.len());
            let list_end = memchr::memmem::rfind(others, b", ").map(|_| others);
            self.client = Some(list_end.unwrap_or(first));
        } else if is_address(name) && matches!(wrapper.last(), None | Some(b':' | b'|')) {
            self.vhost = or_null(name);
        }
    }
}

/// What precedes the last word, without blanks, and that word.
fn last_word(text: &[u8]) -> (&[u8], &[u8]) {
    let start = text.iter().rposition(|byte| matches!(byte, b' ' | b'\t')).map_or(0, |at| at + 1);
    (text[..start].trim_ascii_end(), &text[start..])
}

fn is_ip(word: &[u8]) -> bool {
    str::from_utf8(word).is_ok_and(|word| word.parse::<IpAddr>().is_ok())
}

/// A host's name or address, with or without a port.
fn is_address(word: &[u8]) -> bool {
    let mut halves = word.splitn(2, |&byte| byte == b':');
    let (name, port) = (halves.next().unwrap_or_default(), halves.next());
    let is_name = !name.is_empty()
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(byte))
        && port.is_none_or(|port| !port.is_empty() && port.iter().all(u8::is_ascii_digit));
    is_name
        || is_ip(word)
        || str::from_utf8(word).is_ok_and(|word| word.parse::<SocketAddr>().is_ok())
}
