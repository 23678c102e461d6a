//! Finds a quoted request in a line whose layout is unknown.

use memchr::memmem;

/// The longest method in IANA's registry is `UPDATEREDIRECTREF`.
const METHOD_BYTES: std::ops::RangeInclusive<usize> = 3..=17;

pub(crate) fn has_request(line: &[u8]) -> bool {
    find_request(line).is_some()
}

/// The first `METHOD target HTTP/x` between quotes, which a wrapper may have escaped.
pub(super) fn find_request(line: &[u8]) -> Option<&[u8]> {
    let mut searched = 0;
    for protocol in memmem::find_iter(line, b" HTTP/") {
        let version = protocol + b" HTTP/".len();
        let digits = line[version..].iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.'));
        let end = version + digits.count();
        let is_escaped = match line[end..] {
            [b'"', ..] if end > version => false,
            [b'\\', b'"', ..] if end > version => true,
            _ => continue,
        };
        let opens = |&quote: &usize| {
            line[..quote].ends_with(b"\\") == is_escaped
                && starts_with_method(&line[quote + 1..protocol])
        };
        let mut quotes =
            memchr::memrchr_iter(b'"', &line[searched..protocol]).map(|at| searched + at);
        if let Some(quote) = quotes.find(opens) {
            return Some(&line[quote + 1..end]);
        }
        searched = end;
    }
    None
}

fn starts_with_method(text: &[u8]) -> bool {
    let length = text.iter().take_while(|&&byte| byte.is_ascii_uppercase() || byte == b'-').count();
    METHOD_BYTES.contains(&length) && text.get(length) == Some(&b' ')
}
