//! Keeps only the first rows of each key, in input order.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{PoisonError, RwLock};

use super::rows::keys;
use crate::data::{Table, Texts};
use crate::error::Error;
use crate::keys::{Fingerprint, FingerprintCounts, Fingerprinter};
use crate::plan::Plan;

/// Keys are looked up this many at a time, so that their entries are still in the cache.
const BATCH: usize = 256;

/// The keys of the rows that have been written. Only the writer adds to them, and in order.
pub(crate) struct Seen {
    limits: Vec<KeyLimit>,
    fingerprinter: Fingerprinter,
    /// The first limit has dropped most rows of the last table that it saw.
    drops_most: AtomicBool,
}

struct KeyLimit {
    /// The index of the key's column in `Table::aside`. With `None`, the whole row is the key.
    key: Option<usize>,
    taken: RwLock<Box<dyn Taken>>,
}

/// A row's key for one limit. With `None` the key is null, and the limit leaves the row alone.
type RowKey = Option<Fingerprint>;

/// For each limit, the key of each row of a table.
pub(crate) struct RowKeys {
    by_limit: Vec<Vec<RowKey>>,
    /// How many rows the first limit has dropped early.
    pub thinned: usize,
    was_thinned: bool,
}

/// The counts of one limit, whatever their size.
trait Taken: Send + Sync {
    fn rows_with_room(&self, keys: &[RowKey]) -> Vec<u32>;

    /// Counts these rows, and keeps those whose key had room.
    fn take(&mut self, keys: &[RowKey], rows: &mut Vec<u32>);
}

impl<const N: usize> Taken for FingerprintCounts<N> {
    fn rows_with_room(&self, keys: &[RowKey]) -> Vec<u32> {
        let mut rows = Vec::new();
        for (batch, first) in keys.chunks(BATCH).zip((0..).step_by(BATCH)) {
            self.warm(batch.iter().flatten().copied());
            let with_room = batch
                .iter()
                .zip(first..)
                .filter(|(key, _)| key.is_none_or(|key| self.has_room(key)));
            rows.extend(with_room.map(|(_, row): (_, u32)| row));
        }
        rows
    }

    fn take(&mut self, keys: &[RowKey], rows: &mut Vec<u32>) {
        for batch in std::mem::take(rows).chunks(BATCH) {
            self.warm(batch.iter().filter_map(|&row| keys[row as usize]));
            rows.extend(
                batch.iter().filter(|&&row| keys[row as usize].is_none_or(|key| self.take(key))),
            );
        }
    }
}

impl Seen {
    pub fn new(plan: &Plan) -> Self {
        let limit = |(key, most)| {
            let taken: Box<dyn Taken> = match most {
                0 | 1 => Box::new(FingerprintCounts::<0>::new(most)),
                _ if most <= u16::MAX.into() => Box::new(FingerprintCounts::<2>::new(most)),
                _ if most <= u32::MAX.into() => Box::new(FingerprintCounts::<4>::new(most)),
                _ => Box::new(FingerprintCounts::<8>::new(most)),
            };
            KeyLimit { key, taken: taken.into() }
        };
        // Each limit has its key among the cells aside, but for `unique`, whose key is the whole row.
        let by_keys = plan.spec.limits().enumerate().map(|(index, (_, rows))| (Some(index), rows));
        let limits = plan.spec.unique.then_some((None, 1)).into_iter().chain(by_keys);
        let (fingerprinter, drops_most) = Default::default();
        Self { limits: limits.map(limit).collect(), fingerprinter, drops_most }
    }

    /// Takes the keys out of a table, on any worker.
    ///
    /// With `may_thin`, this also drops the rows that the first limit is sure to drop. Later limits
    /// are not applied here: their rows must still reach the first, or results would depend on timing.
    pub fn keys(&self, table: &mut Table<'_>, may_thin: bool) -> Result<RowKeys, Error> {
        // Surviving rows are looked up twice, so thinning pays only if most rows are dropped.
        let was_thinned = may_thin && self.drops_most.load(Relaxed);
        let (mut by_limit, rows) = (Vec::new(), table.len());
        for limit in &self.limits {
            let mut own = match limit.key {
                Some(index) => self.fingerprints(&table.aside[index], None),
                None => {
                    self.fingerprints(&keys(table.slice(0..table.len()))?, Some(Fingerprint::NULL))
                }
            };
            if was_thinned && by_limit.is_empty() {
                let kept =
                    limit.taken.read().unwrap_or_else(PoisonError::into_inner).rows_with_room(&own);
                self.note_first_limit(rows, kept.len());
                table.select(&kept);
                own = kept.iter().map(|&row| own[row as usize]).collect();
            }
            by_limit.push(own);
        }
        table.aside.clear();
        Ok(RowKeys { by_limit, thinned: rows - table.len(), was_thinned })
    }

    /// Applies each limit in turn. Gives the rows that are left after each. Only the writer calls this.
    pub fn admit(&self, keys: &RowKeys) -> Vec<Vec<u32>> {
        let all = keys.by_limit.first().map_or(0, Vec::len);
        let mut rows: Vec<u32> = (0..all as u32).collect();
        let apply = |(limit, own): (&KeyLimit, &Vec<RowKey>)| {
            if !rows.is_empty() {
                limit.taken.write().unwrap_or_else(PoisonError::into_inner).take(own, &mut rows);
            }
            rows.clone()
        };
        let left: Vec<_> = self.limits.iter().zip(&keys.by_limit).map(apply).collect();
        if let Some(first) = left.first().filter(|_| !keys.was_thinned) {
            self.note_first_limit(all, first.len());
        }
        left
    }

    fn fingerprints(&self, keys: &Texts<'_>, of_null: RowKey) -> Vec<RowKey> {
        keys.iter().map(|key| key.map(|key| self.fingerprinter.of(key)).or(of_null)).collect()
    }

    fn note_first_limit(&self, rows: usize, kept: usize) {
        self.drops_most.store(2 * kept <= rows, Relaxed);
    }
}
