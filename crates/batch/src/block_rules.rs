//! What one line of a block list means. The formats `hosts` and `adblock` share this with the
//! lists of sites in `urlslice-columns`, so that both find the same names.

use std::net::IpAddr;

/// Names that systems give to the machine and its network, beside those that start with `ip6-`.
const OWN_NAMES: [&str; 10] = [
    "localhost",
    "localhost.localdomain",
    "localhost4",
    "localhost4.localdomain4",
    "localhost6",
    "localhost6.localdomain6",
    "local",
    "loopback",
    "broadcasthost",
    "0.0.0.0",
];

/// How the line starts in which a filter list names its syntax.
const ADBLOCK_HEADERS: [&str; 3] = ["[adblock", "[adguard", "[ublock"];

/// What parts the sites from the rest, in a rule that changes pages.
const COSMETIC_MARKS: [&str; 7] = ["##", "#@#", "#?#", "#$#", "#%#", "#@?#", "#@$#"];

/// A line of a hosts file: an address, its names, and perhaps a comment.
#[derive(Clone, Copy, Debug)]
pub struct HostsLine<'a> {
    /// As written.
    pub address: &'a [u8],
    names: &'a [u8],
}

impl<'a> HostsLine<'a> {
    /// `None` unless there is an address, and every word after it is a name.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let line = line[..memchr::memchr(b'#', line).unwrap_or(line.len())].trim_ascii();
        let (address, names) = line.split_at(line.iter().position(u8::is_ascii_whitespace)?);
        let line = Self { address, names };
        // Some lists save bytes with `0` for `0.0.0.0`.
        let has_address = matches!(address, b"0.0.0.0" | b"0") || line.ip().is_some();
        let is_name_or_address =
            |word: &[u8]| is_name(word) && !word.iter().all(u8::is_ascii_digit);
        (has_address && line.words().all(is_name_or_address)).then_some(line)
    }

    /// The names, without `localhost` and its like.
    pub fn names(self) -> impl Iterator<Item = &'a [u8]> {
        self.words().filter(|name| !is_own_name(name))
    }

    /// The address, without its zone.
    pub(crate) fn ip(self) -> Option<IpAddr> {
        str::from_utf8(self.address).ok()?.split('%').next()?.parse().ok()
    }

    fn words(self) -> impl Iterator<Item = &'a [u8]> {
        self.names.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(without_star)
    }
}

/// The name in `||name^`, which is the Adblock rule that blocks all of a site. Of its options, only
/// `$all` and `$important` leave that so.
pub fn adblock_site(line: &[u8]) -> Option<&[u8]> {
    let rule = line.trim_ascii().strip_prefix(b"||")?;
    let mut halves = rule.splitn(2, |&byte| byte == b'$');
    let rule = halves.next()?;
    let mut options = halves.flat_map(|options| options.split(|&byte| byte == b','));
    if !options.all(|option| matches!(option, b"all" | b"important")) {
        return None;
    }
    let name = rule.strip_suffix(b"^").or_else(|| rule.strip_suffix(b"^|"))?;
    Some(without_star(name)).filter(|name| is_name(name))
}

/// Whether a line has marks that only Adblock's rules have, whatever it blocks.
pub fn is_adblock_rule(line: &[u8]) -> bool {
    let has = |mark: &str| memchr::memmem::find(line, mark.as_bytes()).is_some();
    match line {
        // With more bars and none of those marks, it is a table's row.
        [b'|', b'|', pattern @ ..] => has("^") || has("$") || !pattern.contains(&b'|'),
        [b'@', b'@', ..] => true,
        // A URL's fragment may hold such a mark, and so may a comment's ornament.
        _ => COSMETIC_MARKS.iter().any(|mark| {
            memchr::memmem::find(line, mark.as_bytes()).is_some_and(|start| {
                !line[..start].iter().any(|byte| b"/ \t".contains(byte))
                    && !matches!(line[start + mark.len()..], [] | [b' ' | b'#', ..])
            })
        }),
    }
}

/// Whether this is a line such as `[Adblock Plus 2.0]`.
pub fn is_adblock_header(line: &[u8]) -> bool {
    ADBLOCK_HEADERS.iter().any(|header| starts_in_any_case(line.trim_ascii(), header))
}

/// Whether a word is plainly a domain. Among Adblock's rules, `-ad.` or `.ads.js` is a piece of a URL.
pub fn is_domain(word: &[u8]) -> bool {
    let mut labels = word.rsplit(|&byte| byte == b'.');
    let is_word = |label: &[u8]| !matches!(label, [] | [b'-' | b'_', ..] | [.., b'-' | b'_']);
    is_name(word) && word.contains(&b'.') && labels.all(is_word)
}

fn is_name(word: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    word.iter().any(is_letter) && word.iter().all(|byte| is_letter(byte) || b"-_.".contains(byte))
}

fn is_own_name(name: &[u8]) -> bool {
    let name = name.strip_suffix(b".").unwrap_or(name);
    OWN_NAMES.iter().any(|own| name.eq_ignore_ascii_case(own.as_bytes()))
        || (starts_in_any_case(name, "ip6-") && !name.contains(&b'.'))
}

fn without_star(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"*.").unwrap_or(name)
}

fn starts_in_any_case(text: &[u8], start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
}
