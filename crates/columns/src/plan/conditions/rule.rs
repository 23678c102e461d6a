//! What a test asks of a cell, with any list loaded.

use std::cmp::Ordering;
use std::sync::Arc;

use regex::bytes::Regex;

use super::prefixes::Prefixes;
use super::sites::Sites;
use super::values::Values;
use super::words::Words;
use crate::data::Number;
use crate::plan::name::Name;
use crate::plan::shard::Shard;

#[derive(Clone, Debug)]
pub(crate) enum Rule {
    IsPresent,
    /// A column's cell is neither null nor `false`.
    IsTrue,
    Compares {
        number: Number,
        passing: &'static [Ordering],
    },
    Equals(Box<[u8]>),
    Matches(Regex),
    IsIn(Arc<Values>),
    IsWithin(Arc<Sites>),
    Contains(Arc<Words>),
    IsInShard(Shard),
    /// These two need more than the cell: its host and path, and the other cell.
    IsUnder(Arc<Prefixes>),
    EqualsOther(Name),
    /// Why this is no test of words. That is an error unless it turns out to name a column.
    Mistaken(String),
}
