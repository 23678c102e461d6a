//! Tells the `?`, `#` and `%` of a chunk apart, and turns them into cuts.

use std::hint::select_unpredictable;

use crate::cuts::Tail;
use crate::isa::{Isa, Window};

/// The `?`, `#` and `%` of a chunk. Two masks are enough to tell the three apart:
///
/// ```text
/// text               /a%20?b#c
/// stops              .....1.1.    ? or #: the first ends the path
/// percent_or_hash    ..1....1.
/// hashes             .......1.    in both
/// percents           ..1......    in the second only
/// ```
#[derive(Clone, Copy, Default)]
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
    pub fn of_window<I: Isa>(window: Window<I>) -> Self {
        let Self { stops, percent_or_hash } = Self::of(window.isa, window.chunk);
        Self { stops: window.in_order(stops), percent_or_hash: window.in_order(percent_or_hash) }
    }

    /// Brings a tail up to date with a chunk at position `at`, which starts before all that it has seen.
    #[inline(always)]
    pub fn put_before(self, at: usize, tail: &mut Tail) {
        let first_or = |mask: u64, later| {
            select_unpredictable(mask == 0, later, at + mask.trailing_zeros() as usize)
        };
        tail.path_end = first_or(self.stops, tail.path_end);
        tail.query_end = first_or(self.stops & self.percent_or_hash, tail.query_end);
        tail.escaped |= self.percent_or_hash & !self.stops != 0;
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
        // `min` would be compiled to a branch here.
        *path_end = select_unpredictable(stop < *path_end, stop, *path_end);
        *escaped |= self.percent_or_hash & !self.stops != 0;
        let hashes = self.percent_or_hash & self.stops;
        if hashes != 0 {
            *query_end = (at + hashes.trailing_zeros()).min(*query_end);
        }
    }
}
