//! Notes which chunks hold a `?`, `#` or `%`, so that only those are read again.

use std::hint::select_unpredictable;

use super::tile::MAX_CHUNKS;
use crate::isa::{CHUNK, Isa, Window};

/// The bytes that give a URL a tail.
pub(super) const MARKING: [u8; 3] = *b"?#%";

/// A flag for each of up to [`MAX_CHUNKS`] chunks. Setting one takes no branch.
pub(super) struct Marks {
    flags: [u8; MAX_CHUNKS],
}

impl Marks {
    #[inline(always)]
    pub fn new() -> Self {
        Self { flags: [0; _] }
    }

    /// Marks the chunk with this `number`, or clears its mark.
    #[inline(always)]
    pub fn note<I: Isa>(&mut self, isa: I, number: usize, chunk: I::Chunk) {
        self.flags[number] = u8::from(isa.has_any(chunk, MARKING));
    }

    /// Calls `visit` with the number of each marked chunk among the first `count`.
    ///
    /// The flags are bytes, so 64 of them are a chunk themselves, and one comparison finds them:
    ///
    /// ```text
    /// flags     0 1 0 0 1 1 0 0
    /// marked    . 1 . . 1 1 . .    chunks 1, 4 and 5
    /// ```
    #[inline(always)]
    pub fn for_each(&self, isa: impl Isa, count: usize, mut visit: impl FnMut(usize)) {
        for (group, flags) in self.flags.as_chunks().0[..count.div_ceil(CHUNK)].iter().enumerate() {
            let first = group * CHUNK;
            let mut marked = Window::new(isa, isa.load(flags), count - first).equal(1);
            while marked != 0 {
                visit((first + marked.trailing_zeros() as usize) % MAX_CHUNKS);
                marked &= marked - 1;
            }
        }
    }
}

/// The marking bytes of a chunk. Two masks are enough to tell the three apart:
///
/// ```text
/// text               /a%20?b#c
/// stops              .....1.1.    ? or #: the first ends the path
/// percent_or_hash    ..1....1.
/// hashes             .......1.    in both
/// percents           ..1......    in the second only
/// ```
#[derive(Clone, Copy)]
pub(super) struct TailBytes {
    stops: u64,
    percent_or_hash: u64,
}

impl TailBytes {
    #[inline(always)]
    pub fn of<I: Isa>(isa: I, chunk: I::Chunk) -> Self {
        Self { stops: isa.any_of(chunk, *b"?#"), percent_or_hash: isa.any_of(chunk, *b"%#") }
    }

    #[inline(always)]
    pub fn all(self) -> u64 {
        self.stops | self.percent_or_hash
    }

    /// Only those among the bytes of `mask`.
    #[inline(always)]
    pub fn within(self, mask: u64) -> Self {
        Self { stops: self.stops & mask, percent_or_hash: self.percent_or_hash & mask }
    }

    /// Brings a tail up to date with these bytes, whose chunk is at position `at`. The chunks of a
    /// URL may come in any order.
    #[inline(always)]
    pub fn update(self, at: u32, path_end: &mut u32, query_end: &mut u32, escaped: &mut bool) {
        let stop =
            select_unpredictable(self.stops == 0, u32::MAX, at + self.stops.trailing_zeros());
        *path_end = stop.min(*path_end);
        *escaped |= self.percent_or_hash & !self.stops != 0;
        let hashes = self.percent_or_hash & self.stops;
        if hashes != 0 {
            *query_end = (at + hashes.trailing_zeros()).min(*query_end);
        }
    }
}
