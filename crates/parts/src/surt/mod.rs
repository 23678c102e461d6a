//! The sort key of web archive indexes, in the variant that pywb's indexes use.

mod escapes;
mod pairs;
mod sessions;
mod tail;

use std::io::Write;
use std::net::Ipv4Addr;

use escapes::{decode_fully, write_clean, write_escaped};
pub(crate) use pairs::append;
use sessions::strip_path_session;
pub(crate) use sessions::{may_have_session, strip_query_sessions};
use tail::{CHUNK, TailScan};
use urlslice_core::{Kernel, Url};

use crate::host::{DOTS_AND_UNUSUAL, to_ascii, write_reversed};
use crate::scheme::port_number;

/// Buffers that are kept between URLs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surt {
    decoded: Vec<u8>,
    clean: Vec<u8>,
    ampersands: Vec<usize>,
    pairs: Vec<pairs::SurtPair>,
}

impl Surt {
    /// Appends the key. A relative reference, or a URL with a bad port, has none.
    pub fn write(&mut self, url: &Url<'_>, kernel: Kernel, out: &mut Vec<u8>) -> Option<()> {
        let host = url.host().filter(|host| !host.is_empty());
        if let Some(host) = host {
            self.write_authority(url, host, kernel, out)?;
        } else {
            out.extend(url.scheme()?.iter().map(u8::to_ascii_lowercase));
            out.push(b':');
        }
        self.tail(url, host.is_some(), kernel, out);
        Some(())
    }

    /// Appends all before the path, for a `host` that is not empty.
    pub fn write_authority(
        &mut self,
        url: &Url<'_>,
        host: &[u8],
        kernel: Kernel,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        self.host(host, kernel, out);
        write_port(url, out)?;
        out.push(b')');
        Some(())
    }

    /// Appends the path and the query.
    fn tail(&mut self, url: &Url<'_>, has_host: bool, kernel: Kernel, out: &mut Vec<u8>) {
        let Self { decoded, clean, ampersands, pairs } = self;
        clean.clear();
        write_clean(url.path(), kernel, decoded, clean);
        let path_length = clean.len();
        if let Some(query) = url.query() {
            write_clean(query, kernel, decoded, clean);
        }
        let mut query = path_length..clean.len();
        clean.extend_from_slice(&[0; CHUNK]);
        ampersands.clear();
        let text = &mut clean[..query.end.next_multiple_of(CHUNK)];
        let flags = kernel.scan(TailScan { text, path_length, ampersands });

        let (path, path_start) = (&clean[..path_length], out.len());
        if has_host && (flags.has_odd_segment || !path.starts_with(b"/")) {
            write_tidy_path(path, out);
        } else {
            pairs::append(clean, 0..path_length, out);
        }
        if flags.has_odd_segment || !has_host {
            strip_path_session(out, path_start);
        }
        if out.len() > path_start + 1 && out.ends_with(b"/") {
            out.pop();
        }

        if flags.may_have_session && may_have_session(&clean[query.clone()]) {
            clean.truncate(query.end);
            clean.drain(..query.start);
            strip_query_sessions(clean);
            query = 0..clean.len();
            ampersands.clear();
            ampersands.extend(memchr::memchr_iter(b'&', clean));
            clean.extend_from_slice(&[0; CHUNK]);
        }
        if !query.is_empty() {
            pairs::write_sorted(clean, query, ampersands, pairs, out);
        }
    }

    fn host(&mut self, host: &[u8], kernel: Kernel, out: &mut Vec<u8>) {
        // Fast path: most hosts are lower-case names with no empty label, and are only reversed.
        let [dots, unusual] = kernel.masks(&DOTS_AND_UNUSUAL, host);
        let has_empty_label = dots & (dots << 1 | 1) != 0;
        if host.len() < u64::BITS as usize
            && unusual == 0
            && !has_empty_label
            && host.last().is_some_and(u8::is_ascii_lowercase)
        {
            let name = without_www(host);
            return write_labels(name, dots >> (host.len() - name.len()), out);
        }

        let bare = host.strip_prefix(b"[").and_then(|rest| rest.strip_suffix(b"]")).unwrap_or(host);
        decode_fully(bare, &mut self.decoded);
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
        self.clean.clear();
        write_escaped(&self.decoded, &mut self.clean);
        self.clean.make_ascii_lowercase();
        write_reversed(without_www(&self.clean), b',', out);
    }
}

/// A faster [`write_reversed`], for a caller that already has a mask of the name's dots.
fn write_labels(mut name: &[u8], mut dots: u64, out: &mut Vec<u8>) {
    while let Some(dot) = dots.checked_ilog2() {
        out.extend_from_slice(&name[dot as usize + 1..]);
        out.push(b',');
        (name, dots) = (&name[..dot as usize], dots ^ 1 << dot);
    }
    out.extend_from_slice(name);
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
pub(crate) fn without_www(host: &[u8]) -> &[u8] {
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
