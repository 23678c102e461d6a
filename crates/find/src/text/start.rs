//! Goes back from a mark to the start of its URL.

const MAX_SCHEME_BYTES: usize = 32;
const MAX_LABELS_BYTES: usize = 255;

/// These count as the scheme even at the end of a longer word, as in `herehttps://`.
const WEB_SCHEMES: [&[u8]; 3] = [b"http", b"https", b"ftp"];

/// Real schemes that end with one of [`WEB_SCHEMES`], and so are tried first.
const LONGER_SCHEMES: [&[u8]; 3] = [b"sftp", b"tftp", b"shttp"];

pub(super) const DEFANGED_DOTS: [&[u8]; 6] = [b"[.]", b"(.)", b"{.}", b"[dot]", b"(dot)", b"{dot}"];

/// `before` ends with the mark, and holds no part of an earlier URL. Returns the URL's start in
/// `before`, and how many bytes of `after` still belong to its prefix, as in `[:]//`.
#[inline]
pub(super) fn of(before: &[u8], after: &[u8], seeks_defanged: bool) -> Option<(usize, usize)> {
    let starts_label =
        || after.first().is_some_and(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
    match before {
        [rest @ .., b':', b'/', b'/'] => Some((scheme(rest, seeks_defanged)?, 0)),
        [rest @ .., b'w' | b'W', _, _, b'.'] => {
            let is_inside = match rest {
                [.., b'\\', b'n' | b'r' | b't'] | [b'_'] | [.., ..=b' ' | b'(', b'_'] => false,
                _ => rest
                    .last()
                    .is_some_and(|byte| byte.is_ascii_alphanumeric() || b"@/-_".contains(byte)),
            };
            (!is_inside && !follows_label(rest) && starts_label()).then_some((rest.len(), 0))
        }
        [rest @ .., b'[', b':', b'/', b'/', b']'] => Some((scheme(rest, true)?, 0)),
        [rest @ .., b'[', b':', b']'] if after.starts_with(b"//") => Some((scheme(rest, true)?, 2)),
        _ if seeks_defanged && starts_label() => Some((defanged_name(before)?, 0)),
        _ => None,
    }
}

/// In `a.www.example` the name starts earlier, but not in `see...www.example`.
fn follows_label(text: &[u8]) -> bool {
    matches!(text, [.., last, b'.'] if last.is_ascii_alphanumeric())
}

/// Where the scheme that `text` ends with starts.
#[inline]
fn scheme(text: &[u8], may_be_defanged: bool) -> Option<usize> {
    let end = if may_be_defanged { text.strip_suffix(b"[s]").unwrap_or(text) } else { text };
    if may_be_defanged && let Some(rest) = end.strip_suffix(b"h**p").or(end.strip_suffix(b"h**ps"))
    {
        return Some(rest.len());
    }
    let is_in_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let word = &end
        [end.len() - end.iter().rev().take(MAX_SCHEME_BYTES).take_while(is_in_scheme).count()..];
    // The `t` of `\tftp://` belongs to an escape.
    let word = match (&end[..end.len() - word.len()], word) {
        ([.., b'\\'], [b'n' | b'r' | b't', rest @ ..]) => rest,
        _ => word,
    };
    let has_ending = |name: &&&[u8]| {
        word.len() >= name.len() && word[word.len() - name.len()..].eq_ignore_ascii_case(name)
    };
    let length = match LONGER_SCHEMES.iter().chain(&WEB_SCHEMES).find(has_ending) {
        Some(name) if !word[..word.len() - name.len()].ends_with(b"+") => name.len(),
        _ => {
            // A dot is rare in a scheme and common at a sentence's end, so start after it.
            let word = word.rsplit(|&byte| byte == b'.').next()?;
            word.len() - word.iter().position(u8::is_ascii_alphabetic)?
        }
    };
    Some(end.len() - length)
}

/// The start of the hostname whose first defanged dot ends `text`. Mail addresses are skipped.
fn defanged_name(text: &[u8]) -> Option<usize> {
    let without = |dot: &&[u8]| {
        let (rest, own) = text.split_at(text.len().checked_sub(dot.len())?);
        own.eq_ignore_ascii_case(dot).then_some(rest)
    };
    let rest = DEFANGED_DOTS.iter().find_map(without)?;
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    let start =
        rest.len() - rest.iter().rev().take(MAX_LABELS_BYTES).take_while(is_in_name).count();
    // A closing bracket may also end a dot of a name that has been refused.
    let is_continued = matches!(rest[..start].last(), Some(b'@' | b']' | b')' | b'}'));
    let first = rest[start..].iter().position(u8::is_ascii_alphanumeric)?;
    (!is_continued).then_some(start + first)
}
