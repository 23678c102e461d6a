//! Notes which chunks hold a `?`, `#` or `%`, so that only those are read again.

use super::tile::MAX_CHUNKS;
use crate::isa::{CHUNK, Isa, Window};

/// The bytes that give a URL a tail.
const MARKING: [u8; 3] = *b"?#%";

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

    /// Calls `each` with the number of every marked one among the first `count` chunks, from last to first.
    ///
    /// The flags are bytes, so 64 of them are a chunk themselves, and one comparison finds them:
    ///
    /// ```text
    /// flags     0 1 0 0 1 1 0 0
    /// marked    . 1 . . 1 1 . .    chunks 1, 4 and 5
    /// ```
    #[inline(always)]
    pub fn for_each<I: Isa>(&self, isa: I, count: usize, mut each: impl FnMut(usize)) {
        for (group, flags) in
            self.flags.as_chunks().0[..count.div_ceil(CHUNK)].iter().enumerate().rev()
        {
            let first = group * CHUNK;
            let mut marked = Window::new(isa, isa.load(flags), count - first).equal(1);
            while marked != 0 {
                let last = marked.ilog2();
                each((first + last as usize) % MAX_CHUNKS);
                marked ^= 1 << last;
            }
        }
    }
}
