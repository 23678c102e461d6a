//! Gives the `?`, `#` and `%` of a marked chunk to the lines that they are on.

use std::hint::select_unpredictable;

use super::tail_bytes::TailBytes;
use super::tile::TILE;

/// Stands for the position of a byte that a line does not hold.
const NOWHERE: u32 = u32::MAX;

/// The place for what a chunk does not have. Writing there spares a branch.
const UNUSED: usize = TILE + 1;

/// The tails of a tile's lines, and then of the *open* line, which runs on into the next tile.
/// Positions count from the start of the buffer, since lines are not yet trimmed.
pub(super) struct LineTails {
    /// Each line's first `?` or `#`.
    pub stops: [u32; UNUSED + 1],
    /// Each line's first `#`.
    pub hashes: [u32; UNUSED + 1],
    pub escaped: [bool; UNUSED + 1],
}

impl LineTails {
    #[inline(always)]
    pub fn new() -> Self {
        Self { stops: [NOWHERE; _], hashes: [NOWHERE; _], escaped: [false; _] }
    }

    /// Takes in the chunk at position `at`, which starts on `first_line` and has these line `ends`.
    /// Chunks must come from last to first, since each overwrites what a later one has found.
    ///
    /// The loop turns once for each line that has something, which is seldom more than once.
    ///
    /// ```text
    /// text          ab$c?d%$e#$    $ stands for a line end
    /// ends          ..1....1..1
    /// left          ....1.1..1.
    /// to_first      11111......    one line ends here, so the first find is on the second line
    /// this_line     11111111...    up to the next end: the ? and the %
    /// ```
    #[inline(always)]
    pub fn add(&mut self, mut found: TailBytes, at: u32, ends: u64, first_line: usize) {
        let mut left = found.all();
        loop {
            let to_first = up_to_lowest(left);
            let line = (first_line + (ends & to_first).count_ones() as usize).min(TILE);
            let this_line = up_to_lowest(ends & !to_first);
            let own = found.within(this_line);
            let place = |mask: u64| select_unpredictable(mask == 0, UNUSED, line);
            self.stops[place(own.stops)] = at + own.stops.trailing_zeros();
            self.escaped[place(own.percents())] = true;
            if own.hashes() != 0 {
                self.hashes[line] = at + own.hashes().trailing_zeros();
            }
            left &= !this_line;
            if left == 0 {
                return;
            }
            found = found.within(left);
        }
    }

    /// Forgets the `lines` that have ended, so that the open line comes first.
    #[inline(always)]
    pub fn start_next_tile(&mut self, lines: usize) {
        self.stops[0] = self.stops[lines];
        self.hashes[0] = self.hashes[lines];
        self.escaped[0] = self.escaped[lines];
        self.stops[1..=lines].fill(NOWHERE);
        self.hashes[1..=lines].fill(NOWHERE);
        self.escaped[1..=lines].fill(false);
    }
}

/// The lowest set bit and all below it, or every bit if none is set.
///
/// ```text
/// mask        ...1.1
/// mask - 1    111..1
/// differ      1111..
/// ```
#[inline(always)]
fn up_to_lowest(mask: u64) -> u64 {
    mask ^ mask.wrapping_sub(1)
}
