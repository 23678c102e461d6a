//! What to compute: a [`Plan`] as the caller builds it, and as it is [`Checked`] for one run.

mod builder;
mod checked;
mod condition;
mod heading;
mod impossible;
mod input_columns;
mod layout;
mod lists;
mod name;
mod notes;
mod operand;
mod rewrites;
mod shard;
mod sites;
mod template;

pub use builder::Plan;
pub(crate) use checked::{Case, Checked, Grouping, Measure, Rest, Shown, Subject, check};
pub use condition::Condition;
pub(crate) use heading::{CellSource, Heading, Template};
pub(crate) use input_columns::{InputColumns, Unknown};
pub use lists::read_suffix_list;
