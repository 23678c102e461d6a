//! A set of keys that is built once, and is then read-only.

use std::fmt;

use foldhash::fast::RandomState;

use super::shards::{Shards, shard_of};
use super::table::{KeyTable, hash, scale};

/// At this size, the filter has about one false positive in 16.
const FILTER_BITS_PER_KEY: usize = 16;

pub(crate) struct KeySet {
    tables: Vec<KeyTable<0>>,
    /// A Bloom filter with one hash. Most look-ups miss, and it rejects them with a predictable
    /// branch, which probing a table does not.
    filter: Vec<u64>,
    seed: RandomState,
}

impl From<Shards<0>> for KeySet {
    fn from(shards: Shards<0>) -> Self {
        let (tables, seed) = shards.into_parts();
        let keys: usize = tables.iter().map(|table| table.arena().len()).sum();
        let mut filter = vec![0; 1 + keys * FILTER_BITS_PER_KEY / u64::BITS as usize];
        for hash in tables.iter().flat_map(KeyTable::high_hashes) {
            let (word, bit) = filter_bit(&filter, hash);
            filter[word] |= bit;
        }
        Self { tables, filter, seed }
    }
}

/// The filter's word and bit for a hash. Only the high bits, which a table stores, are used.
#[inline]
fn filter_bit(filter: &[u64], hash: u64) -> (usize, u64) {
    let bit = scale(hash, filter.len() * u64::BITS as usize);
    (bit / u64::BITS as usize, 1 << (bit % u64::BITS as usize))
}

impl KeySet {
    /// Calls `each` with every key, in no particular order.
    pub fn for_each(&self, mut each: impl FnMut(&[u8])) {
        for table in &self.tables {
            table.arena().for_each(|_, key, _| each(key.unwrap_or_default()));
        }
    }

    #[inline]
    pub fn contains(&self, key: &[u8]) -> bool {
        let hash = hash(&self.seed, Some(key));
        let (word, bit) = filter_bit(&self.filter, hash);
        self.filter[word] & bit != 0 && self.tables[shard_of(hash)].contains(Some(key), hash)
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: usize = self.tables.iter().map(|table| table.arena().len()).sum();
        f.debug_struct("KeySet").field("keys", &keys).finish()
    }
}
