//! A [`Plan`]: a spec whose tests are compiled and whose lists are loaded.

mod builder;
mod condition;
mod impossible;
mod load;
mod name;
mod operand;
mod rewrites;
mod sites;
pub(crate) mod template;
mod values;

pub use builder::Plan;
pub use condition::Condition;
pub use load::read_suffix_list;
pub(crate) use name::{ALL_COLUMNS, Meaning, Name, PAGE};

pub(crate) use operand::quoted_start;
