//! What to compute: a [`Plan`] as the caller builds it, and as it is [`Checked`] for one run.

mod builder;
mod checked;
mod condition;
mod doubts;
mod heading;
mod lists;
mod operand;
mod sites;

pub use builder::Plan;
pub(crate) use checked::{Case, Checked, Grouping, Subject};
pub use condition::Condition;
pub(crate) use heading::{Content, Heading};
pub use lists::read_suffix_list;
