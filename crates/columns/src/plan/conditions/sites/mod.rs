//! The sites that a test admits: names and address ranges, given one by one or in block lists.

mod entry;
mod file;
mod names;
mod ranges;
mod set;

pub(super) use names::covering_names;
pub(super) use set::Sites;
