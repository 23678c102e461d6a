//! Aggregates across blocks: counts by key, and the removal of repeated rows.

mod chart;
mod measures;
mod order;
mod ranking;
mod rows;
mod seen;
mod sums;
mod tally;
mod totals;

pub(crate) use chart::bar;
pub(crate) use measures::Measures;
pub(crate) use ranking::{Counts, Ranking};
pub(crate) use seen::{RowKeys, Seen};
pub(crate) use totals::{Counter, Totals};
