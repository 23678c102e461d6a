//! Drops rows that repeat an earlier one.

use std::sync::{PoisonError, RwLock};

use super::keys::retain;
use super::tally::Tally;
use crate::data::Table;
use crate::error::Error;

/// The rows that have been written. Only the writer adds to them, and in order, so a row that a
/// worker finds among them is surely a repeat.
#[derive(Default)]
pub(crate) struct Seen(RwLock<Tally>);

impl Seen {
    /// For a worker: drops the rows that are known by now.
    pub fn thin(&self, table: &mut Table<'_>) -> Result<(), Error> {
        let written = self.0.read().unwrap_or_else(PoisonError::into_inner);
        retain(table, |key| !written.contains(key))
    }

    /// For the writer: keeps only new rows, and notes them.
    pub fn admit(&self, table: &mut Table<'_>) -> Result<(), Error> {
        let mut written = self.0.write().unwrap_or_else(PoisonError::into_inner);
        retain(table, |key| written.add(key, 1))
    }
}
