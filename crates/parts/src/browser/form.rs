//! The fast path of the browser's reading: finds the URLs that need no full WHATWG parser.

use urlslice_core::{ByteSet, Url, Vectors};

use crate::bulk::{CHUNK, Pattern, Row, Shortcut, Window, first_bits};
use crate::host::UNUSUAL_IN_NAME;

macro_rules! all_but {
    ($($more:literal)*) => {
        ByteSet::of(
            concat!(
                "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789",
                "!$%&()*+,-./:;=?@[]_|~",
                $($more),*
            )
            .as_bytes(),
        )
        .complement()
    };
}

// The bytes that a browser escapes, drops or replaces in each part, and those in any of them.
static CHANGED_IN_PATH: ByteSet = all_but!("'");
static CHANGED_IN_QUERY: ByteSet = all_but!("\\^`{}");
static CHANGED_IN_FRAGMENT: ByteSet = all_but!("#'\\^{}");
static CHANGED_SOMEWHERE: ByteSet = all_but!("#");

/// What starts a dot segment, also one that is escaped.
static DOT_OR_PERCENT: ByteSet = ByteSet::of(b".%");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A browser would leave the URL unchanged.
    Settled,
    /// No byte needs escaping, but the URL may be relative, lack a path or have dot segments.
    Plain,
    Declined,
}

/// The reference, a byte at a time.
pub(super) fn form_of(url: &Url<'_>) -> Form {
    let lacks = |part: Option<&[u8]>, set: &ByteSet| {
        !part.unwrap_or_default().iter().any(|&byte| set.contains(byte))
    };
    let (host, path) = (url.host(), url.path());
    let last_label = host.and_then(|host| host.rsplit(|&byte| byte == b'.').next());
    let is_plain = has_plain_head(url, last_label.unwrap_or_default())
        && lacks(host, &UNUSUAL_IN_NAME)
        && lacks(Some(path), &CHANGED_IN_PATH)
        && lacks(url.query(), &CHANGED_IN_QUERY)
        && lacks(url.fragment(), &CHANGED_IN_FRAGMENT)
        && !path.windows(3).any(|escape| escape.eq_ignore_ascii_case(b"%2e"));
    let has_dot_segment =
        || path.split(|&byte| byte == b'/').any(|segment| matches!(segment, b"." | b".."));
    if !is_plain {
        Form::Declined
    } else if is_whole(url) && !has_dot_segment() {
        Form::Settled
    } else {
        Form::Plain
    }
}

/// Marks what a browser may change.
///
/// ```text
/// URL        https://a.example/b/../c?d={}
/// changed    ...........................11    may be at home in their part, as these are
/// segments   ...................1.........    a slash before a dot or a %
/// ```
pub(super) struct Suspect;

impl Pattern for Suspect {
    #[inline(always)]
    fn of_chunk(window: Window<'_, impl Vectors>) -> u64 {
        let segments = window.equal(0, b'/') & window.members(1, &DOT_OR_PERCENT);
        window.members(0, &CHANGED_SOMEWHERE) | segments
    }
}

/// Gives `None` for a row that is left to [`form_of`].
pub(super) struct Forms;

impl Shortcut for Forms {
    type Pattern = Suspect;
    type Answer = Option<Form>;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, _: &mut Vec<u8>) -> Option<Form> {
        let (cuts, text) = (row.url.cuts(), row.url.text());
        if !is_plain_before_path(row)? {
            return Some(Form::Declined);
        }
        // A relative path starts a segment without a slash.
        if cuts.path_start == 0 && may_be_dot_segment(text) {
            return None;
        }
        let mut from = cuts.path_start;
        let has_marks = row.count_marks(from..cuts.length) > 0;
        while has_marks && let Some(mark) = row.first_mark(from..cuts.length) {
            from = mark + 1;
            let changed = match mark {
                _ if mark < cuts.path_end => &CHANGED_IN_PATH,
                _ if mark < cuts.query_end => &CHANGED_IN_QUERY,
                _ => &CHANGED_IN_FRAGMENT,
            };
            if changed.contains(text[mark]) {
                return Some(Form::Declined);
            } else if mark < cuts.path_end && may_be_dot_segment(&text[from..]) {
                return None;
            }
        }
        Some(if is_whole(&row.url) { Form::Settled } else { Form::Plain })
    }
}

/// For a caller that needs nothing after the authority. No path, query or fragment can make a browser
/// refuse a URL with a plain head, or change that head. So such a URL counts as settled.
pub(super) struct HeadForms;

impl Shortcut for HeadForms {
    type Pattern = ();
    type Answer = Option<Form>;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, _: &mut Vec<u8>) -> Option<Form> {
        (is_plain_before_path(row)? & (row.url.cuts().scheme_end > 0)).then_some(Form::Settled)
    }
}

#[inline(always)]
fn may_be_dot_segment(from_start: &[u8]) -> bool {
    matches!(from_start, [b'.', ..] | [b'%', b'2', b'e' | b'E', ..])
}

/// `None` if the URL's first chunk cannot tell.
#[inline(always)]
fn is_plain_before_path(row: &Row<'_, impl Vectors>) -> Option<bool> {
    let cuts = row.url.cuts();
    let first = row.chunk_at(0).filter(|_| cuts.host_end < CHUNK)?;
    let in_host = first_bits(cuts.host_end) & !first_bits(cuts.host_start);
    let dots = row.vectors.equal(first, b'.') & in_host;
    let last_label = (CHUNK - dots.leading_zeros() as usize).max(cuts.host_start)..cuts.host_end;
    let unusual = row.vectors.members(first, &UNUSUAL_IN_NAME) & in_host;
    Some((unusual == 0) & has_plain_head(&row.url, &row.url.text()[last_label]))
}

/// Whether the URL starts with its path, or with `http://`, `https://` or `//` and then a name
/// alone. A host whose last label starts with a letter is no address.
#[inline(always)]
fn has_plain_head(url: &Url<'_>, last_label: &[u8]) -> bool {
    /// The longest name in DNS.
    const MAX_HOST_BYTES: usize = 253;
    let cuts = url.cuts();
    // There is no branch on the scheme, since that would often be mispredicted.
    let start = url.text().first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
    let is_start = |known: &[u8; 8], length: usize| {
        (cuts.host_start == length)
            & ((start ^ u64::from_le_bytes(*known)) << (8 * (8 - length)) == 0)
    };
    let has_plain_start =
        is_start(b"https://", 8) | is_start(b"http://_", 7) | is_start(b"//______", 2);
    cuts.path_start == 0
        || (has_plain_start
            & (cuts.host_end == cuts.path_start)
            & (cuts.host_end - cuts.host_start <= MAX_HOST_BYTES)
            & last_label.first().is_some_and(u8::is_ascii_lowercase))
}

#[inline(always)]
fn is_whole(url: &Url<'_>) -> bool {
    let cuts = url.cuts();
    (cuts.scheme_end > 0) & (cuts.path_start < cuts.path_end)
}

#[cfg(test)]
mod tests {
    use urlslice_core::{Columns, Kernel, Tokenizer};

    use super::*;
    use crate::bulk::{Stage, Tile};

    #[test]
    fn ordinary_urls_need_no_parser() {
        use Form::{Declined, Plain, Settled};
        let urls =
            "https://a.example/b's/%C3?d={}#e\nhttp://a.example\na?b\nhttp://a.example:1/\n/a b";
        let (text, mut columns) = (urls.to_owned() + &"\n".repeat(CHUNK), Columns::new());
        Tokenizer::new().split_lines(&text, &mut columns).unwrap();
        let forms = [Settled, Plain, Plain, Declined, Declined];
        assert!(columns.rows(text.as_bytes()).map(|url| form_of(&url)).eq(forms));
        for kernel in Kernel::variants().filter(|&kernel| kernel != Kernel::scalar()) {
            let mut stage = Stage::default();
            assert!(stage.run(kernel, Tile::all(text.as_bytes(), &columns).next().unwrap(), Forms));
            assert_eq!(stage.answers, forms.map(Some));
        }
    }
}
