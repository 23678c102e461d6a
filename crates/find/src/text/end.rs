//! Where a URL in a text ends, once its host has been passed.

use icu_properties::CodePointSetData;
use icu_properties::props::{BidiControl, TerminalPunctuation};
use urlslice_core::{ByteSet, Kernel};

use super::host::first_character;

/// The bytes that may end a URL, and so need a closer look.
static MAY_END: ByteSet = ByteSet::of(
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789!#$%&*+,-./:=?@^_~",
)
.complement();

/// What belongs to the code or markup around a URL, and the place in it of the byte that [`MAY_END`].
/// An entity is found by its `;`, since a query is full of `&`.
const MARKUP: [(&str, usize); 15] = [
    ("\\n", 0),
    ("\\r", 0),
    ("\\t", 0),
    ("\\\"", 0),
    ("\\'", 0),
    ("\\\\", 0),
    ("\\u003c", 0),
    ("\\u003e", 0),
    ("[/", 0),
    ("&quot;", 5),
    ("&#34;", 4),
    ("&#x22;", 5),
    ("&lt;", 3),
    ("&gt;", 3),
    ("&nbsp;", 5),
];

/// Punctuation that is trimmed from a URL's end.
static TRAILING: ByteSet = ByteSet::of(b".,;:!?*'`\\([{");
const TRAILING_CHARACTERS: [char; 9] = ['…', '’', '”', '“', '»', '«', '–', '—', '›'];

/// How far back the bar of a wiki template's parameter is sought, as in `| archive-url = `.
const MAX_PARAMETER_BYTES: usize = 40;

/// The length of the run that `text` starts with. The URL's start follows `before`, and its host
/// precedes `text`.
#[inline]
pub(super) fn run_length(text: &[u8], before: &[u8], kernel: Kernel) -> usize {
    let (mut at, mut open, mut has_query) = (0, [0_usize; 3], false);
    while let Some(found) = kernel.find(&MAY_END, &text[at..]) {
        at += found;
        if text[at] <= b' ' {
            return at;
        } else if let Some(start) = markup_at(text, at) {
            return start;
        }
        let kind = |brackets: &[u8; 3]| brackets.iter().position(|&bracket| bracket == text[at]);
        let ends = match (text[at], kind(b"([{"), kind(b")]}")) {
            (_, Some(kind), _) => {
                open[kind] += 1;
                false
            }
            (_, _, Some(kind)) => open[kind].checked_sub(1).map(|left| open[kind] = left).is_none(),
            // After an opening quote, as in code, the next one closes it.
            (quote @ (b'\'' | b'`'), ..) => before.last() == Some(&quote),
            (b'|', ..) => {
                has_query = has_query || text[..at].contains(&b'?');
                !has_query || is_among_bars(before)
            }
            (b';' | b'\\', ..) => false,
            (0x80.., ..) => first_character(&text[at..]).is_some_and(is_separator),
            _ => true,
        };
        if ends {
            return at;
        }
        at += 1;
    }
    text.len()
}

/// Where the [`MARKUP`] starts that has its telling byte here.
fn markup_at(text: &[u8], at: usize) -> Option<usize> {
    if !matches!(text[at], b'\\' | b'[' | b';') {
        return None;
    }
    MARKUP.iter().find_map(|(markup, place)| {
        let start = at.checked_sub(*place)?;
        text[start..].get(..markup.len())?.eq_ignore_ascii_case(markup.as_bytes()).then_some(start)
    })
}

/// Whether a URL after this text stands where a bar parts it from what follows: in Slack's `<url|label>`,
/// in Jira's `[url|label]`, in a table's cell, or in a wiki's `{{cite|url=...|title=...}}`.
fn is_among_bars(before: &[u8]) -> bool {
    let in_parameter = |byte: &u8| byte.is_ascii_alphanumeric() || b" -_=".contains(byte);
    let mut nearest = before.iter().rev().take(MAX_PARAMETER_BYTES);
    matches!(before.last(), Some(b'<' | b'[' | b'|'))
        || (before.iter().rev().take(MAX_PARAMETER_BYTES).find(|&&byte| byte != b' ')
            == Some(&b'=')
            && nearest.find(|byte| !in_parameter(byte)) == Some(&b'|'))
}

/// White space, a mark of direction, what ends a sentence or clause in any script, or the other
/// punctuation of Chinese, Japanese and Korean, which no space follows.
fn is_separator(letter: char) -> bool {
    letter.is_whitespace()
        || CodePointSetData::new::<BidiControl>().contains(letter)
        || CodePointSetData::new::<TerminalPunctuation>().contains(letter)
        || matches!(letter, '\u{200b}' | '\u{feff}' | '\u{3001}'..='\u{3004}' | '\u{3008}'..='\u{3020}' | '\u{3030}'
            | '！'..='／' | '：'..='＠' | '［'..='｀' | '｛'..='･')
}

/// Whether markup says exactly where the URL is, as `](url)` and `<url>` do.
#[inline]
pub(super) fn is_delimited(before: &[u8], after: &[u8]) -> bool {
    matches!((before, after), ([.., b']', b'('], [b')', ..]) | ([.., b'<'], [b'>', ..]))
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
