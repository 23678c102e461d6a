//! What one name, or one line of a block list, adds to a set of sites.

use std::borrow::Cow;

use urlslice_batch::block_rules::{
    HostsLine, adblock_site, is_adblock_header, is_adblock_rule, is_domain,
};
use urlslice_parts::{Field, Scheme};

use super::ranges::AddressRange;
use crate::plan::conditions::operand::{is_plain_name, operand};

pub(super) enum Site<'a> {
    /// As the field `hostname` has it.
    Name(Cow<'a, [u8]>),
    Addresses(AddressRange),
}

/// How the lines or cells of a list are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListSyntax {
    /// Any mix of names, ranges, URLs, hosts lines and Adblock rules.
    Mixed,
    /// As `Mixed`, but a word such as `-ad.` is a piece of a URL, and `##.ad` is no comment.
    Adblock,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineKind {
    /// Whole sites, or none if the line only names `localhost`.
    Sites,
    Comment,
    /// Less than a whole site, or nothing.
    Unusable,
}

/// Calls `add` with each site on a line that has no blanks around it.
#[inline]
pub(super) fn read_line<'a>(
    line: &'a [u8],
    dialect: ListSyntax,
    mut add: impl FnMut(Site<'a>),
) -> LineKind {
    if dialect == ListSyntax::Mixed && is_final_name(line) {
        add(Site::Name(line.into()));
        return LineKind::Sites;
    }
    read_unusual_line(line, dialect, &mut add)
}

fn read_unusual_line<'a>(
    line: &'a [u8],
    dialect: ListSyntax,
    add: &mut dyn FnMut(Site<'a>),
) -> LineKind {
    // Lists that were joined keep the byte order mark of each.
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    match line {
        [b'#', ..] if dialect == ListSyntax::Adblock && is_adblock_rule(line) => {
            return LineKind::Unusable;
        }
        [] | [b'#' | b'!' | b';', ..] | [b'/', b'/', b' ', ..] => return LineKind::Comment,
        [b'[', ..] if is_adblock_header(line) => return LineKind::Comment,
        _ => {}
    }
    if let Some(entry) = HostsLine::parse(line) {
        // A machine that is called `dev` does not stand for that top-level domain.
        let domains = entry.names().filter(|name| name.contains(&b'.'));
        let added = domains.filter_map(site).map(add).count();
        let is_used = added > 0 || entry.names().next().is_none();
        return if is_used { LineKind::Sites } else { LineKind::Unusable };
    }
    let may_be_site = |word: &&[u8]| {
        dialect == ListSyntax::Mixed
            || is_domain(word.strip_prefix(b"*.").unwrap_or(word))
            || AddressRange::parse(word).is_some()
    };
    let word = adblock_site(line).or_else(|| Some(without_comment(line)).filter(may_be_site));
    word.and_then(site).map(add).map_or(LineKind::Unusable, |()| LineKind::Sites)
}

/// Reads a name, an address, a range, or a URL that has no path.
pub(super) fn site(word: &[u8]) -> Option<Site<'_>> {
    if is_final_name(word) {
        return Some(Site::Name(word.into()));
    }
    if let Some(range) = AddressRange::parse(word) {
        return Some(Site::Addresses(range));
    }
    let host = if word.contains(&b'/') { host_of_whole_site(word)? } else { word };
    let host = host.strip_prefix(b"*.").or(host.strip_prefix(b".")).unwrap_or(host);
    let name = operand(&Field::Hostname, host).ok()?;
    match AddressRange::parse(&name) {
        Some(range) => Some(Site::Addresses(range)),
        // Browsers allow `,` or `*` in a name, but in a list they are cells or patterns.
        None => (is_plain_name(&name) || name.contains(&b':')).then_some(Site::Name(name)),
    }
}

/// Whether a word is a name that needs no more work, as nearly all in a list of names are.
#[inline]
fn is_final_name(word: &[u8]) -> bool {
    !matches!(word, [b'.', ..] | [.., b'0'..=b'9']) && is_plain_name(word)
}

fn host_of_whole_site(url: &[u8]) -> Option<&[u8]> {
    let url = urlslice_core::split(url);
    let default_port = || Some(Scheme::named(url.scheme()?)?.default_port?.to_string());
    let is_whole = matches!(url.path(), b"" | b"/")
        && url.userinfo().or(url.query()).or(url.fragment()).is_none()
        && url
            .port()
            .is_none_or(|port| default_port().is_some_and(|usual| usual.as_bytes() == port));
    url.host().filter(|_| is_whole)
}

/// A comment follows a blank, since `a.com##.ad` is a rule. After an address it need not.
fn without_comment(line: &[u8]) -> &[u8] {
    let Some(mark) = memchr::memchr2(b'#', b';', line) else { return line };
    let before = line[..mark].trim_ascii_end();
    if before.len() < mark || AddressRange::parse(before).is_some() { before } else { line }
}
