//! Columns in memory. Text points into the input wherever it can.

#[cfg(feature = "arrow")]
pub(crate) mod annotation;
#[cfg(feature = "arrow")]
pub(crate) mod arrays;
mod buckets;
mod buffer;
mod column;
pub(crate) mod escape;
pub(crate) mod joined;
pub(crate) mod json;
#[cfg(feature = "arrow")]
pub(crate) mod nested;
mod number;
mod numbers;
mod span;
mod table;
mod texts;
#[cfg(feature = "arrow")]
mod times;
mod urls;
#[cfg(feature = "arrow")]
pub(crate) mod wide_integers;

pub(crate) use buckets::Buckets;
pub(crate) use buffer::{BufferView, TextBuffer};
pub(crate) use column::{Column, Type};
#[cfg(feature = "arrow")]
pub(crate) use number::MAX_DIGITS;
pub(crate) use number::{Decimal, Number};
pub(crate) use numbers::Numbers;
pub(crate) use span::{COPY_BYTES, MAX_COLUMN_BYTES, Span};
pub(crate) use table::{RecordSource, Table};
pub(crate) use texts::{SlicesBuilder, Texts, TextsBuilder};
pub(crate) use urls::Urls;
