//! The second vector stage: a field of many rows at once.
//!
//! For most URLs a field's value is plain to see. A URL with no odd byte is valid, it is its own
//! normal form, and its origin is its first bytes. So this stage looks for the exceptions, in two ways:
//!
//! - [`marks`] classifies all bytes of the block in one pass, without regard to rows. Then it takes
//!   a few instructions to ask how many marks a row has, however long it is.
//! - [`Row::chunk_at`] loads the 64 bytes at one place of a row, such as its head.
//!
//! Each [`Shortcut`] turns those into an [`Answer`], or leaves the row to the field's function in
//! `families`. That function is the reference, and the scalar kernel uses nothing else. The browser's
//! reading and the edits have shortcuts of their own, beside their references.

mod all_pairs;
mod answer;
mod canonical;
mod chunk;
mod domain;
mod fields;
mod grammar;
mod marks;
mod pairs;
mod param;
mod paths;
mod row;
mod stage;
mod surt;

pub(crate) use all_pairs::AllPairs;
pub(crate) use answer::Answer;

pub(crate) use chunk::CHUNK;
pub(crate) use fields::answer_field;
pub(crate) use pairs::{PairSorter, for_each_piece};
pub(crate) use row::Row;
pub(crate) use stage::{Shortcut, Stage, Tile};

#[cfg(feature = "browser")]
pub(crate) use {
    chunk::first_bits,
    marks::{Pattern, Window},
};
