//! What is made of all rows together: counts, and the rows that were seen before.

mod chart;
mod order;
mod ranking;
mod rows;
mod seen;
mod tally;
mod totals;

pub(crate) use ranking::Ranking;
pub(crate) use seen::Seen;
pub(crate) use totals::{Counter, Totals};
