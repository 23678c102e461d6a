//! Finds query, fragment and escapes.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::tile::{TILE, tile_mut};
use crate::Columns;
use crate::cuts::Tail;
use crate::isa::{CHUNK, Isa, Reach, Window};

/// The bytes that give a URL a tail.
pub(super) const RARE: [u8; 3] = *b"?#%";

/// So few URLs are finished one by one, and not in rounds.
const FEW_ROWS: usize = 2;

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
}

/// Gives every row an empty tail.
#[inline(always)]
pub(super) fn clear(rows: Range<usize>, columns: &mut Columns) {
    columns.path_end[rows.clone()].copy_from_slice(&columns.length[rows.clone()]);
    columns.query_end[rows.clone()].copy_from_slice(&columns.length[rows.clone()]);
    columns.escaped[rows].fill(false);
}

/// Finds the tails of some `rows` of the tile that starts at `first_row`.
///
/// A loop over one URL's chunks would end at a point that the CPU cannot predict. So each *round*
/// reads one chunk of every URL, and lists those that go on:
///
/// ```text
/// row          0     1     2     3
/// length       40    150   70    64
/// round 0      x     x     x     x     bytes 0..64
/// round 1            x     x           bytes 64..128
/// round 2            x                 bytes 128..192
/// ```
#[inline(always)]
pub(super) fn of_rows(
    isa: impl Isa,
    text: &[u8],
    first_row: usize,
    rows: impl Iterator<Item = usize>,
    columns: &mut Columns,
) {
    let mut tile = TileTails {
        text,
        offsets: tile_mut(&mut columns.offset, first_row),
        lengths: tile_mut(&mut columns.length, first_row),
        path_ends: tile_mut(&mut columns.path_end, first_row),
        query_ends: tile_mut(&mut columns.query_end, first_row),
        escaped: tile_mut(&mut columns.escaped, first_row),
    };
    // Every row is written to the list, and the next overwrites it unless it goes on.
    let (mut unfinished, mut count) = ([0_u16; TILE], 0);
    for row in rows {
        unfinished[count % TILE] = row as u16;
        count += usize::from(tile.read_chunk::<true>(isa, row % TILE, 0));
    }
    let mut at = CHUNK as u32;
    while count > FEW_ROWS {
        for index in 0..std::mem::take(&mut count) {
            let row = unfinished[index % TILE];
            unfinished[count % TILE] = row;
            count += usize::from(tile.read_chunk::<false>(isa, usize::from(row) % TILE, at));
        }
        at += CHUNK as u32;
    }
    for &row in &unfinished[..count] {
        let mut at = at;
        while tile.read_chunk::<false>(isa, usize::from(row) % TILE, at) {
            at += CHUNK as u32;
        }
    }
}

/// A tile's part of the columns that tails are found from and written to.
struct TileTails<'a> {
    text: &'a [u8],
    offsets: &'a [u32; TILE],
    lengths: &'a [u32; TILE],
    path_ends: &'a mut [u32; TILE],
    query_ends: &'a mut [u32; TILE],
    escaped: &'a mut [bool; TILE],
}

impl TileTails<'_> {
    /// Brings a row's tail up to date with its 64 bytes from `at`, and says whether more follow.
    ///
    /// Two masks are enough to tell three bytes apart:
    ///
    /// ```text
    /// URL                /a%20?b#c
    /// stops              .....1.1.    ? or #: the first ends the path
    /// percent_or_hash    ..1....1.
    /// in both            .......1.    #
    /// in the second only ..1......    %
    /// ```
    #[inline(always)]
    fn read_chunk<const IS_FIRST: bool>(&mut self, isa: impl Isa, row: usize, at: u32) -> bool {
        let (position, length) = (self.offsets[row] + at, self.lengths[row]);
        let mut padded;
        let bytes = match Reach::new(self.text).get(position) {
            Some(bytes) => bytes,
            None => {
                let rest = &self.text[position as usize..];
                padded = [0; CHUNK];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let left = (length - at) as usize;
        let window = Window::new(isa, isa.load(bytes), left);
        let (stops, percent_or_hash) = (window.any_of(*b"?#"), window.any_of(*b"%#"));

        let stop = select_unpredictable(stops == 0, length, at + stops.trailing_zeros());
        let has_percent = percent_or_hash & !stops != 0;
        if IS_FIRST {
            (self.path_ends[row], self.query_ends[row]) = (stop, length);
            self.escaped[row] = has_percent;
        } else {
            self.path_ends[row] = self.path_ends[row].min(stop);
            self.escaped[row] |= has_percent;
        }
        let hashes = stops & percent_or_hash;
        if hashes != 0 {
            self.query_ends[row] = self.query_ends[row].min(at + hashes.trailing_zeros());
        }
        left > CHUNK
    }
}

/// The tail of `text[url]`, whose first bytes are in `window`.
#[inline(always)]
pub(super) fn of_url<I: Isa>(mut window: Window<I>, text: &[u8], url: Range<usize>) -> Tail {
    let length = url.end - url.start;
    let mut tail = Tail::empty(length);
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
