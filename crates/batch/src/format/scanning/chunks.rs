//! Reads a text 64 bytes at a time, from any position, as if line ends followed it for ever.
//!
//! A search that stops at a line end therefore needs no other test for the end of the text.

use std::hint::select_unpredictable;

use urlslice_core::{ByteSet, Vectors};

/// Bytes in a chunk. A mask has one bit for each, the lowest for the first.
pub(crate) const CHUNK: usize = 64;

/// Most URLs are no longer than this many chunks.
pub(crate) const URL_CHUNKS: usize = 3;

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
        self.load_several::<1>(at)[0]
    }

    /// The bytes are chosen before any is loaded, since a call would push vectors onto the stack.
    #[inline(always)]
    pub fn load_several<const CHUNKS: usize>(self, at: usize) -> [V::Chunk; CHUNKS] {
        let last;
        let in_text = self.text.get(at..at + CHUNKS * CHUNK);
        let bytes = match in_text.and_then(|bytes| bytes.as_chunks().0.first_chunk::<CHUNKS>()) {
            Some(bytes) => bytes,
            None => {
                last = padded(self.text, at);
                &last
            }
        };
        let mut chunks = [self.vectors.load(&bytes[0]); CHUNKS];
        for index in 1..CHUNKS {
            chunks[index] = self.vectors.load(&bytes[index]);
        }
        chunks
    }

    /// The first position from `at` on whose byte is in `set`, which must hold the line end.
    #[inline(always)]
    pub fn find(self, set: &ByteSet, at: usize) -> usize {
        self.find_in_steps::<1>(set, at)
    }

    /// As `find`, with one test for every `CHUNKS` chunks. Where a search ends cannot be predicted,
    /// and a wrong guess costs more than a few chunks too many.
    #[inline(always)]
    pub fn find_in_steps<const CHUNKS: usize>(self, set: &ByteSet, mut at: usize) -> usize {
        loop {
            let mut masks = [0; CHUNKS];
            for (mask, chunk) in masks.iter_mut().zip(self.load_several::<CHUNKS>(at)) {
                *mask = self.vectors.members(chunk, set);
            }
            if let Some(found) = first_bit(masks) {
                return at + found;
            }
            at += CHUNKS * CHUNK;
        }
    }
}

/// The position of the first set bit in the masks of consecutive chunks, found without a branch.
#[inline(always)]
pub(crate) fn first_bit<const CHUNKS: usize>(masks: [u64; CHUNKS]) -> Option<usize> {
    let mut first = 0;
    for mask in masks.into_iter().rev() {
        first = select_unpredictable(mask == 0, CHUNK + first, mask.trailing_zeros() as usize);
    }
    (first < CHUNKS * CHUNK).then_some(first)
}

#[cold]
fn padded<const CHUNKS: usize>(text: &[u8], at: usize) -> [[u8; CHUNK]; CHUNKS] {
    let (rest, mut chunks) = (text.get(at..).unwrap_or_default(), [[b'\n'; CHUNK]; CHUNKS]);
    chunks.as_flattened_mut()[..rest.len()].copy_from_slice(rest);
    chunks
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
