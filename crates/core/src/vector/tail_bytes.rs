//! Tells the `?`, `#` and `%` of a chunk apart, and turns them into cuts.

use std::hint::select_unpredictable;

use crate::isa::Isa;

/// The `?`, `#` and `%` of a chunk. Two masks are enough to tell the three apart:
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
    pub stops: u64,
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

    #[inline(always)]
    pub fn hashes(self) -> u64 {
        self.percent_or_hash & self.stops
    }

    #[inline(always)]
    pub fn percents(self) -> u64 {
        self.percent_or_hash & !self.stops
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
        // `min` would be compiled to a branch here.
        *path_end = select_unpredictable(stop < *path_end, stop, *path_end);
        *escaped |= self.percents() != 0;
        let hashes = self.hashes();
        if hashes != 0 {
            *query_end = (at + hashes.trailing_zeros()).min(*query_end);
        }
    }
}
