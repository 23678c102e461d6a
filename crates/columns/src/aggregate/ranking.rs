//! Sorts the counts in parallel, by a sample sort.
//!
//! A sorted sample gives the borders of buckets of a few thousand rows. Each shard's rows are
//! assigned to the buckets. Each bucket is then gathered, sorted in cache and written,
//! independently of the others.

use std::ops::ControlFlow;

use urlslice_batch::Workers;

use super::chart::chart;
use super::measures::Measures;
use super::order::{Row, RowOrder, shared_bytes};
use super::rows::typed;
use super::tally::COUNT_BYTES;
use crate::bind::{BoundPlan, CellSource};
use crate::data::{Buckets, Column, Numbers, Table, Texts, Type, joined};
use crate::error::Error;
use crate::keys::{Arena, EntryId, Key};

/// The approximate size limits of a bucket.
const BUCKET_ROWS: usize = 4096;
const BUCKET_BYTES: usize = 1 << 20;

/// How many rows are sampled for each bucket. More make their sizes more even.
const SAMPLES_PER_BUCKET: usize = 8;

/// Up to this many keys, sorting on one thread is faster than waking the workers.
const FEW_KEYS: usize = 20_000;

pub(crate) type Counts = Arena<COUNT_BYTES>;

#[inline]
fn row_at(arena: &Counts, id: EntryId, order: RowOrder) -> Row<'_> {
    let (key, count) = arena.get(id);
    order.row(u64::from_le_bytes(count), key, 0)
}

/// The rows of one shard that may be in the result.
struct Candidates<'a> {
    arena: &'a Counts,
    ids: Vec<EntryId>,
    /// The sum and the maximum of all the shard's counts, candidates or not.
    total: u64,
    largest: u64,
}

impl<'a> Candidates<'a> {
    /// Keeps the shard's best `top` rows, and up to as many more.
    fn new(arena: &'a Counts, top: usize, order: RowOrder) -> Self {
        let room = top.saturating_mul(2).saturating_add(1);
        let mut ids = Vec::with_capacity(room.min(arena.len()));
        let (mut total, mut largest, mut first_dropped) = (0, 0, None);
        arena.for_each(|id, key, count| {
            let row = order.row(u64::from_le_bytes(count), key, 0);
            (total, largest) = (total + row.count, largest.max(row.count));
            if first_dropped.is_none_or(|dropped| order.compare(&row, &dropped).is_lt()) {
                ids.push(id);
            }
            if ids.len() == room {
                ids.select_nth_unstable_by(top, |&a, &b| {
                    order.compare(&row_at(arena, a, order), &row_at(arena, b, order))
                });
                first_dropped = Some(row_at(arena, ids[top], order));
                ids.truncate(top);
            }
        });
        Self { arena, ids, total, largest }
    }

    fn into_buckets(self, borders: &[Row<'_>], order: RowOrder) -> Bucketed<'a> {
        let Self { arena, ids, .. } = self;
        let bucket_of = |&id: &EntryId| {
            let row = row_at(arena, id, order);
            borders.partition_point(|border| order.compare(border, &row).is_le())
        };
        let numbers: Vec<usize> = ids.iter().map(bucket_of).collect();
        let numbered = numbers.iter().copied().zip(ids.iter().copied());
        Bucketed { arena, ids: Buckets::new(borders.len() + 1, numbered) }
    }
}

/// A shard's [`Candidates`], grouped by bucket.
struct Bucketed<'a> {
    arena: &'a Counts,
    ids: Buckets<EntryId>,
}

impl<'a> Bucketed<'a> {
    fn bucket(&self, index: usize) -> impl Iterator<Item = (Key<'a>, u64)> {
        let entries = self.ids.get(index).iter().map(|&id| self.arena.get(id));
        entries.map(|(key, count)| (key, u64::from_le_bytes(count)))
    }
}

pub(crate) struct Ranking<'a> {
    shards: Vec<Bucketed<'a>>,
    bucket_count: usize,
    top: usize,
    order: RowOrder,
    /// The types of the cells in a key.
    types: Vec<Type>,
    /// The largest count and the sum of all counts, if there is a chart.
    chart_scale: Option<(u64, u64)>,
}

impl<'a> Ranking<'a> {
    pub fn new(
        arenas: &'a [Counts],
        plan: &BoundPlan,
        top: Option<usize>,
        workers: &Workers,
    ) -> Self {
        let is_key = |source: &_| !matches!(source, &CellSource::Total | &CellSource::Measure);
        let in_key = plan.headings.iter().filter(|heading| is_key(&heading.content));
        let types: Vec<Type> = in_key.map(|heading| heading.cell_type.clone()).collect();
        let (top, order) = (top.unwrap_or(usize::MAX), RowOrder { width: types.len() });

        let is_large = arenas.iter().map(Arena::len).sum::<usize>() > FEW_KEYS;
        let workers = is_large.then_some(workers);
        let shards = map(workers, arenas, |arena| Candidates::new(arena, top, order));
        let largest = shards.iter().map(|shard| shard.largest).max().unwrap_or(0);
        let total = shards.iter().map(|shard| shard.total).sum();
        let chart_scale = plan.has_chart.then_some((largest, total));
        let borders = borders(&shards, order);
        let shards = map(workers, shards, |shard| shard.into_buckets(&borders, order));
        Self { shards, bucket_count: borders.len() + 1, top, order, types, chart_scale }
    }

    /// The buckets that hold rows of the result.
    pub fn buckets(&self) -> impl Iterator<Item = usize> {
        (0..self.bucket_count)
            .filter(|&index| self.rows_before(index) < self.top.min(self.rows_before(index + 1)))
    }

    pub fn table(&self, bucket: usize, measures: &Measures) -> Result<Table<'static>, Error> {
        let scattered: Vec<_> = self.shards.iter().flat_map(|shard| shard.bucket(bucket)).collect();
        let keys = Texts::collect(scattered.iter().map(|&(key, _)| key))?;
        let shared = shared_bytes(keys.iter());
        let row = |(&(_, count), key)| self.order.row(count, key, shared);
        let mut rows: Vec<Row<'_>> = scattered.iter().zip(keys.iter()).map(row).collect();
        rows.sort_unstable_by(|a, b| self.order.compare(a, b));
        rows.truncate(self.top - self.rows_before(bucket));

        let counts = rows.iter().map(|row| row.count);
        let mut columns = if let Some((largest, total)) = self.chart_scale {
            chart(counts, largest, total)?
        } else {
            vec![Column::Int64(Numbers::without_nulls(counts.map(|count| count as i64).collect()))]
        };
        for (index, cell_type) in self.types.iter().enumerate() {
            let cells = rows
                .iter()
                .map(|row| joined::cells(row.key, self.order.width).nth(index).flatten());
            columns.push(typed(cells, cell_type)?);
        }
        columns.extend(measures.of(rows.iter().map(|row| row.key))?);
        Ok(Table::new(columns))
    }

    fn rows_before(&self, bucket: usize) -> usize {
        self.shards.iter().map(|shard| shard.ids.items_before(bucket)).sum()
    }
}

/// The first row of each bucket but the first.
fn borders<'a>(shards: &[Candidates<'a>], order: RowOrder) -> Vec<Row<'a>> {
    let keys: usize = shards.iter().map(|shard| shard.arena.len()).sum();
    let bytes: usize = shards.iter().map(|shard| shard.arena.bytes()).sum();
    let bucket_rows = BUCKET_ROWS.min(BUCKET_BYTES / (bytes / keys.max(1)).max(1));
    let all = shards.iter().flat_map(|shard| shard.ids.iter().map(|&id| (shard.arena, id)));
    let sample = all.step_by((bucket_rows / SAMPLES_PER_BUCKET).max(1));
    let mut sample: Vec<Row<'a>> = sample.map(|(arena, id)| row_at(arena, id, order)).collect();
    sample.sort_unstable_by(|a, b| order.compare(a, b));
    sample.into_iter().step_by(SAMPLES_PER_BUCKET).skip(1).collect()
}

/// The results of `work`, in the order of `items`.
fn map<I: Send, T: Send>(
    workers: Option<&Workers>,
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let Some(workers) = workers else { return items.into_iter().map(work).collect() };
    let mut results = Vec::new();
    workers.run(items, work, |result, _| {
        results.push(result);
        ControlFlow::Continue(())
    });
    results
}
