//! Where a URL in a text ends.

use urlslice_core::{ByteSet, Kernel};

/// The bytes that may end a URL, and so need a closer look.
static MAY_END: ByteSet = ByteSet::of(
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789!#$%&*+,-./:;=?@\\^_~",
)
.complement();

/// Punctuation that is trimmed from a URL's end.
static TRAILING: ByteSet = ByteSet::of(b".,;:!?*'`\\([{");
const TRAILING_CHARACTERS: [char; 9] = ['…', '’', '”', '“', '»', '«', '–', '—', '›'];

static NOT_IN_HOST: ByteSet =
    ByteSet::of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._:[](){}@")
        .complement();
const MAX_AUTHORITY_BYTES: usize = 256;

/// The end of a host that a separator joins to the next word, as in `a.com,b.com`.
#[inline]
pub(super) fn of_bare_host(text: &[u8], kernel: Kernel) -> Option<usize> {
    let text = &text[..text.len().min(MAX_AUTHORITY_BYTES)];
    // A first `*` is a wildcard.
    let end = 1 + kernel.find(&NOT_IN_HOST, text.get(1..)?)?;
    let is_parted = b",;*|".contains(&text[end]) || text[end..].starts_with("—".as_bytes());
    let is_in_authority = |byte: &&u8| !b"/?#".contains(byte) && !byte.is_ascii_whitespace();
    let is_in_password = || {
        text[..end].contains(&b':')
            && text.iter().take_while(is_in_authority).any(|&byte| byte == b'@')
    };
    (is_parted && !text.starts_with(b"/") && !is_in_password()).then_some(end)
}

/// The length of the run that `text` starts with. A URL that follows an opening quote or a bar, as in
/// code or a Markdown table, also ends at the next one.
#[inline]
pub(super) fn run_length(text: &[u8], quote: Option<u8>, kernel: Kernel) -> usize {
    let (mut at, mut open) = (0, [0_usize; 3]);
    while let Some(found) = kernel.find(&MAY_END, &text[at..]) {
        at += found;
        let kind = |brackets: &[u8; 3]| brackets.iter().position(|&bracket| bracket == text[at]);
        let ends = match (text[at], kind(b"([{"), kind(b")]}")) {
            (_, Some(kind), _) => {
                open[kind] += 1;
                false
            }
            (_, _, Some(kind)) => open[kind].checked_sub(1).map(|left| open[kind] = left).is_none(),
            (byte @ (b'\'' | b'`' | b'|'), ..) => Some(byte) == quote,
            (0x80.., ..) => starts_with_separator(&text[at..]),
            _ => true,
        };
        if ends {
            return at;
        }
        at += 1;
    }
    text.len()
}

/// White space, or the punctuation of Chinese, Japanese and Korean, which no space follows.
fn starts_with_separator(text: &[u8]) -> bool {
    let start = &text[..text.len().min(char::MAX.len_utf8())];
    let first = start.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    first.is_some_and(|letter| {
        letter.is_whitespace()
            || matches!(letter, '\u{200b}' | '\u{feff}' | '\u{3001}'..='\u{3004}' | '\u{3008}'..='\u{3020}' | '\u{3030}'
                | '！'..='／' | '：'..='＠' | '［'..='｀' | '｛'..='･')
    })
}

#[inline]
pub(super) fn without_punctuation(mut url: &[u8]) -> &[u8] {
    loop {
        let shorter = match url {
            [rest @ .., last] if last.is_ascii() => TRAILING.contains(*last).then_some(rest),
            _ => TRAILING_CHARACTERS
                .iter()
                .find_map(|letter| url.strip_suffix(letter.encode_utf8(&mut [0; 4]).as_bytes())),
        };
        let Some(shorter) = shorter else { return url };
        url = shorter;
    }
}
