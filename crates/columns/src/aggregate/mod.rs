//! What is made of all rows together: counts, and the rows that were seen before.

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
pub(crate) use seen::Seen;
pub(crate) use totals::{Counter, Totals};
