//! Keys of a fixed size, for tallies.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;

/// Up to 31 bytes, then zeros, then their number. Most keys fit, and are then hashed and compared
/// with no branch on their length, in the cache line that has their count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ShortKey([u8; 32]);

/// By length. Storing the last byte on its own would stall the vector load that follows.
static MASKS_AND_SUFFIXES: [([u8; 32], [u8; 32]); 32] = {
    let (mut table, mut length) = ([([0; 32], [0; 32]); 32], 1);
    while length < 32 {
        table[length].0 = table[length - 1].0;
        table[length].0[length - 1] = 0xff;
        table[length].1[31] = length as u8;
        length += 1;
    }
    table
};

impl ShortKey {
    pub const MAX_BYTES: usize = 31;
    pub const EMPTY: Self = Self([0; 32]);

    /// `from_start` is the key and whatever follows it in its buffer. A longer key is cut short.
    #[inline(always)]
    pub fn new(from_start: &[u8], length: usize) -> Self {
        let length = length.min(Self::MAX_BYTES);
        let (mask, suffix) = &MASKS_AND_SUFFIXES[length];
        let mut padded;
        let bytes: &[u8; 32] = match from_start.first_chunk() {
            Some(bytes) => bytes,
            None => {
                padded = [0; 32];
                padded[..length].copy_from_slice(&from_start[..length]);
                &padded
            }
        };
        Self(std::array::from_fn(|at| bytes[at] & mask[at] | suffix[at]))
    }

    pub fn first_byte(&self) -> u8 {
        self.0[0]
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0[..usize::from(self.0[31])]
    }

    #[inline(always)]
    pub fn hash(&self, seed: &RandomState) -> u64 {
        let mut hasher = seed.build_hasher();
        self.0.as_chunks().0.iter().for_each(|&half| hasher.write_u128(u128::from_le_bytes(half)));
        hasher.finish()
    }
}
