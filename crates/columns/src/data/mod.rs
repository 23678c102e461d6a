//! Columns in memory. Text points into the input wherever it can.

mod buckets;
mod column;
pub(crate) mod escape;
mod numbers;
mod span;
mod table;
mod texts;
mod urls;

pub(crate) use buckets::Buckets;
pub(crate) use column::{Column, Type};
pub(crate) use numbers::Numbers;
#[cfg(feature = "arrow")]
pub(crate) use span::MAX_COLUMN_BYTES;
pub(crate) use span::{COPY_BYTES, Span};
pub(crate) use table::{Origin, Table};
pub(crate) use texts::{Texts, TextsBuilder};
pub(crate) use urls::Urls;
