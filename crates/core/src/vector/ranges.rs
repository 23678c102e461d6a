//! Finds the tails of URLs whose ranges are given.
//!
//! A loop over one URL's chunks would end at a point that the CPU cannot predict. So the chunks of
//! many URLs go into one list, which is then marked and read again as a buffer of lines would be:
//!
//! ```text
//! row          0      1                 2
//! range        0..40  500..650          900..970
//! positions    0      500   564   628   900   964
//! marked       no     no    yes   no    no    no
//! ```
//!
//! A URL's last chunk runs on into other bytes. They may mark it, but the second reading masks
//! them off.

use std::ops::Range;

use super::marks::Marks;
use super::padded::Padded;
use super::tail_bytes::TailBytes;
use super::tile::{MAX_CHUNKS, TILE, tile_mut};
use crate::Columns;
use crate::isa::{CHUNK, Isa, Lanes, first_bits, prefetch, rarely};

/// This many chunks of a URL are listed at once, whether or not it has them.
const EAGER: usize = 16;

/// Where those chunks start in their URL.
const STEPS: [u32; EAGER] = {
    let (mut steps, mut index) = ([0; EAGER], 0);
    while index < EAGER {
        steps[index] = (index * CHUNK) as u32;
        index += 1;
    }
    steps
};

/// While one chunk is marked, the chunk this far down the list is fetched from memory.
const AHEAD: usize = 64;

/// Chunks that wait to be read. Entries past the listed ones are rubbish.
pub(super) struct ChunkList {
    /// Where each is in the buffer.
    positions: [u32; MAX_CHUNKS + AHEAD],
    /// The row in the tile that each belongs to.
    rows: [u32; MAX_CHUNKS],
    marks: Marks,
}

/// Gives every row an empty tail.
#[inline(always)]
pub(super) fn clear_tails(rows: Range<usize>, columns: &mut Columns) {
    columns.path_end[rows.clone()].copy_from_slice(&columns.length[rows.clone()]);
    columns.query_end[rows.clone()].copy_from_slice(&columns.length[rows.clone()]);
    columns.escaped[rows].fill(false);
}

impl ChunkList {
    #[inline(always)]
    pub fn new() -> Self {
        Self { positions: [0; _], rows: [0; _], marks: Marks::new() }
    }

    /// Finds the tails of a tile's `rows`, which must start out empty.
    #[inline(always)]
    pub fn find_tails<I: Isa>(
        &mut self,
        isa: I,
        text: &[u8],
        rows: Range<usize>,
        columns: &mut Columns,
    ) {
        let offsets = &*tile_mut(&mut columns.offset, rows.start);
        let lengths = &*tile_mut(&mut columns.length, rows.start);
        let path_ends = tile_mut(&mut columns.path_end, rows.start);
        let query_ends = tile_mut(&mut columns.query_end, rows.start);
        let escaped = tile_mut(&mut columns.escaped, rows.start);
        let mut zeros = [0; _];
        let padded = Padded::new(text, &mut zeros);
        let mut next = Place { row: 0, at: 0 };
        while next.row < rows.len() {
            let count = self.fill(isa, &offsets[..rows.len()], lengths, &mut next);
            self.mark(isa, text, padded, count);
            self.marks.for_each(
                isa,
                count,
                #[inline(always)]
                |number| {
                    let (position, row) =
                        (self.positions[number], self.rows[number] as usize % TILE);
                    let at = position - offsets[row];
                    let found = TailBytes::of(isa, isa.load(padded.chunk(position)));
                    let found = found.within(first_bits((lengths[row] - at) as usize));
                    found.update(at, &mut path_ends[row], &mut query_ends[row], &mut escaped[row]);
                },
            );
        }
    }

    /// Lists chunks from `next` on, until the list is full. Returns how many it holds.
    #[inline(always)]
    fn fill<I: Isa>(
        &mut self,
        isa: I,
        offsets: &[u32],
        lengths: &[u32; TILE],
        next: &mut Place,
    ) -> usize {
        let Place { mut row, mut at } = *next;
        let mut count = 0;
        while row < offsets.len() && count <= MAX_CHUNKS - EAGER {
            for lane in (0..EAGER).step_by(I::LANES) {
                let positions = Lanes::load(isa, &STEPS, lane) + (offsets[row] + at);
                positions.store(&mut self.positions, count + lane);
                Lanes::splat(isa, row as u32).store(&mut self.rows, count + lane);
            }
            let chunks = ((lengths[row] - at) as usize).div_ceil(CHUNK);
            if chunks > EAGER {
                rarely();
                (count, at) = (count + EAGER, at + (EAGER * CHUNK) as u32);
            } else {
                (count, at, row) = (count + chunks, 0, row + 1);
            }
        }
        *next = Place { row, at };
        count
    }

    #[inline(always)]
    fn mark(&mut self, isa: impl Isa, text: &[u8], padded: Padded, count: usize) {
        for number in 0..count.min(MAX_CHUNKS) {
            prefetch(text, self.positions[number + AHEAD] as usize);
            self.marks.note(isa, number, isa.load(padded.chunk(self.positions[number])));
        }
    }
}

/// A byte of one of the tile's URLs.
#[derive(Clone, Copy)]
struct Place {
    row: usize,
    at: u32,
}
