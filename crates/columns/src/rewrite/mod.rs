//! Steps that change a URL after it is split. Each has a file, and a line in the [`chain`]'s table.

mod base;
mod chain;
mod step;

pub(crate) use chain::{Chain, Rewritten};
pub(crate) use step::Rewriting;
