//! Keeps only the first rows of each key, in input order.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::rows::keys;
use crate::data::{Table, Texts};
use crate::error::Error;
use crate::keys::{Key, Shards};
use crate::plan::Plan;

/// The keys of the rows that have been written. Only the writer adds to them, and in order.
pub(crate) struct Seen {
    limits: Vec<KeyLimit>,
    /// The first limit has dropped most rows of the last table that it saw.
    drops_most: AtomicBool,
}

struct KeyLimit {
    /// The index of the key's column in `Table::aside`. With `None`, the whole row is the key.
    key: Option<usize>,
    taken: Taken,
}

enum Taken {
    /// One row of each key is kept, so a key needs no count.
    Keys(Shards<0>),
    Counts {
        counts: Shards<8>,
        most: u64,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lookup {
    Peek,
    Insert,
}

impl Seen {
    pub fn new(plan: &Plan) -> Self {
        let limit = |(key, most)| match most {
            1 => KeyLimit { key, taken: Taken::Keys(Shards::default()) },
            _ => KeyLimit { key, taken: Taken::Counts { counts: Shards::default(), most } },
        };
        // Each limit has its key among the cells aside, but for `unique`, whose key is the whole row.
        let by_keys = plan.spec.limits().enumerate().map(|(index, (_, rows))| (Some(index), rows));
        let limits = plan.spec.unique.then_some((None, 1)).into_iter().chain(by_keys);
        Self { limits: limits.map(limit).collect(), drops_most: false.into() }
    }

    /// Lets a worker drop, early, the rows that the first limit is sure to drop. Later limits are
    /// not applied here: their rows must still reach the first, or results would depend on timing.
    pub fn thin(&self, table: &mut Table<'_>) -> Result<(), Error> {
        // Surviving rows are looked up twice, so this pays only if most rows are dropped.
        let Some(first) = self.limits.first().filter(|_| self.drops_most.load(Relaxed)) else {
            return Ok(());
        };
        self.apply_first(first, table, Lookup::Peek)
    }

    /// Applies each limit in turn, and records the rows that pass. Only the writer calls this.
    pub fn admit(&self, table: &mut Table<'_>) -> Result<(), Error> {
        let Some((first, others)) = self.limits.split_first() else { return Ok(()) };
        match self.drops_most.load(Relaxed) {
            true => first.retain(table, Lookup::Insert)?,
            false => self.apply_first(first, table, Lookup::Insert)?,
        }
        others.iter().try_for_each(|limit| limit.retain(table, Lookup::Insert))
    }

    fn apply_first(
        &self,
        first: &KeyLimit,
        table: &mut Table<'_>,
        lookup: Lookup,
    ) -> Result<(), Error> {
        let rows = table.len();
        first.retain(table, lookup)?;
        self.drops_most.store(2 * table.len() <= rows, Relaxed);
        Ok(())
    }
}

impl KeyLimit {
    fn retain(&self, table: &mut Table<'_>, lookup: Lookup) -> Result<(), Error> {
        let mut is_kept = match self.key {
            Some(index) => self.has_room(&table.aside[index], lookup),
            None => self.has_room(&keys(table.slice(0..table.len()))?, lookup),
        };
        for (is_kept, span) in
            is_kept.iter_mut().zip(self.key.iter().flat_map(|&key| &table.aside[key].spans))
        {
            *is_kept |= span.is_null();
        }
        if is_kept.contains(&false) {
            let rows = (0..).zip(is_kept).filter_map(|(row, is_kept)| is_kept.then_some(row));
            table.select(&rows.collect::<Vec<u32>>());
        }
        Ok(())
    }

    fn has_room(&self, keys: &Texts<'_>, lookup: Lookup) -> Vec<bool> {
        let (buffer, rows) = (keys.buffer.view(), keys.spans.len());
        let (key_at, mut has_room) =
            (|row: usize| -> Key<'_> { keys.spans[row].get(buffer) }, vec![false; rows]);
        match &self.taken {
            Taken::Keys(known) => known.visit(rows, key_at, |known, row, hash| {
                has_room[row] = match lookup {
                    Lookup::Peek => !known.contains(key_at(row), hash),
                    Lookup::Insert => known.entry(key_at(row), hash).1,
                };
            }),
            Taken::Counts { counts, most } => counts.visit(rows, key_at, |counts, row, hash| {
                let (count, _) = counts.entry(key_at(row), hash);
                has_room[row] = u64::from_le_bytes(*count) < *most;
                if lookup == Lookup::Insert {
                    *count = (u64::from_le_bytes(*count) + 1).to_le_bytes();
                }
            }),
        }
        has_room
    }
}
