//! Shares and bars beside a count, for people to read.

use crate::data::{Column, Texts};
use crate::error::Error;

const BAR_CELLS: usize = 20;

/// A bar drawn in eighths of a cell and padded to its full width, which `largest` fills.
pub(crate) fn bar(count: u64, largest: u64) -> String {
    let eighths = (count as f64 / largest as f64 * (8 * BAR_CELLS) as f64).ceil() as usize;
    let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    format!("{bar:BAR_CELLS$}")
}

/// The columns `count` and `share`.
pub(super) fn chart(
    counts: impl Iterator<Item = u64>,
    largest: u64,
    total: u64,
) -> Result<Vec<Column<'static>>, Error> {
    let digits = largest.to_string().len().max("count".len());
    let row = |count: u64| {
        let share = 100.0 * count as f64 / total as f64;
        (format!("{count:digits$}"), format!("{share:5.1}% {}", bar(count, largest)))
    };
    let (counts, shares): (Vec<_>, Vec<_>) = counts.map(row).unzip();
    let column = |cells: &[String]| Texts::collect(cells.iter().map(|cell| Some(cell.as_bytes())));
    Ok(vec![Column::Text(column(&counts)?), Column::Text(column(&shares)?)])
}
