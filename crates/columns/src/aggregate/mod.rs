//! What is made of all rows together: counts, and the rows that were seen before.

mod chart;
mod keys;
mod ranking;
mod seen;
mod short_key;
mod tally;
mod totals;

pub(crate) use ranking::Ranking;
pub(crate) use seen::Seen;
pub(crate) use tally::Tally;
pub(crate) use totals::Totals;
