//! A set of keys that is built once, and is then read-only.

use std::fmt;

use foldhash::fast::RandomState;

use super::arena::EntryId;
use super::filter::HashFilter;
use super::shards::{Shards, shard_of};
use super::table::{KeyTable, hash};

use crate::data::Texts;

pub(crate) struct KeySet {
    tables: Vec<KeyTable<0>>,
    /// Most look-ups miss, and this rejects them with a predictable branch, which probing a table does not.
    filter: HashFilter,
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
        let filter = HashFilter::new(keys, tables.iter().flat_map(KeyTable::high_hashes));
        KeySet { tables, filter, seed, list_ends: self.list_ends }
    }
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

    /// Calls `found` with the index of each key that is in the set, and the number of its first list. This is quicker
    /// than one key at a time, since the loads from the filter overlap.
    #[inline]
    pub fn find_all<'k>(
        &self,
        count: usize,
        key_at: impl Fn(usize) -> &'k [u8],
        mut found: impl FnMut(usize, usize),
    ) {
        let hashes: Vec<u64> =
            (0..count).map(|index| hash(&self.seed, Some(key_at(index)))).collect();
        for (index, _) in hashes.iter().enumerate().filter(|&(_, &hash)| self.filter.may_hold(hash))
        {
            self.list_of(key_at(index)).inspect(|&list| found(index, list));
        }
    }

    #[inline]
    pub fn contains(&self, key: &[u8]) -> bool {
        let hash = hash(&self.seed, Some(key));
        self.filter.may_hold(hash) && self.tables[shard_of(hash)].contains(Some(key), hash)
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: usize = self.tables.iter().map(|table| table.arena().len()).sum();
        f.debug_struct("KeySet").field("keys", &keys).finish()
    }
}
