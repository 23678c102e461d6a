//! Adds up the workers' tallies, and turns the totals into tables.

use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;

use crate::column::{Column, NULL_NUMBER, Texts, Type};
use crate::plan::{Content, Heading};
use crate::table::Table;
use crate::tally::{self, Key, Tally};
use crate::{Error, Plan};

/// The heading of a chart, as wide as its cells.
pub(crate) const SHARE: &str = " share                     ";
const BAR_CELLS: usize = 20;

/// A worker hands its tally over at this size, so memory does not grow with the number of threads.
const WORKER_BYTES: usize = 8 << 20;

const SHARDS: usize = 64;
const ROWS_PER_TABLE: usize = 1 << 13;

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
        own.add_all(&tally::keys(table)?);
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

    /// Gives the result to `emit`, a few rows at a time.
    pub fn rank<E: From<Error>>(
        self,
        plan: &Plan,
        headings: &[Heading],
        mut emit: impl FnMut(Table<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let shards: Vec<Tally> = (self.shards.into_iter())
            .map(|shard| shard.into_inner().unwrap_or_else(PoisonError::into_inner))
            .collect();
        let mut rows: Vec<(Key<'_>, u64)> = shards.iter().flat_map(Tally::iter).collect();
        let total = rows.iter().map(|&(_, count)| count).sum();
        let types: Vec<Type> = (headings.iter())
            .filter(|heading| !matches!(heading.content, Content::Total))
            .map(|heading| heading.cell_type)
            .collect();

        let cells = |key| tally::cells(key, types.len());
        let order = |&(a, a_count): &_, &(b, b_count): &_| {
            u64::cmp(&b_count, &a_count).then_with(|| cells(a).cmp(cells(b)))
        };
        if let Some(top) = plan.top.filter(|&top| top < rows.len()) {
            rows.select_nth_unstable_by(top, order);
            rows.truncate(top);
        }
        rows.sort_unstable_by(order);

        for chunk in rows.chunks(ROWS_PER_TABLE) {
            let counts = chunk.iter().map(|&(_, count)| count);
            let mut columns = match plan.with_chart {
                true => chart(counts, rows[0].1, total)?,
                false => vec![Column::Int64(counts.map(|count| count as i64).collect())],
            };
            for (index, &cell_type) in types.iter().enumerate() {
                let cells = chunk.iter().map(|&(key, _)| cells(key).nth(index).flatten());
                columns.push(typed(cells, cell_type)?);
            }
            emit(Table::new(columns))?;
        }
        Ok(())
    }
}

/// Keys hold numbers as text.
fn typed<'a>(
    cells: impl Iterator<Item = Option<&'a [u8]>>,
    cell_type: Type,
) -> Result<Column<'static>, Error> {
    let number = |cell: Option<&[u8]>| {
        cell.and_then(|cell| str::from_utf8(cell).ok()?.parse().ok())
            .unwrap_or(i64::from(NULL_NUMBER))
    };
    Ok(match cell_type {
        Type::Text | Type::Binary => Column::Text(Texts::collect(cells)?),
        Type::Int32 | Type::Boolean => {
            Column::Int32(cells.map(|cell| number(cell) as i32).collect())
        }
        Type::Int64 => Column::Int64(cells.map(number).collect()),
    })
}

fn chart(
    counts: impl Iterator<Item = u64>,
    largest: u64,
    total: u64,
) -> Result<Vec<Column<'static>>, Error> {
    let digits = largest.to_string().len().max("count".len());
    let row = |count: u64| {
        let eighths = (count as f64 / largest as f64 * (8 * BAR_CELLS) as f64).ceil() as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let share = 100.0 * count as f64 / total as f64;
        (format!("{count:digits$}"), format!("{share:5.1}% {bar:BAR_CELLS$}"))
    };
    let (counts, shares): (Vec<_>, Vec<_>) = counts.map(row).unzip();
    let column = |cells: &[String]| Texts::collect(cells.iter().map(|it| Some(it.as_bytes())));
    Ok(vec![Column::Text(column(&counts)?), Column::Text(column(&shares)?)])
}
