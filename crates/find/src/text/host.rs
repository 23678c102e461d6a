//! Where the host of a URL in a text ends. Words may follow it without a blank.

use icu_properties::props::{ExtendedPictographic, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::{CodePointMapData, CodePointSetData};
use urlslice_core::{ByteSet, Kernel};
use urlslice_parts::is_known_tld;

use super::start::DEFANGED_DOTS;

const MAX_AUTHORITY_BYTES: usize = 512;

static NOT_PLAIN: ByteSet =
    ByteSet::of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-.").complement();

/// The length of the userinfo, host and port that `text` starts with.
#[inline]
pub(super) fn length(text: &[u8], kernel: Kernel) -> usize {
    let text = &text[..text.len().min(MAX_AUTHORITY_BYTES)];
    let mut at = kernel.find(&NOT_PLAIN, text).unwrap_or(text.len());
    if matches!(text.get(at), None | Some(b'/' | ..=b' ')) {
        return at;
    }
    let mut start = 0;
    if let Some(userinfo) = userinfo_length(text) {
        (start, at) = (userinfo, userinfo);
    }
    while let Some(step) = step(&text[start..at], &text[at..]) {
        at += step;
    }
    at
}

/// With its `@`. A password may hold any sign, but a user only those of a name.
fn userinfo_length(text: &[u8]) -> Option<usize> {
    let is_inside = |byte: &&u8| **byte > b' ' && !b"/?#<>\"".contains(byte);
    let authority = &text[..text.iter().take_while(is_inside).count()];
    let userinfo = &authority[..memchr::memrchr(b'@', authority)?];
    // A backslash may be in a password or in `CORP\kim`, but in `a.com\nkim@b.com` it starts an escape.
    if let Some(before) = memchr::memchr(b'\\', userinfo).map(|backslash| &userinfo[..backslash])
        && (is_whole(before) || (before.contains(&b'.') && !before.contains(&b':')))
    {
        return None;
    }
    let mut user = userinfo.iter().take_while(|&&byte| byte != b':');
    let is_in_user = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._~%+@${}\\".contains(byte);
    user.all(is_in_user).then_some(userinfo.len() + 1)
}

/// How many bytes of `rest` go on with the `host` so far, or `None` at its end.
fn step(host: &[u8], rest: &[u8]) -> Option<usize> {
    let starts_label = matches!(host, [] | [.., b'.' | b'-' | b':' | b'$']);
    let closed_by = |closer| {
        let inside =
            rest.iter().position(|&byte| byte == closer || byte <= b' ' || byte == b'/')?;
        (rest[inside] == closer).then_some(inside + 1)
    };
    match *rest.first()? {
        b'-' | b'.' | b':' | b'%' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => Some(1),
        b'_' => (!is_whole(host) || has_more_of_url(rest)).then_some(1),
        // A wildcard, and the placeholders of templates.
        b'*' => starts_label.then_some(1),
        b'$' => (!is_whole(host)).then_some(1),
        b'{' if !is_whole(host) => closed_by(b'}'),
        b'(' | b'[' | b'{' => {
            match DEFANGED_DOTS.iter().chain([&&b"[:]"[..]]).find(|dot| starts_with(rest, dot)) {
                Some(dot) => Some(dot.len()),
                // An IPv6 address, or another placeholder.
                None => {
                    closed_by(b']').filter(|_| rest[0] == b'[' && starts_label && !is_whole(host))
                }
            }
        }
        0x80.. => match first_character(rest) {
            Some(letter) => can_go_on(host, letter, rest).then_some(letter.len_utf8()),
            None => Some(1),
        },
        _ => None,
    }
}

/// Whether the character beyond ASCII that `rest` starts with belongs to the `host` that precedes it.
fn can_go_on(host: &[u8], letter: char, rest: &[u8]) -> bool {
    const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];
    let in_words = GeneralCategoryGroup::Letter
        .union(GeneralCategoryGroup::Mark)
        .union(GeneralCategoryGroup::Number);
    let is_in_names = in_words.contains(CodePointMapData::<GeneralCategory>::new().get(letter))
        || CodePointSetData::new::<ExtendedPictographic>().contains(letter)
        || JOINERS.contains(&letter);
    let is_in_label = match CodePointMapData::<Script>::new().get(letter) {
        Script::Latin | Script::Inherited => true,
        // Their words do not touch a URL, but their letters disguise hosts such as `bank.comа.evil.net`.
        Script::Cyrillic | Script::Greek => has_more_of_url(rest),
        _ => false,
    };
    is_in_names && (is_in_label || !is_whole(host))
}

/// Whether a host may end here: after a known TLD, an IPv4 address or a port. `www.shop` may not.
fn is_whole(host: &[u8]) -> bool {
    let is_number = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
    let Some(mark) = host.iter().rposition(|byte| b".:".contains(byte)) else {
        return host.eq_ignore_ascii_case(b"localhost");
    };
    let (before, last) = (&host[..mark], &host[mark + 1..]);
    if host[mark] == b':' {
        return is_number(last);
    }
    let is_address = host.split(|&byte| byte == b'.').filter(|label| is_number(label)).count() == 4;
    is_address || (!before.eq_ignore_ascii_case(b"www") && is_known_tld(last))
}

/// Whether another label, a port or a path follows the label that `text` is in, as in `my_site.example`.
fn has_more_of_url(text: &[u8]) -> bool {
    let is_in_label =
        |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte) || !byte.is_ascii();
    let (label, after) = text.split_at(text.iter().take_while(is_in_label).count());
    match after {
        [b'.', next, ..] => next.is_ascii_alphanumeric(),
        [b':', b'0'..=b'9', ..] | [b'/', ..] => !label.ends_with(b"_"),
        _ => false,
    }
}

fn starts_with(text: &[u8], start: &[u8]) -> bool {
    text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
}

pub(super) fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(char::MAX.len_utf8())].utf8_chunks().next()?.valid().chars().next()
}
