//! Finds query, fragment and escapes.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::tile::{TILE, TINY};
use crate::cuts::Tail;
use crate::isa::{CHUNK, Isa, Reach, Window};
use crate::{Columns, scalar};

/// The bytes that give a URL a tail.
pub(super) const RARE: [u8; 3] = *b"?#%";

/// The rows of a tile that may hold a [`RARE`] byte.
pub(super) struct Marks {
    /// Rows are written past `len` without a branch, and counted only if they are marked.
    pub rows: [u16; TILE + 2],
    pub len: usize,
}

impl Marks {
    #[inline(always)]
    pub fn new() -> Self {
        Self { rows: [0; _], len: 0 }
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u16] {
        &self.rows[..self.len]
    }

    /// Follows the rows to their places after blank ones are dropped.
    #[inline(always)]
    pub fn renumber(&mut self, new_rows: &[Option<u16>; TILE]) {
        for index in 0..std::mem::take(&mut self.len) {
            if let Some(row) = new_rows[usize::from(self.rows[index])] {
                self.rows[self.len] = row;
                self.len += 1;
            }
        }
    }

    /// Marks URLs that no line scan has seen, by their first and last 64 bytes.
    #[inline(always)]
    pub fn probe(&mut self, isa: impl Isa, text: &[u8], offsets: &[u32], lengths: &[u32]) {
        let (reach, mut len) = (Reach::new(text), 0);
        for (row, (&start, &length)) in offsets.iter().zip(lengths).enumerate() {
            let last_start = start + length.saturating_sub(CHUNK as u32);
            let marked = match (reach.get(start), reach.get(last_start)) {
                (Some(first), Some(last)) => {
                    // Both chunks share one mask. A short URL's are the same chunk, in which
                    // bits past its length are the next URL's:
                    //     text    /a/b /c?d
                    //     rare    .......1.    7 clean bytes, so /a/b is not marked
                    // A longer URL is marked by any bit, or by having bytes between its chunks.
                    let rare = isa.any_of(isa.load(first), RARE) | isa.any_of(isa.load(last), RARE);
                    // With no rare byte this is 128.
                    let clean = rare.trailing_zeros() + if rare == 0 { CHUNK as u32 } else { 0 };
                    clean < length
                }
                _ => true,
            };
            self.rows[len % TILE] = row as u16;
            len += usize::from(marked);
        }
        self.len = len;
    }
}

/// Gives every row an empty tail, and then finds those of the marked ones.
#[inline(always)]
pub(super) fn of_tile(
    isa: impl Isa,
    text: &[u8],
    rows: Range<usize>,
    marks: &Marks,
    columns: &mut Columns,
) {
    columns.path_end[rows.clone()].copy_from_slice(&columns.length[rows.clone()]);
    columns.query_end[rows.clone()].copy_from_slice(&columns.length[rows.clone()]);
    columns.escaped[rows.clone()].fill(false);
    for &marked in marks.rows() {
        let row = rows.start + usize::from(marked);
        let url = columns.url_range(row);
        let tail = match Reach::new(text).get(url.start as u32) {
            _ if url.len() < TINY => scalar::tail(&text[url]),
            Some(bytes) if url.len() <= 2 * CHUNK => of_short_url(isa, bytes, url.len()),
            _ => of_url(Window::at(isa, text, url.clone()), text, url),
        };
        columns.set_tail(row, tail);
    }
}

/// The tail of `text[url]`, whose first bytes are in `window`.
#[inline(always)]
pub(super) fn of_url<I: Isa>(mut window: Window<I>, text: &[u8], url: Range<usize>) -> Tail {
    let length = url.end - url.start;
    let mut tail = Tail { path_end: length, query_end: length, escaped: false };
    let mut at = 0;
    loop {
        let first = |mask: u64| {
            select_unpredictable(mask == 0, length, at + mask.trailing_zeros() as usize)
        };
        let hashes = window.equal(b'#');
        tail.path_end = tail.path_end.min(first(hashes | window.equal(b'?')));
        tail.query_end = tail.query_end.min(first(hashes));
        tail.escaped |= window.equal(b'%') != 0;
        at += CHUNK;
        if at >= length {
            return tail;
        }
        window = Window::at(window.isa, text, url.start + at..url.end);
    }
}

/// The tail of a URL that `bytes` start with. Having no loop, it has no branch to mispredict.
///
/// ```text
/// bytes       /a#b?c /%    the URL's length is 6
/// question    ....1....    4, but in the fragment
/// hash        ..1......    2, which ends both path and query
/// percent     ........1    8, which is past the end
/// ```
#[inline(always)]
fn of_short_url(isa: impl Isa, bytes: &[u8; 2 * CHUNK], length: usize) -> Tail {
    let [low, high]: &[[u8; CHUNK]; 2] = bytemuck::cast_ref(bytes);
    let (low, high) = (isa.load(low), isa.load(high));
    let mut firsts = [0; RARE.len()];
    for (first, byte) in firsts.iter_mut().zip(RARE) {
        let mask = u128::from(isa.equal(low, byte)) | u128::from(isa.equal(high, byte)) << CHUNK;
        *first = length.min(mask.trailing_zeros() as usize);
    }
    let [question, hash, percent] = firsts;
    Tail { path_end: question.min(hash), query_end: hash, escaped: percent < length }
}
