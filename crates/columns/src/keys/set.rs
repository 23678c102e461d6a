//! A set of keys that is built once, and is then read-only.

use std::fmt;

use foldhash::fast::RandomState;

use super::arena::EntryId;
use super::shards::{Shards, shard_of};
use super::table::{KeyTable, hash, scale};

use crate::data::Texts;

/// At this size, the filter has about one false positive in 16.
const FILTER_BITS_PER_KEY: usize = 16;

pub(crate) struct KeySet {
    tables: Vec<KeyTable<0>>,
    /// A Bloom filter with one hash. Most look-ups miss, and it rejects them with a predictable
    /// branch, which probing a table does not.
    filter: Vec<u64>,
    seed: RandomState,
    /// For each list, where its keys end in each table. So a key needs no room to name its list.
    list_ends: Vec<Vec<EntryId>>,
}

/// Gathers the keys of one list after another.
#[derive(Default)]
pub(crate) struct KeySetBuilder {
    shards: Shards<0>,
    list_ends: Vec<Vec<EntryId>>,
}

impl KeySetBuilder {
    pub fn add(&mut self, keys: &Texts<'_>) {
        self.shards.insert_all(keys);
    }

    pub fn end_list(&mut self) {
        self.list_ends.push(self.shards.ends());
    }

    pub fn finish(self) -> KeySet {
        let (tables, seed) = self.shards.into_parts();
        let keys: usize = tables.iter().map(|table| table.arena().len()).sum();
        let mut filter = vec![0; 1 + keys * FILTER_BITS_PER_KEY / u64::BITS as usize];
        for hash in tables.iter().flat_map(KeyTable::high_hashes) {
            let (word, bit) = filter_bit(&filter, hash);
            filter[word] |= bit;
        }
        KeySet { tables, filter, seed, list_ends: self.list_ends }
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

    /// The number of the first list that has the key.
    pub fn list_of(&self, key: &[u8]) -> Option<usize> {
        let hash = hash(&self.seed, Some(key));
        let id = self.tables[shard_of(hash)].id_of(Some(key), hash)?;
        Some(self.list_ends.partition_point(|ends| ends[shard_of(hash)] <= id))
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
