//! The counts of all workers together.

use std::mem;

use super::measures::Measures;
use super::rows::keys;
use super::tally::{self, COUNT_BYTES, Tally};
use crate::data::{Table, Texts};
use crate::error::Error;
use crate::keys::{Arena, Shards};

/// A worker hands its tally over at this size, so memory does not grow with the number of threads.
const TALLY_BYTES: usize = 4 << 20;

/// A tally is worthwhile if, when full, it has seen at least this many rows per key.
const ROWS_PER_KEY: usize = 2;

/// After a tally that was not, this many times its rows go straight to the totals.
const PAUSE: usize = 64;

/// How many keys of a tally are handed over at a time.
const HANDOVER_KEYS: usize = 4096;

pub(crate) struct Totals {
    shards: Shards<COUNT_BYTES>,
    /// Keys are counted in lower case. They are converted as they leave a tally, which is cheaper
    /// than converting every row.
    folds_case: bool,
}

/// What one worker has counted and not yet handed over.
#[derive(Default)]
pub(crate) struct Counter {
    tally: Tally,
    tallied_rows: usize,
    /// How many more rows bypass the tally.
    paused_rows: usize,
}

impl Totals {
    pub fn new(folds_case: bool) -> Self {
        Self { shards: Shards::default(), folds_case }
    }

    pub fn count(
        &self,
        mut table: Table<'_>,
        measures: &Measures,
        own: &mut Counter,
    ) -> Result<(), Error> {
        let values = mem::take(&mut table.aside);
        let keys = keys(table)?;
        measures.add(&keys, &values)?;
        if own.paused_rows > 0 {
            own.paused_rows = own.paused_rows.saturating_sub(keys.spans.len());
            self.add(keys, |_| 1);
            return Ok(());
        }
        own.tally.add_all(&keys);
        own.tallied_rows += keys.spans.len();
        if own.tally.bytes() > TALLY_BYTES {
            let full = mem::take(own);
            if full.tallied_rows < ROWS_PER_KEY * full.tally.len() {
                own.paused_rows = PAUSE * full.tallied_rows;
            }
            self.absorb(full)?;
        }
        Ok(())
    }

    pub fn absorb(&self, counter: Counter) -> Result<(), Error> {
        for entries in counter.tally.entries().chunks(HANDOVER_KEYS) {
            self.add(Texts::collect(entries.iter().map(|&(key, _)| key))?, |index| {
                entries[index].1
            });
        }
        Ok(())
    }

    fn add(&self, keys: Texts<'_>, count_at: impl Fn(usize) -> u64) {
        let keys = if self.folds_case { keys.to_lowercase() } else { keys };
        let (buffer, spans) = (keys.buffer.view(), &keys.spans[..]);
        let key_at = |index: usize| spans[index].get(buffer);
        self.shards.visit(spans.len(), key_at, |table, index, hash| {
            tally::add(table, key_at(index), hash, count_at(index));
        });
    }

    pub fn into_arenas(self) -> Vec<Arena<COUNT_BYTES>> {
        self.shards.into_arenas()
    }
}
