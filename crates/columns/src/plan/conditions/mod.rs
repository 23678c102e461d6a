//! The tests that rows must pass, and the lists that they look values up in.

mod condition;
mod doubts;
mod impossible;
mod operand;
mod prefixes;
mod rule;
mod sites;
mod skipped;
mod syntax;
mod values;
mod word_filter;
mod words;

pub use condition::Condition;
pub(crate) use operand::quoted_start;
pub(crate) use prefixes::Prefixes;
pub(crate) use rule::Rule;
