//! The shortcut to `surt`, for URLs with a host and a path that has no dot segment.

use std::ops::Range;

use urlslice_core::{ByteSet, Vectors};

use super::grammar::HEX;
use super::marks::{Pattern, Window};
use super::pairs::{for_each_piece, key_of, prefix_of};
use super::row::Row;
use super::{Answer, CHUNK, Shortcut};
use crate::context::Context;
use crate::percent::{ESCAPE_LEN, leading_escape};
use crate::surt::{may_have_session, strip_query_sessions, without_www};

/// Marks what takes more than lower case: a byte that is to be escaped, an escape that is to be
/// decoded, and a slash before a slash, a dot or the bracket of a session.
pub(super) struct Untidy;

impl Pattern for Untidy {
    #[inline(always)]
    fn of_chunk(window: Window<'_, impl Vectors>) -> u64 {
        static UNPRINTABLE: ByteSet = ByteSet::of(
            br##"!"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~"##,
        )
        .complement();
        static AFTER_SLASH: ByteSet = ByteSet::of(b"/.(");
        window.members(0, &UNPRINTABLE) | (window.equal(0, b'/') & window.members(1, &AFTER_SLASH))
    }

    #[inline(always)]
    fn of_escapes(window: Window<'_, impl Vectors>) -> u64 {
        static STARTS_UNPRINTABLE: ByteSet = ByteSet::of(b"0189abcdefABCDEF");
        let is_space = window.equal(1, b'2') & window.equal(2, b'0');
        !(is_space | (window.members(1, &STARTS_UNPRINTABLE) & window.members(2, &HEX)))
    }
}

pub(super) struct Surt<'a>(pub &'a mut Context);

/// Appends a part of the URL in lower case.
#[inline(always)]
fn append_lowercase(
    row: &Row<'_, impl Vectors>,
    range: Range<usize>,
    out: &mut Vec<u8>,
) -> Option<()> {
    let (Range { start: mut at, end }, length) =
        (row.in_block(range.clone()), out.len() + range.len());
    loop {
        let mut chunk: [u8; CHUNK] = *row.text[at..].first_chunk()?;
        chunk.make_ascii_lowercase();
        out.extend_from_slice(&chunk);
        at += CHUNK;
        if at >= end {
            out.truncate(length);
            return Some(());
        }
    }
}

/// Appends a name's labels from last to first, and a `)`. Gives up unless it is a plain one.
#[inline(always)]
fn append_labels(row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Option<()> {
    /// So many labels are copied whether or not they exist, since their number is hard to predict.
    const USUAL_LABELS: usize = 4;
    let name = row.plain_hostname()?;
    if !(row.has_only_host() & name.is_made_of_labels() & name.text.last()?.is_ascii_lowercase()) {
        return None;
    }
    let host: &[u8; 2 * CHUNK] = row.text[row.start + row.url.cuts().host_start..].first_chunk()?;
    let (first, length) = (out.len(), without_www(name.text).len());
    out.extend_from_slice(&[0; 2 * CHUNK]);
    let room: &mut [u8; 2 * CHUNK] = out.last_chunk_mut()?;
    // A label goes to the place that is as far from the start as its end is from the name's end.
    let (mut end, mut copied) = (name.text.len(), 0);
    while copied < USUAL_LABELS || end > 0 {
        let (start, place) =
            (name.label_start(end % CHUNK) % CHUNK, (name.text.len() - end) % CHUNK);
        room[place..place + CHUNK].copy_from_slice(&host[start..start + CHUNK]);
        room[place + (end - start) % CHUNK] = b',';
        (end, copied) = (start.saturating_sub(1), copied + 1);
    }
    room[length] = b')';
    out.truncate(first + length + 1);
    Some(())
}

/// Appends the path or the query in lower case, with its printable bytes decoded. Gives up if that is
/// not all that it needs.
#[inline(always)]
fn append_clean(
    row: &Row<'_, impl Vectors>,
    mut part: Range<usize>,
    out: &mut Vec<u8>,
) -> Option<()> {
    let (text, is_path) = (row.url.text(), part.end == row.url.cuts().path_end);
    let mut from = part.start;
    // Counting has no loop, whose end would be hard to predict, and most parts have no mark.
    let has_marks = row.count_marks(part.clone()) > 0;
    while has_marks && let Some(mark) = row.first_mark(from..part.end) {
        from = mark + 1;
        if text[mark] == b'/' {
            match text.get(from) {
                _ if !is_path => {}
                // Of several slashes, only the last stays.
                Some(b'/') => {
                    append_lowercase(row, part.start..mark, out)?;
                    part.start = from;
                }
                _ => return None,
            }
            continue;
        }
        let (mut byte, mut end) = (leading_escape(&text[mark..part.end])?, mark + ESCAPE_LEN);
        // `%2541` is `%41`, and then `A`.
        while byte == b'%' {
            let [high, low] = *text[end..part.end].first_chunk()?;
            (byte, end) = (leading_escape(&[b'%', high, low])?, end + 2);
        }
        if is_path && matches!(byte, b'/' | b'.' | b'(') {
            return None;
        }
        append_lowercase(row, part.start..mark, out)?;
        if byte.is_ascii_graphic() && byte != b'#' {
            out.push(byte.to_ascii_lowercase());
        } else {
            out.extend([
                b'%',
                text[end - 2].to_ascii_lowercase(),
                text[end - 1].to_ascii_lowercase(),
            ]);
        }
        (part.start, from) = (end, end);
    }
    append_lowercase(row, part, out)
}

/// Whether a query in lower case, which a chunk of padding follows, has `sid`, `nid` or `fid`.
#[inline(always)]
fn has_id(vectors: impl Vectors, query: &[u8], length: usize) -> Option<bool> {
    static BEFORE_ID: ByteSet = ByteSet::of(b"snf");
    let mut found = 0;
    for at in (0..length).step_by(CHUNK) {
        let window = Window { vectors, bytes: query[at..].first_chunk()? };
        found |= window.members(0, &BEFORE_ID) & window.equal(1, b'i') & window.equal(2, b'd');
    }
    Some(found != 0)
}

impl Surt<'_> {
    #[inline(always)]
    fn try_answer(&mut self, row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Option<Answer> {
        static AMPERSAND: ByteSet = ByteSet::of(b"&");
        let Context { spare: query, sorter, surt, kernel, .. } = &mut *self.0;
        let (cuts, first) = (row.url.cuts(), out.len());
        if row.may_end_in_escape() {
            return None;
        }
        if append_labels(row, out).is_none() {
            surt.write_authority(
                &{ row.url },
                row.url.host().filter(|host| !host.is_empty())?,
                *kernel,
                out,
            )?;
        }

        // The first slash is written even for an empty path, and the last only if it is the first.
        out.push(b'/');
        let after_slash = out.len();
        if cuts.path_start < cuts.path_end {
            out.pop();
            append_clean(row, cuts.path_start..cuts.path_end, out)?;
        }
        let has_last_slash = (out.len() > after_slash) & out.ends_with(b"/");
        out.truncate(out.len() - usize::from(has_last_slash));

        if cuts.path_end + 1 < cuts.query_end {
            query.clear();
            append_clean(row, cuts.path_end + 1..cuts.query_end, query)?;
            let mut length = query.len();
            query.extend_from_slice(&[0; 2 * CHUNK]);
            if has_id(row.vectors, query, length)? && may_have_session(&query[..length]) {
                query.truncate(length);
                strip_query_sessions(query);
                length = Some(query.len()).filter(|&left| left > 0)?;
                query.extend_from_slice(&[0; 2 * CHUNK]);
            }
            sorter.clear();
            for_each_piece(
                row.vectors,
                &AMPERSAND,
                query,
                0..length,
                #[inline(always)]
                |pair| {
                    sorter.push(prefix_of(query, pair.clone()), pair);
                },
            )?;
            sorter.write(query, |a, b| (key_of(a), a).cmp(&(key_of(b), b)), out);
        }
        Some(Answer::since(first, out))
    }
}

impl Shortcut for Surt<'_> {
    type Pattern = Untidy;
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Answer {
        self.try_answer(row, out).unwrap_or(Answer::UNKNOWN)
    }
}
