//! Finds query, fragment and escapes.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::{TILE, bytes_at};
use crate::Columns;
use crate::cuts::Tail;
use crate::isa::{BLOCK, Isa, Window};

/// The bytes that give a URL a tail.
pub(super) const RARE: [u8; 3] = *b"?#%";

/// The rows of a tile that may hold a [`RARE`] byte.
pub(super) struct Marks {
    rows: [u16; TILE],
    len: usize,
}

impl Marks {
    #[inline(always)]
    pub fn new() -> Self {
        Self { rows: [0; TILE], len: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn push_if(&mut self, marked: bool, row: usize) {
        self.rows[self.len % TILE] = row as u16;
        self.len += usize::from(marked);
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [u16] {
        &mut self.rows[..self.len]
    }

    /// Marks URLs that no line scan has seen, by their first and last 64 bytes.
    #[inline(always)]
    pub fn probe(&mut self, isa: impl Isa, text: &[u8], offsets: &[u32], lengths: &[u32]) {
        self.clear();
        for (row, (&start, &length)) in offsets.iter().zip(lengths).enumerate() {
            let last_start = start + length.saturating_sub(BLOCK as u32);
            let marked = match (bytes_at(text, start), bytes_at(text, last_start)) {
                (Some(first), Some(last)) => {
                    let rare = isa.any_of(isa.load(first), RARE) | isa.any_of(isa.load(last), RARE);
                    // With no rare byte this is 64, which only a long URL exceeds.
                    let clean = rare.trailing_zeros() + if rare == 0 { BLOCK as u32 } else { 0 };
                    clean < length
                }
                _ => true,
            };
            self.push_if(marked, row);
        }
    }
}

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
    for &marked in &marks.rows[..marks.len] {
        let row = rows.start + usize::from(marked);
        let url = columns.url_range(row);
        columns.set_tail(row, of_url(Window::at(isa, text, url.clone()), text, url));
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
        at += BLOCK;
        if at >= length {
            return tail;
        }
        window = Window::at(window.isa, text, url.start + at..url.end);
    }
}
