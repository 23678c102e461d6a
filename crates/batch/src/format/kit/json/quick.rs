//! Picks members out of a JSON object with vectors, or declines to.
//!
//! Whatever this accepts, `reference.rs` reads as a good record with the same cells.

use std::borrow::Cow;

use urlslice_core::{ByteSet, Kernel, Scan, Vectors};

use super::cursor::Cursor;
use super::reference::text_of;
use crate::format::kit::chunks::{CHUNK, Chunks};
use crate::records::Records;

/// A set of columns, with a bit for each.
type Columns = u64;

/// The URL's column.
const URL: usize = 0;

/// The paths of the members to read, such as `request.url`, prepared for matching keys.
pub(crate) struct QuickMembers {
    kernel: Kernel,
    paths: Vec<String>,
    all: Columns,
    /// For each byte, the columns whose path starts with it, in either case.
    by_initial: [Columns; 256],
    /// The paths' first bytes, if they are all ASCII.
    initials: Option<ByteSet>,
}

impl QuickMembers {
    /// `None` on the scalar kernel, for too many paths, or for one that starts with an empty key.
    pub fn new<'a>(paths: impl Iterator<Item = &'a str>, kernel: Kernel) -> Option<Self> {
        let paths: Vec<String> = paths.map(str::to_owned).collect();
        if kernel == Kernel::scalar() || paths.len() > Columns::BITS as usize {
            return None;
        }
        let (mut all, mut by_initial, mut initials) = (0, [0; 256], Vec::new());
        for (column, path) in paths.iter().enumerate() {
            let initial = path.bytes().next().filter(|&byte| byte != b'.')?;
            all |= 1 << column;
            by_initial[usize::from(initial.to_ascii_lowercase())] |= 1 << column;
            by_initial[usize::from(initial.to_ascii_uppercase())] |= 1 << column;
            initials.push(initial);
        }
        let initials = initials.is_ascii().then(|| ByteSet::of(&initials));
        Some(Self { kernel, paths, all, by_initial, initials })
    }

    /// Sets the last row's cells from the object at `at`, and gives the end of its line: the
    /// position of the LF, or the text's length. `None` leaves the line to the reference.
    #[inline]
    pub fn read(&self, text: &[u8], at: usize, records: &mut Records) -> Option<usize> {
        self.kernel.scan(Object { members: self, text, at, inner: None, records })
    }
}

/// Reads one object, and gives the end of its line or, if it is an inner one, its own end.
struct Object<'a> {
    members: &'a QuickMembers,
    text: &'a [u8],
    at: usize,
    inner: Option<Inner>,
    records: &'a mut Records,
}

/// The one path that leads into an inner object.
#[derive(Clone, Copy)]
struct Inner {
    column: usize,
    /// How much of the path has led here, with the dot.
    matched: usize,
}

impl Scan for Object<'_> {
    type Output = Option<usize>;

    fn scalar(self) -> Option<usize> {
        None
    }

    #[inline(always)]
    fn vector(mut self, vectors: impl Vectors) -> Option<usize> {
        let mut cursor = Cursor { chunks: Chunks { vectors, text: self.text }, at: self.at };
        // A key in another case counts only until the exact one is seen.
        let mut exact: Columns = 0;
        cursor.expect(b'{')?;
        let mut has_more = !cursor.take(b'}');
        while has_more {
            let wanted = match cursor.plain_string() {
                Some(key) => self.match_key(key),
                None => self.match_key(&decode_key(cursor.string()?)?),
            };
            cursor.expect(b':')?;
            let plain = if wanted.any == 0 { None } else { cursor.plain_string() };
            let taking = wanted.exact | wanted.any & !exact;
            if let Some(content) = plain {
                // A string has no members, so a path that goes on finds nothing in it.
                for column in each_column(taking & wanted.last) {
                    self.records.set(column, Some(content));
                }
            } else {
                let value = cursor.value()?;
                if wanted.any != 0 {
                    self.give(value, cursor.at - value.len(), taking, wanted)?;
                }
            }
            let is_news = wanted.exact & !exact != 0;
            exact |= wanted.exact;
            if is_news
                && exact == self.members.all
                && self.inner.is_none()
                && self.records.is_set(URL)
                && let Some(initials) = &self.members.initials
                && let Some(end) = end_of_harmless_rest(cursor.chunks, cursor.at, initials)
            {
                return Some(end);
            }
            has_more = cursor.take(b',');
            if !has_more {
                cursor.expect(b'}')?;
            }
        }
        (self.inner.is_some() || cursor.peek() == b'\n').then_some(cursor.at)
    }
}

/// The columns whose paths go through a key.
#[derive(Clone, Copy, Default)]
struct Wanted {
    /// They match it in any case.
    any: Columns,
    /// They match it exactly.
    exact: Columns,
    /// They end with it.
    last: Columns,
    /// Where the key ends in their paths.
    end: usize,
}

impl Object<'_> {
    #[inline(always)]
    fn match_key(&self, key: &[u8]) -> Wanted {
        let (candidates, start) = match self.inner {
            Some(Inner { column, matched }) => (1 << column, matched),
            None => (key.first().map_or(0, |&byte| self.members.by_initial[usize::from(byte)]), 0),
        };
        let mut wanted = Wanted { end: start + key.len(), ..Wanted::default() };
        for column in each_column(candidates) {
            let path = self.members.paths[column].as_bytes();
            let Some((step, rest @ ([] | [b'.', ..]))) = path[start..].split_at_checked(key.len())
            else {
                continue;
            };
            // Keys are short, so a loop is quicker than a call to compare them.
            let is_exact = step.iter().zip(key).all(|(left, right)| left == right);
            if is_exact || step.eq_ignore_ascii_case(key) {
                wanted.any |= 1 << column;
                wanted.exact |= Columns::from(is_exact) << column;
                wanted.last |= Columns::from(rest.is_empty()) << column;
            }
        }
        wanted
    }

    /// Gives a valid value, which starts at `at`, to `columns`. Declines one that is not UTF-8,
    /// and a URL that is neither a string nor null.
    fn give(&mut self, value: &[u8], at: usize, columns: Columns, wanted: Wanted) -> Option<()> {
        let value = str::from_utf8(value).ok()?;
        for column in each_column(columns & wanted.last) {
            if column == URL && !value.starts_with('"') && value != "null" {
                return None;
            }
            self.records.set(column, text_of(value).as_deref());
        }
        if value.starts_with('{') {
            for column in each_column(columns & !wanted.last) {
                let Self { members, text, .. } = *self;
                let inner = Some(Inner { column, matched: wanted.end + 1 });
                members.kernel.scan(Object { members, text, at, inner, records: self.records })?;
            }
        }
        Some(())
    }
}

#[inline(always)]
fn each_column(mut columns: Columns) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = (columns != 0).then_some(columns.trailing_zeros() as usize)?;
        columns ^= 1 << column;
        Some(column)
    })
}

fn decode_key(key: &[u8]) -> Option<Cow<'_, [u8]>> {
    text_of(str::from_utf8(key).ok()?)
}

/// The end of the line, if nothing from `at` on can change a row that has all its cells.
///
/// An object that breaks off after its URL is good, so the rest need not be valid. It matters only
/// if it repeats a wanted key, or if the object closes before the line does. Such a key starts with
/// one of `initials` or with an escape. With `u` as the only initial:
///
/// ```text
/// text           , "mime": "a/u", "url": "b"}
/// after quote    ...1....1..1...1..1...1..1.1
/// initials       .............1....1.........
/// signs          ...........................1
/// stops          ..................1........1    the first is not the line's last brace
/// ```
#[inline(always)]
fn end_of_harmless_rest(
    chunks: Chunks<'_, impl Vectors>,
    mut at: usize,
    initials: &ByteSet,
) -> Option<usize> {
    const SIGNS: ByteSet = ByteSet::of(b"}\\\n");
    let (vectors, mut last_quote) = (chunks.vectors, 0);
    loop {
        let chunk = chunks.load(at);
        let quotes = vectors.equal(chunk, b'"');
        let keys = (quotes << 1 | last_quote) & vectors.members(chunk, initials);
        let stops = keys | vectors.members(chunk, &SIGNS);
        if stops != 0 {
            let mut cursor = Cursor { chunks, at: at + stops.trailing_zeros() as usize };
            return (cursor.take(b'}') && cursor.peek() == b'\n').then_some(cursor.at);
        }
        (at, last_quote) = (at + CHUNK, quotes >> 63);
    }
}
