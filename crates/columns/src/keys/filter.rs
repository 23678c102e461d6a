//! A Bloom filter: it tells for certain that a key is absent, with one load and no loop.

use super::table::{ID_BITS, scale};

/// At this size, about one absent key in a hundred gets through.
const BITS_PER_KEY: usize = 16;

/// Each key sets up to three bits, all in one word. Only the high bits of its hash are used, which a table stores.
pub(crate) struct HashFilter(Vec<u64>);

impl HashFilter {
    pub fn new(keys: usize, hashes: impl Iterator<Item = u64>) -> Self {
        let mut words = vec![0; 1 + keys * BITS_PER_KEY / u64::BITS as usize];
        for hash in hashes {
            let index = scale(hash, words.len());
            words[index] |= bits_of(hash);
        }
        Self(words)
    }

    #[inline]
    pub fn may_hold(&self, hash: u64) -> bool {
        bits_of(hash) & !self.0[scale(hash, self.0.len())] == 0
    }
}

/// Keys of one word agree in their highest bits. Multiplying by a large odd number spreads the others over the
/// product's top, which gives three numbers of six bits.
#[inline]
fn bits_of(hash: u64) -> u64 {
    let mixed = (hash >> ID_BITS).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    1 << (mixed >> 58) | 1 << (mixed >> 52 & 63) | 1 << (mixed >> 46 & 63)
}
