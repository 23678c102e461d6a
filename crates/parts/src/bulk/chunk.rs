//! The bytes that are compared at once.

/// Bytes in a chunk. A mask has one bit for each, the lowest for the first.
pub(crate) const CHUNK: usize = 64;

/// The mask of a chunk's first `count` bytes, or of them all.
#[inline(always)]
pub(crate) fn first_bits(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count.min(CHUNK) as u32)
}
