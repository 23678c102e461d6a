//! From a host as written to the name or address that it means.

use std::net::{Ipv4Addr, Ipv6Addr};

use idna::AsciiDenyList;
use urlslice_core::{ByteSet, Kernel};

use crate::percent::{Plus, unescape};
use crate::syntax::NOT_UNRESERVED;

/// How many of a name's bytes a mask covers.
const MASK_BITS: usize = u64::BITS as usize;

/// IDNA is not tried on a longer name. One in DNS has at most 253 characters.
const MAX_IDNA_BYTES: usize = 4096;

/// The bytes that rule out the fast path, where a host is already its own hostname.
pub(crate) const UNUSUAL_IN_NAME: ByteSet =
    ByteSet::of(b"abcdefghijklmnopqrstuvwxyz0123456789-_.").complement();

pub(crate) static DOTS_AND_UNUSUAL: [ByteSet; 2] = [ByteSet::of(b"."), UNUSUAL_IN_NAME];

/// The `hostname` field for a host: decoded, in lower-case ASCII, without brackets or a trailing
/// dot. `None` if nothing is left, or if a browser would refuse it.
///
/// ```
/// assert_eq!(urlslice_parts::hostname("Bücher.Example.".as_bytes()).unwrap(), "xn--bcher-kva.example");
/// assert_eq!(urlslice_parts::hostname(b"a b.example"), None);
/// ```
pub fn hostname(host: &[u8]) -> Option<String> {
    let mut buffer = Vec::new();
    let hostname = Hostname::new(host, Kernel::best(), &mut buffer)?;
    String::from_utf8(hostname.text.to_vec()).ok()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HostType {
    Name,
    Ipv4,
    Ipv6,
}

impl HostType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Ipv4 => "ipv4",
            Self::Ipv6 => "ipv6",
        }
    }
}

/// A hostname, which is never empty.
#[derive(Clone, Copy)]
pub(crate) struct Hostname<'a> {
    pub text: &'a [u8],
    /// A bit for each dot among the first 64 bytes.
    dots: u64,
    is_ipv6: bool,
}

impl<'a> Hostname<'a> {
    #[inline(always)]
    pub fn new(host: &'a [u8], kernel: Kernel, buffer: &'a mut Vec<u8>) -> Option<Self> {
        Self::with_masks(host, kernel.masks(&DOTS_AND_UNUSUAL, host), kernel, buffer)
    }

    /// For a caller that has the host's masks of [`DOTS_AND_UNUSUAL`].
    #[inline(always)]
    pub fn with_masks(
        host: &'a [u8],
        masks: [u64; 2],
        kernel: Kernel,
        buffer: &'a mut Vec<u8>,
    ) -> Option<Self> {
        if let Some(plain) = Self::plain(host, masks) {
            return Some(plain);
        } else if host.is_empty() {
            return None;
        }
        let is_ipv6 = host.starts_with(b"[");
        let text = if is_ipv6 { address(host, buffer) } else { name(host, buffer) }?;
        let [dots, _] = kernel.masks(&DOTS_AND_UNUSUAL, text);
        Some(Self { text, dots, is_ipv6 })
    }

    /// The usual host, which is short and has no [unusual](UNUSUAL_IN_NAME) byte and no dot at its end.
    /// The masks are of its own bytes only.
    #[inline(always)]
    pub fn plain(host: &'a [u8], [dots, unusual]: [u64; 2]) -> Option<Self> {
        let is_plain =
            (1..MASK_BITS).contains(&host.len()) && unusual | dots >> (host.len() - 1) == 0;
        is_plain.then_some(Self { text: host, dots, is_ipv6: false })
    }

    #[inline(always)]
    pub fn host_type(self) -> HostType {
        match self.text.last() {
            _ if self.is_ipv6 => HostType::Ipv6,
            Some(b'0'..=b'9') if parses::<Ipv4Addr>(self.text) => HostType::Ipv4,
            _ => HostType::Name,
        }
    }

    /// Where the label that ends at `end` starts.
    #[inline(always)]
    pub fn label_start(self, end: usize) -> usize {
        if end < MASK_BITS {
            // Just after the last dot before `end`, or 0.
            MASK_BITS - (self.dots & ((1 << end) - 1)).leading_zeros() as usize
        } else {
            memchr::memrchr(b'.', &self.text[..end]).map_or(0, |dot| dot + 1)
        }
    }

    /// The last label, unless this is an address, has an empty label or ends in a number.
    #[inline(always)]
    pub fn tld(self) -> Option<&'a [u8]> {
        let tld = &self.text[self.label_start(self.text.len())..];
        let is_number_or_empty = match tld {
            [b'a'..=b'z', ..] => false,
            [b'0', b'x', digits @ ..] => digits.iter().all(u8::is_ascii_hexdigit),
            _ => tld.iter().all(u8::is_ascii_digit),
        };
        (self.is_made_of_labels() && !is_number_or_empty).then_some(tld)
    }

    /// Whether this is no IPv6 address, and no label before the last is empty.
    #[inline(always)]
    pub fn is_made_of_labels(self) -> bool {
        // A dot that follows a dot, or comes first.
        let has_empty_label = self.dots & (self.dots << 1 | 1) != 0
            || (self.text.len() > MASK_BITS && memchr::memmem::find(self.text, b"..").is_some());
        !self.is_ipv6 && !has_empty_label
    }

    /// Appends the name with every `xn--` label in Unicode, or as it is if one does not decode.
    #[inline(always)]
    pub fn write_unicode(self, out: &mut Vec<u8>) {
        if !self.is_ipv6
            && self.text.len() <= MAX_IDNA_BYTES
            && memchr::memmem::find(self.text, b"xn--").is_some()
            && let (unicode, Ok(())) = idna::domain_to_unicode(&String::from_utf8_lossy(self.text))
        {
            return out.extend_from_slice(unicode.as_bytes());
        }
        out.extend_from_slice(self.text);
    }
}

/// Appends the labels of a name from last to first.
pub(crate) fn write_reversed(name: &[u8], separator: u8, out: &mut Vec<u8>) {
    for label in name.rsplit(|&byte| byte == b'.') {
        out.extend_from_slice(label);
        out.push(separator);
    }
    out.pop();
}

pub(crate) fn parses<T: std::str::FromStr>(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|text| text.parse::<T>().is_ok())
}

/// UTS 46 as browsers apply it.
pub(crate) fn to_ascii(name: &[u8]) -> Option<Vec<u8>> {
    if name.len() > MAX_IDNA_BYTES {
        return None;
    }
    Some(idna::domain_to_ascii_cow(name, AsciiDenyList::URL).ok()?.into_owned().into_bytes())
}

#[cold]
fn name<'a>(host: &[u8], buffer: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    buffer.clear();
    unescape(host, Plus::Literal, false, buffer);
    let is_forbidden = |byte: &u8| byte.is_ascii_control() || b" #%/:<>?@[\\]^|".contains(byte);
    if !buffer.is_ascii() {
        *buffer = to_ascii(buffer)?;
    } else if buffer.iter().any(is_forbidden) {
        return None;
    }
    buffer.make_ascii_lowercase();
    Some(buffer.strip_suffix(b".").unwrap_or(buffer)).filter(|name| !name.is_empty())
}

/// An IPv6 address, perhaps with a zone after a `%`.
#[cold]
fn address<'a>(host: &[u8], buffer: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    buffer.clear();
    unescape(host.strip_prefix(b"[")?.strip_suffix(b"]")?, Plus::Literal, false, buffer);
    buffer.make_ascii_lowercase();
    let mut pieces = buffer.splitn(2, |&byte| byte == b'%');
    let is_address = parses::<Ipv6Addr>(pieces.next()?);
    let is_zone = |zone: &[u8]| !zone.iter().any(|&byte| NOT_UNRESERVED.contains(byte));
    (is_address && pieces.all(is_zone)).then_some(buffer)
}
