//! Drops rows that repeat an earlier one.

use super::rows::keys;
use crate::data::Table;
use crate::error::Error;
use crate::keys::{Key, KeyTable, Shards};

/// The rows that have been written. Only the writer adds to them, and in order, so a row that a
/// worker finds among them is surely a repeat.
#[derive(Default)]
pub(crate) struct Seen(Shards<0>);

impl Seen {
    /// For a worker: drops the rows that are known by now.
    pub fn thin(&self, table: &mut Table<'_>) -> Result<(), Error> {
        self.retain(table, |known, key, hash| !known.contains(key, hash))
    }

    /// For the writer: keeps only new rows, and notes them.
    pub fn admit(&self, table: &mut Table<'_>) -> Result<(), Error> {
        self.retain(table, |known, key, hash| known.entry(key, hash).1)
    }

    fn retain(
        &self,
        table: &mut Table<'_>,
        passes: impl Fn(&mut KeyTable<0>, Key<'_>, u64) -> bool,
    ) -> Result<(), Error> {
        let keys = keys(table.slice(0..table.len()))?;
        let (buffer, mut is_kept) = (&*keys.buffer, vec![false; table.len()]);
        let key_at = |row: usize| keys.spans[row].get(buffer);
        self.0.visit(table.len(), key_at, |known, row, hash| {
            is_kept[row] = passes(known, key_at(row), hash)
        });
        let rows: Vec<u32> =
            (0..).zip(is_kept).filter_map(|(row, is_kept)| is_kept.then_some(row)).collect();
        table.select(&rows);
        Ok(())
    }
}
