//! Tables that many workers fill at once. Each key belongs to one, and each has its own lock.

use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;

use super::arena::{Arena, Key};
use super::table::{KeyTable, hash};

/// Enough that workers seldom meet, and few enough that a block has several keys for each.
const SHARDS: usize = 64;

/// By the low bits of the hash. The tables use the high ones.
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
        // A counting sort by shard.
        let hashes: Vec<u64> = (0..count).map(|index| hash(&self.seed, key_at(index))).collect();
        let mut starts = [0; SHARDS + 1];
        hashes.iter().for_each(|&hash| starts[shard_of(hash) + 1] += 1);
        (0..SHARDS).for_each(|shard| starts[shard + 1] += starts[shard]);
        let (mut ends, mut sorted) = (starts, vec![(0, 0); count]);
        for (index, &hash) in hashes.iter().enumerate() {
            sorted[ends[shard_of(hash)]] = (index, hash);
            ends[shard_of(hash)] += 1;
        }

        // A shard that another worker holds is left for a second round.
        let mut left: Vec<usize> =
            (0..SHARDS).filter(|&shard| starts[shard] < ends[shard]).collect();
        for may_wait in [false, true] {
            left.retain(|&shard| {
                let mut table = match self.tables[shard].try_lock() {
                    Ok(table) => table,
                    Err(_) if may_wait => {
                        self.tables[shard].lock().unwrap_or_else(PoisonError::into_inner)
                    }
                    Err(_) => return true,
                };
                let keys = &sorted[starts[shard]..ends[shard]];
                table.warm(keys.iter().map(|&(_, hash)| hash));
                keys.iter().for_each(|&(index, hash)| visit(&mut table, index, hash));
                false
            });
        }
    }

    /// Frees all but the entries.
    pub fn into_arenas(self) -> Vec<Arena<N>> {
        self.into_parts().0.into_iter().map(KeyTable::into_arena).collect()
    }

    pub(super) fn into_parts(self) -> (Vec<KeyTable<N>>, RandomState) {
        let unlock = |table: Mutex<_>| table.into_inner().unwrap_or_else(PoisonError::into_inner);
        (self.tables.into_iter().map(unlock).collect(), self.seed)
    }
}
