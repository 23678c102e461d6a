//! A [`Plan`]: a spec whose tests are compiled and whose lists are loaded.

mod builder;
mod conditions;
mod load;
mod name;
mod rewrites;
mod settle;
mod shard;
pub(crate) mod template;

pub use builder::Plan;
pub use conditions::Condition;
pub(crate) use conditions::{Prefixes, Rule, quoted_start};
pub use load::read_suffix_list;
pub(crate) use name::{ALL_COLUMNS, Meaning, Name};
pub(crate) use shard::Partition;
