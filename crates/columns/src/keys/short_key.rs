//! Fixed-size keys, and a table that counts them.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// A key of up to 31 bytes, padded with zeros, with its length in the last byte. Most keys fit.
/// They are hashed and compared without branching on length, and lie next to their count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ShortKey([u8; 32]);

/// For each length, a mask for the key and a suffix with the length byte. Storing that byte on its
/// own would stall the vector load that follows.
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

    pub fn bytes(&self) -> &[u8] {
        &self.0[..usize::from(self.0[31])]
    }

    #[inline(always)]
    fn hash(&self, seed: &RandomState) -> u64 {
        let mut hasher = seed.build_hasher();
        self.0.as_chunks().0.iter().for_each(|&half| hasher.write_u128(u128::from_le_bytes(half)));
        hasher.finish()
    }
}

/// Counts short keys. Each entry is a key, its count, and a `T` that is set when the key is new.
#[derive(Default)]
pub(crate) struct ShortCounts<T> {
    pub entries: HashTable<(ShortKey, u64, T)>,
    seed: RandomState,
}

impl<T> ShortCounts<T> {
    #[inline(always)]
    pub fn hash(&self, key: &ShortKey) -> u64 {
        key.hash(&self.seed)
    }

    /// Prefetches the likely entries of these hashes, since each block of text evicts the table
    /// from the cache. The loop has no stores, so many loads are in flight at once.
    #[inline]
    pub fn warm(&self, hashes: impl Iterator<Item = u64>) {
        let likely = hashes.filter_map(|hash| self.entries.find(hash, |_| true));
        std::hint::black_box(likely.fold(0, |all, (key, n, _)| all ^ u64::from(key.0[0]) ^ n));
    }

    /// Adds `times` to the key's count, and returns whether the key is new.
    #[inline(always)]
    pub fn add(&mut self, key: &ShortKey, hash: u64, times: u64, extra: T) -> bool {
        if let Some((_, count, _)) = self.entries.find_mut(hash, |(known, ..)| known == key) {
            *count += times;
            return false;
        }
        self.entries.insert_unique(hash, (*key, times, extra), |entry| entry.0.hash(&self.seed));
        true
    }
}
