//! Columns in memory. Text points into the input wherever it can.

#[cfg(feature = "arrays")]
pub(crate) mod annotation;
#[cfg(feature = "arrays")]
pub(crate) mod arrays;
mod buckets;
mod buffer;
mod column;
pub(crate) mod escape;
pub(crate) mod joined;
pub(crate) mod json;
#[cfg(feature = "arrays")]
pub(crate) mod nested;
mod number;
mod numbers;
mod span;
mod table;
mod texts;
#[cfg(feature = "arrays")]
mod times;
mod urls;
#[cfg(feature = "arrays")]
pub(crate) mod wide_integers;

pub(crate) use buckets::Buckets;
pub(crate) use buffer::{BufferView, TextBuffer};
pub(crate) use column::{Column, Type};
#[cfg(feature = "arrays")]
pub(crate) use number::MAX_DIGITS;
pub(crate) use number::{Decimal, Number};
pub(crate) use numbers::Numbers;
pub(crate) use span::{COPY_BYTES, MAX_COLUMN_BYTES, Span};
pub(crate) use table::{RecordSource, Table};
pub(crate) use texts::{SlicesBuilder, Texts, TextsBuilder};
pub(crate) use urls::Urls;
