//! Rows that come as Arrow: a caller's arrays, and Parquet and IPC files.

mod arrow_cells;
mod batches;
mod categories;
mod common_type;
mod decoder;
#[cfg(feature = "parquet")]
mod footer;
#[cfg(feature = "parquet")]
mod geometry;
#[cfg(feature = "parquet")]
mod int96;
mod ipc;
#[cfg(feature = "parquet")]
mod logical_types;
#[cfg(feature = "parquet")]
mod parquet;
mod path;
mod projection;
mod raw_values;
#[cfg(feature = "parquet")]
mod retype;
#[cfg(feature = "parquet")]
mod stored;
mod strings;

pub(crate) use arrow_cells::ArrowCells;
pub(crate) use categories::Categories;
pub(crate) use common_type::{common_field, type_name};
pub(crate) use decoder::ArrowFile;
pub use decoder::with_columnar;
#[cfg(feature = "parquet")]
pub(crate) use footer::rebuilt;
#[cfg(feature = "parquet")]
pub(crate) use logical_types::EDGE_ALGORITHMS;
#[cfg(feature = "parquet")]
pub(crate) use stored::Stored;
pub(crate) use strings::TextColumn;
pub(crate) use strings::is_text;
