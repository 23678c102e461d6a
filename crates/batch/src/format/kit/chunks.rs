//! Reads a text 64 bytes at a time, from any position, as if line ends followed it for ever.
//!
//! A search that stops at a line end therefore needs no other test for the end of the text.

use urlslice_core::{ByteSet, Vectors};

/// Bytes in a chunk. A mask has one bit for each, the lowest for the first.
pub(crate) const CHUNK: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Chunks<'t, V> {
    pub vectors: V,
    pub text: &'t [u8],
}

impl<V: Vectors> Chunks<'_, V> {
    #[inline(always)]
    pub fn byte(self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(b'\n')
    }

    #[inline(always)]
    pub fn load(self, at: usize) -> V::Chunk {
        match self.text.get(at..at + CHUNK).and_then(<[u8]>::first_chunk) {
            Some(bytes) => self.vectors.load(bytes),
            None => self.vectors.load(&padded(self.text, at)),
        }
    }

    /// The first position from `at` on whose byte is in `set`, which must hold the line end.
    #[inline(always)]
    pub fn find(self, set: &ByteSet, mut at: usize) -> usize {
        loop {
            let found = self.vectors.members(self.load(at), set);
            if found != 0 {
                return at + found.trailing_zeros() as usize;
            }
            at += CHUNK;
        }
    }
}

#[cold]
fn padded(text: &[u8], at: usize) -> [u8; CHUNK] {
    let (rest, mut chunk) = (text.get(at..).unwrap_or_default(), [b'\n'; CHUNK]);
    chunk[..rest.len()].copy_from_slice(rest);
    chunk
}

/// The bits below the lowest one of `mask`, or all bits if it has none.
///
/// ```text
/// mask        ...1..1.
/// mask - 1    111...1.
/// and !mask   111.....
/// ```
#[inline(always)]
pub(crate) fn before_first(mask: u64) -> u64 {
    mask.wrapping_sub(1) & !mask
}
