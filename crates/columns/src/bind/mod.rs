//! Binds a plan to the schema of its inputs: names become columns, and conflicts are refused. What
//! runs afterwards checks nothing again.

mod bound;
mod goal;
mod heading;
mod input_columns;
mod layout;
mod notes;
mod rules;
mod shards;
mod test_watch;

pub(crate) use bound::{BoundPlan, BoundTest, Case, Grouping, Measure, Rest, Shown};
pub(crate) use goal::{Goal, RowKind, Subject};
pub(crate) use heading::{CellSource, Heading, Template, unused_name};
pub(crate) use input_columns::{InputColumns, Opening, Unknown};
pub(crate) use notes::Counter;
pub(crate) use rules::Rules;
pub(crate) use shards::Typing;
pub(crate) use test_watch::TestWatches;
