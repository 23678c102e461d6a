//! A plan that is bound once, and what it can be applied to.

#[cfg(feature = "arrays")]
mod arrays;
mod plan;
mod single;
mod strings;

pub use plan::Prepared;
pub use strings::{Strings, TextValues, Values};
