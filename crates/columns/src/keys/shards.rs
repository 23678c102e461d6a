//! A hash table that many workers fill at once, split into shards that each have a lock.

use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;

use super::arena::{Arena, EntryId, Key};
use super::table::{KeyTable, hash};
use crate::data::{Buckets, Texts};

/// Enough to make lock contention rare, and few enough that a block has several keys for each.
const SHARDS: usize = 64;

/// Picks a shard by the low bits of the hash. The tables use the high ones.
#[inline]
pub(super) fn shard_of(hash: u64) -> usize {
    hash as usize % SHARDS
}

pub(crate) struct Shards<const N: usize> {
    tables: [Mutex<KeyTable<N>>; SHARDS],
    seed: RandomState,
}

impl<const N: usize> Default for Shards<N> {
    fn default() -> Self {
        Self { tables: std::array::from_fn(|_| Mutex::default()), seed: RandomState::default() }
    }
}

impl<const N: usize> Shards<N> {
    /// Calls `visit` with the table, the index and the hash of each key. Equal keys come in order.
    #[inline]
    pub fn visit<'k>(
        &self,
        count: usize,
        key_at: impl Fn(usize) -> Key<'k>,
        mut visit: impl FnMut(&mut KeyTable<N>, usize, u64),
    ) {
        let hashes: Vec<u64> = (0..count).map(|index| hash(&self.seed, key_at(index))).collect();
        let numbered =
            hashes.iter().enumerate().map(|(index, &hash)| (shard_of(hash), (index, hash)));
        let by_shard = Buckets::new(SHARDS, numbered);

        // A shard that another worker holds is left for a second round.
        let mut left: Vec<usize> =
            (0..SHARDS).filter(|&shard| !by_shard.get(shard).is_empty()).collect();
        for may_wait in [false, true] {
            left.retain(|&shard| {
                let mut table = match self.tables[shard].try_lock() {
                    Ok(table) => table,
                    Err(_) if may_wait => {
                        self.tables[shard].lock().unwrap_or_else(PoisonError::into_inner)
                    }
                    Err(_) => return true,
                };
                let keys = by_shard.get(shard);
                table.warm(keys.iter().map(|&(_, hash)| hash));
                keys.iter().for_each(|&(index, hash)| visit(&mut table, index, hash));
                false
            });
        }
    }

    pub fn insert_all(&self, keys: &Texts<'_>) {
        let (buffer, spans) = (keys.buffer.view(), &keys.spans);
        let key_at = |row: usize| spans[row].get(buffer);
        self.visit(spans.len(), key_at, |table, row, hash| {
            table.entry(key_at(row), hash);
        });
    }

    /// The value of each key that has one.
    pub fn values(&self, keys: &Texts<'_>) -> Vec<Option<[u8; N]>> {
        let (key_at, mut values) = (|row: usize| keys.get(row), vec![None; keys.spans.len()]);
        self.visit(keys.spans.len(), key_at, |table, row, hash| {
            values[row] = table.get(key_at(row), hash)
        });
        values
    }

    #[cfg(feature = "arrays")]
    pub fn for_each_value(&self, mut each: impl FnMut([u8; N])) {
        for table in &self.tables {
            let table = table.lock().unwrap_or_else(PoisonError::into_inner);
            table.arena().for_each(|_, _, value| each(value));
        }
    }

    /// The [end](Arena::end) of each shard's entries.
    pub(super) fn ends(&self) -> Vec<EntryId> {
        let tables =
            self.tables.iter().map(|table| table.lock().unwrap_or_else(PoisonError::into_inner));
        tables.map(|table| table.arena().end()).collect()
    }

    /// Frees the hash tables, and keeps only the entries.
    pub fn into_arenas(self) -> Vec<Arena<N>> {
        self.into_parts().0.into_iter().map(KeyTable::into_arena).collect()
    }

    pub(super) fn into_parts(self) -> (Vec<KeyTable<N>>, RandomState) {
        let unlock = |table: Mutex<_>| table.into_inner().unwrap_or_else(PoisonError::into_inner);
        (self.tables.into_iter().map(unlock).collect(), self.seed)
    }
}
