//! Picks members out of a JSON object with vectors, or declines to.
//!
//! Whatever this accepts, `reference.rs` reads as a good record with the same cells.

use urlslice_core::{ByteSet, Kernel, Scan, Vectors};

use super::cursor::Cursor;
use super::leads::{Leads, MAX_MEMBERS};
use super::strings::unescape;
use super::wanted::WantedMembers;
use crate::format::scanning::QuickLines;
use crate::format::scanning::chunks::{CHUNK, Chunks, URL_CHUNKS, first_bit};
use crate::records::Records;

/// A set of the wanted paths, with a bit for each.
type PathSet = u64;

/// The URL's path, and its cell.
const URL: usize = 0;

/// The paths of the members to read, such as `request.url`, prepared for matching keys.
pub(crate) struct QuickMembers {
    kernel: Kernel,
    wanted: WantedMembers,
    all: PathSet,
    /// The paths that take strings as they are written.
    as_json: PathSet,
    /// For each byte, the paths that start with it, in either case.
    by_initial: [PathSet; 256],
    /// The paths' first bytes, if they are all ASCII and no exact key is wanted beside them.
    initials: Option<ByteSet>,
}

impl QuickMembers {
    /// `None` on the scalar kernel, for too many paths, or for one that starts with an empty key.
    pub fn new(wanted: &WantedMembers, kernel: Kernel) -> Option<Self> {
        if kernel == Kernel::scalar() || wanted.paths.len() > PathSet::BITS as usize {
            return None;
        }
        let (mut all, mut as_json, mut by_initial, mut initials) = (0, 0, [0; 256], Vec::new());
        for (index, (path, cell)) in wanted.paths.iter().enumerate() {
            let initial = path.bytes().next().filter(|&byte| byte != b'.')?;
            all |= 1 << index;
            as_json |= if wanted.as_json[*cell] { 1 << index } else { 0 };
            by_initial[usize::from(initial.to_ascii_lowercase())] |= 1 << index;
            by_initial[usize::from(initial.to_ascii_uppercase())] |= 1 << index;
            initials.push(initial);
        }
        let has_only_paths = wanted.keys.is_empty() && wanted.rest.is_none();
        let initials = (has_only_paths && initials.is_ascii()).then(|| ByteSet::of(&initials));
        Some(Self { kernel, wanted: wanted.clone(), all, as_json, by_initial, initials })
    }

    /// Starts on a block.
    pub fn reader<'a>(&'a self, text: &'a [u8]) -> QuickReader<'a> {
        QuickReader { members: self, text, leads: Leads::new() }
    }
}

/// Reads the objects of one block.
pub(crate) struct QuickReader<'a> {
    members: &'a QuickMembers,
    text: &'a [u8],
    leads: Leads<Wanted>,
}

impl QuickLines for QuickReader<'_> {
    /// The line may have anything before the object, which starts at `at`.
    #[inline(always)]
    fn read(
        &mut self,
        chunks: Chunks<'_, impl Vectors>,
        at: usize,
        records: &mut Records,
    ) -> Option<usize> {
        Object { reader: self, at, inner: None, records }.vector(chunks.vectors)
    }
}

/// Reads one object, and gives the end of its line or, if it is an inner one, its own end.
struct Object<'a, 't> {
    reader: &'a mut QuickReader<'t>,
    at: usize,
    inner: Option<Inner>,
    records: &'a mut Records,
}

/// The one path that leads into an inner object.
#[derive(Clone, Copy)]
struct Inner {
    /// Among the wanted paths.
    index: usize,
    /// How much of the path has led here, with the dot.
    matched: usize,
}

impl Scan for Object<'_, '_> {
    type Output = Option<usize>;

    fn scalar(self) -> Option<usize> {
        None
    }

    #[inline(always)]
    fn vector(mut self, vectors: impl Vectors) -> Option<usize> {
        let QuickReader { members, text, .. } = *self.reader;
        let mut cursor = Cursor { chunks: Chunks { vectors, text }, at: self.at };
        // A key in another case counts only until the exact one is seen.
        let mut exact: PathSet = 0;
        // An inner object's keys mean something else, so its members have no place among the leads.
        let first_place = if self.inner.is_some() { MAX_MEMBERS } else { 0 };
        for place in first_place.. {
            let (start, rest) = (cursor.at, text.get(cursor.at..)?);
            let wanted = if let Some((len, wanted)) = self.reader.leads.recall(place, rest) {
                cursor.at += len;
                wanted
            } else {
                if place == first_place {
                    cursor.expect(b'{')?;
                }
                if cursor.take(b'}') {
                    break;
                }
                if place > first_place {
                    cursor.expect(b',')?;
                }
                let wanted = match cursor.plain_string::<1>() {
                    Some(key) => self.match_key(key),
                    None => self.match_key(&decode_key(cursor.string()?)),
                };
                // The reference gathers the members that have no cell.
                if members.wanted.rest.is_some() && wanted.cell.is_none() && self.inner.is_none() {
                    return None;
                }
                cursor.expect(b':')?;
                cursor.peek();
                self.reader.leads.remember(place, rest, cursor.at - start, wanted);
                wanted
            };
            let plain = match wanted.any {
                paths if paths == 0 || paths & members.as_json != 0 => None,
                _ if wanted.cell.is_some() => None,
                paths if paths & 1 << URL != 0 => cursor.plain_string::<URL_CHUNKS>(),
                _ => cursor.plain_string::<1>(),
            };
            let taking = wanted.exact | wanted.any & !exact;
            if let Some(content) = plain {
                // A string has no members, so a path that goes on finds nothing in it.
                for index in each_path(taking & wanted.last) {
                    self.records.set(members.wanted.paths[index].1, Some(content));
                }
            } else {
                let value = cursor.value()?;
                if let Some(cell) = wanted.cell {
                    self.set(cell as usize, str::from_utf8(value).ok()?);
                }
                if wanted.any != 0 {
                    self.give(value, cursor.at - value.len(), taking, wanted)?;
                }
            }
            let is_news = wanted.exact & !exact != 0;
            exact |= wanted.exact;
            if is_news
                && exact == members.all
                && self.inner.is_none()
                && self.records.is_set(URL)
                && let Some(initials) = &members.initials
                && let Some(end) = end_of_harmless_rest(cursor.chunks, cursor.at, initials)
            {
                return Some(end);
            }
        }
        (self.inner.is_some() || cursor.peek() == b'\n').then_some(cursor.at)
    }
}

/// What is wanted of a member: by the paths that go through its key, and by `*`.
#[derive(Clone, Copy, Default)]
struct Wanted {
    /// They match it in any case.
    any: PathSet,
    /// They match it exactly.
    exact: PathSet,
    /// They end with it.
    last: PathSet,
    /// Where the key ends in them.
    end: usize,
    /// The cell of exactly this key.
    cell: Option<u32>,
}

impl Object<'_, '_> {
    #[inline(always)]
    fn match_key(&self, key: &[u8]) -> Wanted {
        let members = self.reader.members;
        let (candidates, start) = match self.inner {
            Some(Inner { index, matched }) => (1 << index, matched),
            None => (key.first().map_or(0, |&byte| members.by_initial[usize::from(byte)]), 0),
        };
        let cell = members.wanted.keys.get(key).filter(|_| self.inner.is_none());
        let mut wanted = Wanted {
            end: start + key.len(),
            cell: cell.map(|&cell| cell as u32),
            ..Wanted::default()
        };
        for index in each_path(candidates) {
            let path = members.wanted.paths[index].0.as_bytes();
            let Some((step, rest @ ([] | [b'.', ..]))) = path[start..].split_at_checked(key.len())
            else {
                continue;
            };
            // Keys are short, so a loop is quicker than a call to compare them.
            if step.iter().zip(key).all(|(left, right)| left == right) {
                wanted.exact |= 1 << index;
            } else if !step.eq_ignore_ascii_case(key) {
                continue;
            }
            wanted.any |= 1 << index;
            if rest.is_empty() {
                wanted.last |= 1 << index;
            }
        }
        wanted
    }

    #[inline]
    fn set(&mut self, cell: usize, value: &str) {
        match value.as_bytes() {
            b"null" => self.records.set(cell, None),
            json if self.reader.members.wanted.as_json[cell] => self.records.set(cell, Some(json)),
            [b'"', content @ .., b'"'] if content.contains(&b'\\') => {
                self.records.set_with(cell, |out| unescape(content, out));
            }
            [b'"', content @ .., b'"'] | content => self.records.set(cell, Some(content)),
        }
    }

    /// Gives a valid value, which starts at `at`, to `paths`. Declines one that is not UTF-8,
    /// a URL that is neither a string nor null, and an array that a path leads into.
    fn give(&mut self, value: &[u8], at: usize, paths: PathSet, wanted: Wanted) -> Option<()> {
        let value = str::from_utf8(value).ok()?;
        for index in each_path(paths & wanted.last) {
            if index == URL && !value.starts_with('"') && value != "null" {
                return None;
            }
            self.set(self.reader.members.wanted.paths[index].1, value);
        }
        let texts = &self.reader.members.wanted.paths;
        let is_indexed =
            |index: usize| texts[index].0[wanted.end + 1..].starts_with(char::is_numeric);
        if value.starts_with('[') && each_path(paths & !wanted.last).any(is_indexed) {
            return None;
        }
        if value.starts_with('{') {
            for index in each_path(paths & !wanted.last) {
                let kernel = self.reader.members.kernel;
                let inner = Some(Inner { index, matched: wanted.end + 1 });
                kernel.scan(Object { reader: self.reader, at, inner, records: self.records })?;
            }
        }
        Some(())
    }
}

#[inline(always)]
fn each_path(mut paths: PathSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (paths != 0).then_some(paths.trailing_zeros() as usize)?;
        paths ^= 1 << index;
        Some(index)
    })
}

fn decode_key(quoted: &[u8]) -> Vec<u8> {
    let mut key = Vec::new();
    unescape(&quoted[1..quoted.len() - 1], &mut key);
    key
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
        let mut stops = [0; 2];
        for (stops, chunk) in stops.iter_mut().zip(chunks.load_several::<2>(at)) {
            let quotes = vectors.equal(chunk, b'"');
            let keys = (quotes << 1 | last_quote) & vectors.members(chunk, initials);
            (*stops, last_quote) = (keys | vectors.members(chunk, &SIGNS), quotes >> 63);
        }
        if let Some(stop) = first_bit(stops) {
            let mut cursor = Cursor { chunks, at: at + stop };
            return (cursor.take(b'}') && cursor.peek() == b'\n').then_some(cursor.at);
        }
        at += stops.len() * CHUNK;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The public calls cannot tell a declined record from another, but for the time that it takes.
    #[test]
    fn ordinary_objects_are_not_declined() {
        let values = [
            r#""é 中""#,
            r#""a\n\"b\"\\\/""#,
            r#""\u00e9\ud83d\ude00\u4e2d""#,
            "0",
            "-12.50e+3",
            "null",
            "[true, false, [], {}]",
            r#"{"a": {"b": [1, {"c": "}"}]}, "d": 0.5}"#,
        ];
        for kernel in Kernel::variants() {
            let paths = WantedMembers::of_paths(["url", "x.a.b"]);
            let Some(members) = QuickMembers::new(&paths, kernel) else { continue };
            for (value, padding) in values.iter().flat_map(|value| (0..70).map(move |n| (value, n)))
            {
                let text = "a".repeat(padding);
                let line = format!(
                    r#"{{"t":"\t{text}\u00e9", "x": {value}, "url":"a\/b", "\u00e9":{value}}}"#
                );
                let mut records = Records::default();
                records.reset(line.as_bytes(), 2);
                records.start_row();
                let reader = &mut members.reader(line.as_bytes());
                let end = kernel.scan(Object { reader, at: 0, inner: None, records: &mut records });
                assert_eq!(end, Some(line.len()), "{kernel:?}: {line}");
            }
        }
    }
}
