//! A set of keys that is filled once, and then only asked.

use std::fmt;

use foldhash::fast::RandomState;

use super::shards::{Shards, shard_of};
use super::table::{KeyTable, hash};

pub(crate) struct KeySet {
    tables: Vec<KeyTable<0>>,
    seed: RandomState,
}

impl From<Shards<0>> for KeySet {
    fn from(shards: Shards<0>) -> Self {
        let (tables, seed) = shards.into_parts();
        Self { tables, seed }
    }
}

impl KeySet {
    #[inline]
    pub fn contains(&self, key: &[u8]) -> bool {
        let hash = hash(&self.seed, Some(key));
        self.tables[shard_of(hash)].contains(Some(key), hash)
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: usize = self.tables.iter().map(|table| table.arena().len()).sum();
        f.debug_struct("KeySet").field("keys", &keys).finish()
    }
}
