//! The path without vectors: the fallback, and the reference that every kernel must equal.

use crate::cuts::{Head, Tail};
use crate::grammar::{self, Search};
use crate::options::Options;
use crate::{Columns, Cuts, Reading};

/// Searches without vectors.
#[derive(Clone, Copy)]
pub(crate) struct WordSearch;

impl Search for WordSearch {
    #[inline(always)]
    fn first(self, byte: u8, bytes: &[u8]) -> Option<usize> {
        first_of([byte], bytes)
    }

    #[inline(always)]
    fn last(self, byte: u8, bytes: &[u8]) -> Option<usize> {
        let from = first_of([byte], bytes)?;
        bytes[from..].iter().rposition(|&other| other == byte).map(|at| from + at)
    }
}

/// Searches eight bytes at a time in a plain integer.
#[inline(always)]
fn first_of<const N: usize>(needles: [u8; N], bytes: &[u8]) -> Option<usize> {
    /// A 1 in every byte.
    const ONES: u64 = u64::MAX / 255;
    let search = |word: &[u8; 8]| {
        let hits = needles.iter().fold(0, |hits, &needle| {
            // A byte that equals the needle becomes 0, and subtracting 1 then sets its top bit. The
            // borrow may flag later bytes too, but never an earlier one.
            let difference = u64::from_le_bytes(*word) ^ (ONES * u64::from(needle));
            hits | (difference.wrapping_sub(ONES) & !difference & (ONES << 7))
        });
        (hits != 0).then(|| hits.trailing_zeros() as usize / 8)
    };
    let Some(last_word) = bytes.last_chunk() else {
        return bytes.iter().position(|byte| needles.contains(byte));
    };
    for (index, word) in bytes.as_chunks().0.iter().enumerate() {
        if let Some(at) = search(word) {
            return Some(8 * index + at);
        }
    }
    search(last_word).map(|at| bytes.len() - 8 + at)
}

pub(crate) fn split(url: &[u8], reading: Reading) -> Cuts {
    let (head, tail) = head_and_tail(url, reading);
    Cuts::new(head, tail, url.len())
}

pub(crate) fn split_lines(text: &[u8], options: Options, columns: &mut Columns) {
    let mut start = 0;
    while start < text.len() {
        let end = WordSearch.first(b'\n', &text[start..]).map_or(text.len(), |end| start + end);
        let url = grammar::trim_line(text, start..end);
        if options.keep_blank || !url.is_empty() {
            let row = columns.len;
            columns.make_room(row + 1);
            columns.offset[row] = url.start as u32;
            columns.length[row] = url.len() as u32;
            columns.len += 1;
        }
        columns.line_count += 1;
        start = end + 1;
    }
    split_rows(text, options, columns);
}

/// Fills in the cuts of rows whose offset and length are set.
pub(crate) fn split_rows(text: &[u8], options: Options, columns: &mut Columns) {
    let Options { reading, heads_only, .. } = options;
    if heads_only {
        return split_heads(text, reading, columns);
    }
    for row in 0..columns.len {
        let (head, tail) = head_and_tail(&text[columns.url_range(row)], reading);
        columns.set_head(row, head);
        columns.set_tail(row, tail);
    }
}

fn split_heads(text: &[u8], reading: Reading, columns: &mut Columns) {
    for row in 0..columns.len {
        let url = &text[columns.url_range(row)];
        let path_end = first_of(*b"?#", url).unwrap_or(url.len());
        columns.set_head(row, grammar::head(WordSearch, url, path_end, reading));
        columns.set_tail(row, Tail::empty(url.len()));
    }
}

#[inline(always)]
fn head_and_tail(url: &[u8], reading: Reading) -> (Head, Tail) {
    let tail = tail(url);
    (grammar::head(WordSearch, url, tail.path_end, reading), tail)
}

#[inline(always)]
pub(crate) fn tail(url: &[u8]) -> Tail {
    let Some(from) = first_of(*b"?#%", url) else {
        return Tail::empty(url.len());
    };
    let find = |byte, end| WordSearch.first(byte, &url[from..end]).map(|at| from + at);
    let query_end = find(b'#', url.len()).unwrap_or(url.len());
    let path_end = find(b'?', query_end).unwrap_or(query_end);
    Tail { path_end, query_end, escaped: find(b'%', url.len()).is_some() }
}
