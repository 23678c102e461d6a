//! The counts of all workers together.

use std::mem;

use super::rows::keys;
use super::tally::{self, COUNT_BYTES, Tally};
use crate::data::Table;
use crate::error::Error;
use crate::keys::{Arena, Key, Shards};

/// A worker hands its tally over at this size, so memory does not grow with the number of threads.
const TALLY_BYTES: usize = 4 << 20;

/// A tally pays if it has this many rows for each key when it is full.
const ROWS_PER_KEY: usize = 2;

/// After one that has not, this many times its rows go straight to the totals.
const PAUSE: usize = 64;

/// How many keys of a tally are handed over at a time.
const HANDOVER_KEYS: usize = 4096;

#[derive(Default)]
pub(crate) struct Totals(Shards<COUNT_BYTES>);

/// What one worker has counted and not yet handed over.
#[derive(Default)]
pub(crate) struct Counter {
    tally: Tally,
    tallied_rows: usize,
    /// How many more rows go past the tally.
    paused_rows: usize,
}

impl Totals {
    pub fn count(&self, table: Table<'_>, own: &mut Counter) -> Result<(), Error> {
        let keys = keys(table)?;
        let (buffer, spans) = (&*keys.buffer, &keys.spans[..]);
        if own.paused_rows > 0 {
            own.paused_rows = own.paused_rows.saturating_sub(spans.len());
            let key_at = |row: usize| spans[row].get(buffer);
            self.0.visit(spans.len(), key_at, |table, row, hash| {
                tally::add(table, key_at(row), hash, 1)
            });
            return Ok(());
        }
        own.tally.add_all(&keys);
        own.tallied_rows += spans.len();
        if own.tally.bytes() > TALLY_BYTES {
            let full = mem::take(own);
            if full.tallied_rows < ROWS_PER_KEY * full.tally.len() {
                own.paused_rows = PAUSE * full.tallied_rows;
            }
            self.absorb(full);
        }
        Ok(())
    }

    pub fn absorb(&self, counter: Counter) {
        let mut entries = counter.tally.iter().peekable();
        while entries.peek().is_some() {
            let some: Vec<(Key<'_>, u64)> = entries.by_ref().take(HANDOVER_KEYS).collect();
            self.0.visit(
                some.len(),
                |index| some[index].0,
                |table, index, hash| {
                    let (key, count) = some[index];
                    tally::add(table, key, hash, count);
                },
            );
        }
    }

    pub fn into_arenas(self) -> Vec<Arena<COUNT_BYTES>> {
        self.0.into_arenas()
    }
}
