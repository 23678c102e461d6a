//! Puts totals in order, and makes tables of them.

use super::chart::chart;
use super::keys::{self, Key};
use super::tally::Tally;
use crate::data::{Column, Numbers, Table, Texts, Type};
use crate::error::Error;
use crate::plan::{Checked, Content};

const ROWS_PER_TABLE: usize = 1 << 13;

/// The largest count first, and ties in the order of their cells.
pub(crate) struct Ranking<'a> {
    rows: Vec<(Key<'a>, u64)>,
    total: u64,
    /// Of the cells in a key.
    types: Vec<Type>,
    has_chart: bool,
}

impl<'a> Ranking<'a> {
    pub fn new(shards: &'a [Tally], plan: &Checked<'_>, top: Option<usize>) -> Self {
        let mut rows: Vec<(Key<'_>, u64)> = shards.iter().flat_map(Tally::iter).collect();
        let total = rows.iter().map(|&(_, count)| count).sum();
        let in_key =
            plan.headings.iter().filter(|heading| !matches!(heading.content, Content::Total));
        let types: Vec<Type> = in_key.map(|heading| heading.cell_type).collect();

        let cells = |key| keys::cells(key, types.len());
        let order = |&(a, a_count): &_, &(b, b_count): &_| {
            u64::cmp(&b_count, &a_count).then_with(|| cells(a).cmp(cells(b)))
        };
        if let Some(top) = top.filter(|&top| top < rows.len()) {
            rows.select_nth_unstable_by(top, order);
            rows.truncate(top);
        }
        rows.sort_unstable_by(order);
        Self { rows, total, types, has_chart: plan.has_chart }
    }

    pub fn table_count(&self) -> usize {
        self.rows.len().div_ceil(ROWS_PER_TABLE)
    }

    pub fn table(&self, index: usize) -> Result<Table<'static>, Error> {
        let rows = self.rows.chunks(ROWS_PER_TABLE).nth(index).unwrap_or_default();
        let counts = rows.iter().map(|&(_, count)| count);
        let mut columns = match self.has_chart {
            true => chart(counts, self.rows[0].1, self.total)?,
            false => vec![Column::Int64(Numbers::without_nulls(
                counts.map(|count| count as i64).collect(),
            ))],
        };
        for (index, &cell_type) in self.types.iter().enumerate() {
            let cells = rows
                .iter()
                .map(|&(key, _)| keys::cells(key, self.types.len()).nth(index).flatten());
            columns.push(typed(cells, cell_type)?);
        }
        Ok(Table::new(columns))
    }
}

/// Keys hold numbers as text.
fn typed<'a>(
    cells: impl Iterator<Item = Option<&'a [u8]>>,
    cell_type: Type,
) -> Result<Column<'static>, Error> {
    fn number<N: std::str::FromStr>(cell: Option<&[u8]>) -> Option<N> {
        str::from_utf8(cell?).ok()?.parse().ok()
    }
    Ok(match cell_type {
        Type::Text | Type::Binary => Column::Text(Texts::collect(cells)?),
        Type::Int32 | Type::Boolean => Column::Int32(cells.map(number).collect()),
        Type::Int64 => Column::Int64(cells.map(number).collect()),
    })
}
