//! Notes which chunks hold a `?`, `#` or `%`, so that only those are read again.

use super::tail_bytes::TailBytes;
use super::tile::MAX_CHUNKS;
use crate::isa::{CHUNK, Isa, Window};

/// The bytes that give a URL a tail.
pub(super) const MARKING: [u8; 3] = *b"?#%";

/// A flag for each of up to [`MAX_CHUNKS`] chunks. Setting one takes no branch.
pub(super) struct Marks {
    flags: [u8; MAX_CHUNKS],
    marked: [MarkedChunk; MAX_CHUNKS],
}

/// What the second reading finds in a chunk.
#[derive(Clone, Copy, Default)]
pub(super) struct MarkedChunk {
    pub number: usize,
    pub found: TailBytes,
}

impl Marks {
    #[inline(always)]
    pub fn new() -> Self {
        Self { flags: [0; _], marked: [MarkedChunk::default(); _] }
    }

    /// Marks the chunk with this `number`, or clears its mark.
    #[inline(always)]
    pub fn note<I: Isa>(&mut self, isa: I, number: usize, chunk: I::Chunk) {
        self.flags[number] = u8::from(isa.has_any(chunk, MARKING));
    }

    /// Reads the marked ones among the first `count` chunks again; `load` gives a chunk by its
    /// number. Listing them first keeps the caller's branches from waiting for vector results.
    ///
    /// The flags are bytes, so 64 of them are a chunk themselves, and one comparison finds them:
    ///
    /// ```text
    /// flags     0 1 0 0 1 1 0 0
    /// marked    . 1 . . 1 1 . .    chunks 1, 4 and 5
    /// ```
    #[inline(always)]
    pub fn read_again<I: Isa>(
        &mut self,
        isa: I,
        count: usize,
        load: impl Fn(usize) -> I::Chunk,
    ) -> &[MarkedChunk] {
        let mut listed = 0;
        for (group, flags) in self.flags.as_chunks().0[..count.div_ceil(CHUNK)].iter().enumerate() {
            let first = group * CHUNK;
            let mut marked = Window::new(isa, isa.load(flags), count - first).equal(1);
            while marked != 0 {
                let number = (first + marked.trailing_zeros() as usize) % MAX_CHUNKS;
                self.marked[listed % MAX_CHUNKS] =
                    MarkedChunk { number, found: TailBytes::of(isa, load(number)) };
                listed += 1;
                marked &= marked - 1;
            }
        }
        &self.marked[..listed]
    }
}
