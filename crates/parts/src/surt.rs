//! The sort key of web archive indexes, in the variant that pywb's indexes use.

use std::io::Write;
use std::net::Ipv4Addr;
use std::ops::Range;

use urlslice_core::Url;

use crate::host::{to_ascii, write_reversed};
use crate::percent::{ESCAPE_LEN, leading_escape, push_escape};
use crate::scheme::port_number;

/// The length of the identifier in `jsessionid=`, `phpsessid=` and `sid=`.
const SESSION_ID_LEN: usize = 32;
/// The length of an identifier of ASP or ASP.NET.
const ASP_ID_LEN: usize = 24;
/// One with its letter and brackets: `s(...)`.
const ASP_TAGGED_LEN: usize = ASP_ID_LEN + "s()".len();
/// The letters between `aspsessionid` and its `=`.
const ASP_KEY_LEN: usize = 8;

/// Buffers that are kept between URLs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surt {
    decoded: Vec<u8>,
    clean: Vec<u8>,
    /// Where each of the query's pairs lies in `clean`.
    pairs: Vec<Range<usize>>,
}

impl Surt {
    /// Appends the key. A relative reference, or a URL with a bad port, has none.
    pub fn write(&mut self, url: &Url<'_>, out: &mut Vec<u8>) -> Option<()> {
        let path_start = if let Some(host) = url.host().filter(|host| !host.is_empty()) {
            self.host(host, out);
            write_port(url, out)?;
            out.push(b')');
            let path_start = out.len();
            self.canonical(url.path());
            write_tidy_path(&self.clean, out);
            path_start
        } else {
            out.extend(url.scheme()?.iter().map(u8::to_ascii_lowercase));
            out.push(b':');
            self.canonical(url.path());
            out.extend_from_slice(&self.clean);
            out.len() - self.clean.len()
        };
        strip_path_session(out, path_start);
        if out.len() > path_start + 1 && out.ends_with(b"/") {
            out.pop();
        }
        self.query(url.query().unwrap_or_default(), out);
        Some(())
    }

    /// Fills `decoded` by decoding until nothing changes, in one pass.
    fn decode_fully(&mut self, text: &[u8]) {
        self.decoded.clear();
        for &byte in text.iter().filter(|byte| !matches!(byte, b'\t' | b'\r' | b'\n')) {
            self.decoded.push(byte);
            while let Some(byte) =
                self.decoded.last_chunk::<ESCAPE_LEN>().and_then(|end| leading_escape(end))
            {
                self.decoded.truncate(self.decoded.len() - ESCAPE_LEN);
                self.decoded.push(byte);
            }
        }
    }

    /// Fills `clean` with `decoded`, escaped as little as possible and in lower case.
    fn escape_once(&mut self) {
        self.clean.clear();
        for &byte in &self.decoded {
            if byte.is_ascii_graphic() && !matches!(byte, b'#' | b'%') {
                self.clean.push(byte);
            } else {
                push_escape(byte, &mut self.clean);
            }
        }
        self.clean.make_ascii_lowercase();
    }

    fn canonical(&mut self, text: &[u8]) {
        self.decode_fully(text);
        self.escape_once();
    }

    fn host(&mut self, host: &[u8], out: &mut Vec<u8>) {
        self.decode_fully(
            host.strip_prefix(b"[").and_then(|rest| rest.strip_suffix(b"]")).unwrap_or(host),
        );
        if !self.decoded.is_ascii()
            && let Some(ascii) = to_ascii(&self.decoded)
        {
            self.decoded = ascii;
        }
        // Drop each dot that comes first or follows another.
        let mut previous = b'.';
        self.decoded.retain(|&byte| std::mem::replace(&mut previous, byte) != b'.' || byte != b'.');
        self.decoded.pop_if(|last| *last == b'.');
        if let Some(address) = loose_ipv4(&self.decoded) {
            self.decoded = address.to_string().into_bytes();
        }
        self.escape_once();
        write_reversed(without_www(&self.clean), b',', out);
    }

    fn query(&mut self, query: &[u8], out: &mut Vec<u8>) {
        self.canonical(query);
        strip_query_sessions(&mut self.clean);
        if self.clean.is_empty() {
            return;
        }
        self.pairs.clear();
        let mut start = 0;
        for end in memchr::memchr_iter(b'&', &self.clean).chain([self.clean.len()]) {
            self.pairs.push(start..end);
            start = end + 1;
        }
        let key_and_value = |range: &Range<usize>| {
            let pair = &self.clean[range.clone()];
            pair.split_at(memchr::memchr(b'=', pair).unwrap_or(pair.len()))
        };
        // Sorting by the pair's text would put `a-b=1` before `a=1`.
        self.pairs.sort_unstable_by_key(key_and_value);
        for (index, range) in self.pairs.iter().enumerate() {
            out.push(if index == 0 { b'?' } else { b'&' });
            out.extend_from_slice(&self.clean[range.clone()]);
        }
    }
}

fn write_port(url: &Url<'_>, out: &mut Vec<u8>) -> Option<()> {
    let Some(port) = url.port().filter(|port| !port.is_empty()) else { return Some(()) };
    let is = |name: &str| url.scheme().unwrap_or(b"http").eq_ignore_ascii_case(name.as_bytes());
    match port_number(port)? {
        0 => Some(()),
        80 if is("http") => Some(()),
        443 if is("https") => Some(()),
        port => write!(out, ":{port}").ok(),
    }
}

/// `www.` and `www2.` name the same site as what follows them.
fn without_www(host: &[u8]) -> &[u8] {
    let Some(rest) = host.strip_prefix(b"www") else { return host };
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    rest[digits..].strip_prefix(b".").unwrap_or(host)
}

/// One to four decimal or octal numbers, of which the last fills the remaining bytes.
fn loose_ipv4(host: &[u8]) -> Option<Ipv4Addr> {
    if !host.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.')) {
        return None;
    }
    let host = str::from_utf8(host).ok()?;
    let number = |text: &str| u32::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 });
    let Some((leading, last)) = host.rsplit_once('.') else {
        return host.parse::<u32>().ok().map(Ipv4Addr::from);
    };
    let (mut address, mut free_bits) = (0, 32_u32);
    for text in leading.split('.') {
        free_bits = free_bits.checked_sub(8).filter(|&bits| bits > 0)?;
        address |= u32::from(u8::try_from(number(text).ok()?).ok()?) << free_bits;
    }
    number(last).ok().filter(|last| last >> free_bits == 0).map(|last| (address | last).into())
}

/// Drops dot segments and empty ones. A `..` with nothing to remove stays, as a segment.
fn write_tidy_path(path: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    for segment in path.split(|&byte| byte == b'/').skip(1) {
        match segment {
            b"." => {}
            b".." if out.len() > start => {
                out.truncate(start + memchr::memrchr(b'/', &out[start..]).unwrap_or(0));
            }
            _ => {
                out.push(b'/');
                out.extend_from_slice(segment);
            }
        }
    }
    let mut kept = start;
    for at in start..out.len() {
        if out[at] != b'/' || !out[start..kept].ends_with(b"/") {
            out[kept] = out[at];
            kept += 1;
        }
    }
    out.truncate(kept);
    if kept == start {
        out.push(b'/');
    }
}

/// Removes ASP.NET's session segment, `/(s(...))/` or `/(...)/`, from the path to an `.aspx` page.
fn strip_path_session(out: &mut Vec<u8>, path_start: usize) {
    let is_token = |token: &[u8]| match token {
        [b'(', id @ .., b')'] => id.len() == ASP_ID_LEN && id.iter().all(u8::is_ascii_alphanumeric),
        _ => false,
    };
    let is_session = |segment: &[u8]| match segment {
        [b'(', tokens @ .., b')'] if !tokens.is_empty() && tokens.len() % ASP_TAGGED_LEN == 0 => {
            tokens
                .chunks(ASP_TAGGED_LEN)
                .all(|token| token[0].is_ascii_alphabetic() && is_token(&token[1..]))
        }
        _ => is_token(segment),
    };
    let path = &out[path_start..];
    let Some(page) = path.contains(&b'(').then(|| memchr::memmem::rfind(path, b".aspx")).flatten()
    else {
        return;
    };
    let mut end = page;
    for (index, segment) in path[..page].rsplit(|&byte| byte == b'/').enumerate() {
        if index > 0 && is_session(segment) {
            out.drain(path_start + end - segment.len()..=path_start + end);
            return;
        }
        end = end.saturating_sub(segment.len() + 1);
    }
}

/// Removes the last session identifier of each known kind, with the `&` after it.
fn strip_query_sessions(query: &mut Vec<u8>) {
    /// Given the text from a name on and the name's length, says where the identifier ends.
    type Measure = fn(&[u8], usize) -> Option<usize>;
    /// The end of `range`, if all its bytes are of the class.
    fn end_if_all(text: &[u8], range: Range<usize>, class: fn(&u8) -> bool) -> Option<usize> {
        text.get(range.clone())?.iter().all(class).then_some(range.end)
    }
    let token: Measure =
        |text, name| end_if_all(text, name..name + SESSION_ID_LEN, u8::is_ascii_alphanumeric);
    let asp: Measure = |text, name| {
        let equals = end_if_all(text, name..name + ASP_KEY_LEN, u8::is_ascii_alphabetic)?;
        end_if_all(text, equals + 1..equals + 1 + ASP_ID_LEN, u8::is_ascii_alphabetic)
            .filter(|_| text[equals] == b'=')
    };
    let cold_fusion: Measure = |text, name| {
        let mut pairs = text.split(|&byte| byte == b'&');
        let (id, token) = (pairs.next()?, pairs.next()?);
        let is_complete = id.len() > name && !token.strip_prefix(b"cftoken=")?.is_empty();
        is_complete.then_some(id.len() + 1 + token.len())
    };

    let kinds = [
        ("jsessionid=", token),
        ("phpsessid=", token),
        ("sid=", token),
        ("aspsessionid", asp),
        ("cfid=", cold_fusion),
    ];
    for (name, measure) in kinds {
        // An identifier ends with its pair, so only the name's last mention there can start one.
        let mut pair_end = query.len();
        let found = query.rsplit(|&byte| byte == b'&').find_map(|pair| {
            let pair_start = pair_end - pair.len();
            pair_end = pair_start.saturating_sub(1);
            let start = pair_start
                + pair.windows(name.len()).rposition(|window| window == name.as_bytes())?;
            let end = start + measure(&query[start..], name.len())?;
            query.get(end).is_none_or(|&next| next == b'&').then(|| start..query.len().min(end + 1))
        });
        query.drain(found.unwrap_or_default());
    }
}
