//! Shortcuts to the fields that RFC 3986's grammar decides: validity, the normal form and the origin.

use urlslice_core::{ByteSet, Vectors};

use super::marks::{Pattern, Window};
use super::row::Row;
use super::{Answer, Shortcut};
use crate::normalize::push_normal;
use crate::syntax::NOT_IN_PATH_OR_ESCAPE;

pub(super) static HEX: ByteSet = ByteSet::of(b"0123456789ABCDEFabcdef");

/// The first and second digits of the escapes that the normal form keeps as they are. They are in
/// upper case, and stand for no letter, digit or `-._~`. A few rare ones are missing, to save a row.
static NORMAL_ESCAPES: [[ByteSet; 2]; 5] = [
    [ByteSet::of(b"0189ABCDEF"), ByteSet::of(b"0123456789ABCDEF")],
    [ByteSet::of(b"2"), ByteSet::of(b"0123456789ABCF")],
    [ByteSet::of(b"3"), ByteSet::of(b"ABCDEF")],
    [ByteSet::of(b"46"), ByteSet::of(b"0")],
    [ByteSet::of(b"57"), ByteSet::of(b"BCD")],
];

/// Marks each byte that no path, query or fragment may hold, and each `%` without two hex digits.
pub(super) struct Illegal;

impl Pattern for Illegal {
    #[inline(always)]
    fn of_chunk(window: Window<'_, impl Vectors>) -> u64 {
        window.members(0, &NOT_IN_PATH_OR_ESCAPE)
    }

    #[inline(always)]
    fn of_escapes(window: Window<'_, impl Vectors>) -> u64 {
        !(window.members(1, &HEX) & window.members(2, &HEX))
    }
}

/// Marks those too, and each escape that may not be normal, and each `/.`.
pub(super) struct Abnormal;

impl Pattern for Abnormal {
    #[inline(always)]
    fn of_chunk(window: Window<'_, impl Vectors>) -> u64 {
        Illegal::of_chunk(window) | (window.equal(0, b'/') & window.equal(1, b'.'))
    }

    #[inline(always)]
    fn of_escapes(window: Window<'_, impl Vectors>) -> u64 {
        let mut normal = 0;
        for [first, second] in &NORMAL_ESCAPES {
            normal |= window.members(1, first) & window.members(2, second);
        }
        !normal
    }
}

/// Whether the row has any mark but that of the `#` that starts its fragment.
#[inline(always)]
fn has_marks(row: &Row<'_, impl Vectors>) -> bool {
    let cuts = row.url.cuts();
    row.count_marks(0..cuts.length) > u32::from(cuts.query_end < cuts.length)
}

/// Whether the URL is valid, if its [`Illegal`] marks tell.
#[inline(always)]
fn is_valid(row: &Row<'_, impl Vectors>) -> Option<bool> {
    // Without userinfo or port, splitting has put each `:` and `@` where it is legal. The exception
    // is the first segment of a relative path, and an IPv6 address is the exception for brackets.
    let (cuts, text) = (row.url.cuts(), row.url.text());
    let is_relative_path = (cuts.path_start == 0) & (text.first() != Some(&b'/'));
    if !row.has_only_host() | is_relative_path | row.may_end_in_escape() {
        return None;
    }
    if has_marks(row) {
        (text.get(cuts.host_start) != Some(&b'[')).then_some(false)
    } else {
        Some(true)
    }
}

pub(super) struct Valid;

impl Shortcut for Valid {
    type Pattern = Illegal;
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, _: &mut Vec<u8>) -> Answer {
        is_valid(row).map_or(Answer::UNKNOWN, Answer::boolean)
    }
}

/// For the fields that a valid URL lacks.
pub(super) struct Problem;

impl Shortcut for Problem {
    type Pattern = Illegal;
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, _: &mut Vec<u8>) -> Answer {
        if is_valid(row) == Some(true) { Answer::NULL } else { Answer::UNKNOWN }
    }
}

/// Whether the URL is its own normal form, as far as its [`Abnormal`] marks tell.
#[inline(always)]
pub(super) fn is_normal(row: &Row<'_, impl Vectors>) -> bool {
    let cuts = row.url.cuts();
    row.has_plain_head()
        & (cuts.path_start < cuts.path_end)
        & !has_marks(row)
        & !row.may_end_in_escape()
}

/// Appends the normal form of a URL in which only the bytes at the marks change, and perhaps an empty path.
#[inline(always)]
fn write_normal(row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Option<()> {
    let (cuts, text) = (row.url.cuts(), row.url.text());
    if !row.is_http() || !row.has_plain_head() || row.may_end_in_escape() {
        return None;
    }
    row.append(0..cuts.path_start, out);
    if cuts.path_start == cuts.path_end {
        out.push(b'/');
    }
    let mut copied = cuts.path_start;
    while let Some(mark) = row.first_mark(copied..cuts.length) {
        row.append(copied..mark, out);
        let is_slash = text[mark] == b'/';
        copied = if is_slash || mark == cuts.query_end {
            out.push(text[mark]);
            mark + 1
        } else {
            mark + push_normal(&text[mark..], out)
        };
        // A `/.` or a decoded dot may make a dot segment.
        if mark < cuts.path_end && (is_slash || out.ends_with(b".")) {
            return None;
        }
    }
    row.append(copied..cuts.length, out);
    Some(())
}

pub(super) struct Normalized;

impl Shortcut for Normalized {
    type Pattern = Abnormal;
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Answer {
        if is_normal(row) {
            return row.slice(0..row.url.cuts().length);
        }
        let start = out.len();
        write_normal(row, out).map_or(Answer::UNKNOWN, |()| Answer::since(start, out))
    }
}

pub(super) struct Origin;

impl Shortcut for Origin {
    type Pattern = ();
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, _: &mut Vec<u8>) -> Answer {
        let cuts = row.url.cuts();
        if (cuts.scheme_end == 0) | (cuts.host_start == cuts.host_end) {
            return Answer::NULL;
        }
        if row.has_plain_head() { row.slice(0..cuts.host_end) } else { Answer::UNKNOWN }
    }
}
