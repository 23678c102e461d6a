//! Adds up the workers' tallies.

use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;

use super::keys::keys;
use super::tally::{self, Tally};
use crate::data::Table;
use crate::error::Error;

/// A worker hands its tally over at this size, so memory does not grow with the number of threads.
const WORKER_BYTES: usize = 8 << 20;

const SHARDS: usize = 64;

/// The totals of all workers, in shards that lock one by one.
pub(crate) struct Totals {
    shards: Vec<Mutex<Tally>>,
    seed: RandomState,
}

impl Totals {
    pub fn new() -> Self {
        Self {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            seed: RandomState::default(),
        }
    }

    pub fn count(&self, table: Table<'_>, own: &mut Tally) -> Result<(), Error> {
        own.add_all(&keys(table)?);
        if own.bytes() > WORKER_BYTES {
            self.absorb(own);
        }
        Ok(())
    }

    pub fn absorb(&self, own: &mut Tally) {
        let mut by_shard = vec![Vec::new(); SHARDS];
        for (key, count) in own.iter() {
            by_shard[tally::hash(&self.seed, key.unwrap_or_default()) as usize % SHARDS]
                .push((key, count));
        }
        for (shard, entries) in self.shards.iter().zip(by_shard) {
            let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
            for (key, count) in entries {
                shard.add(key, count);
            }
        }
        own.clear();
    }

    pub fn into_shards(self) -> Vec<Tally> {
        self.shards
            .into_iter()
            .map(|shard| shard.into_inner().unwrap_or_else(PoisonError::into_inner))
            .collect()
    }
}
