//! Rows that come as Arrow: a caller's arrays, and Parquet and IPC files.

mod arrow_cells;
mod batches;
mod common_type;
mod decoder;
#[cfg(feature = "parquet")]
mod int96;
mod ipc;
#[cfg(feature = "parquet")]
mod parquet;
mod path;
mod projection;
#[cfg(feature = "parquet")]
mod retype;
#[cfg(feature = "parquet")]
mod stored;
mod strings;

pub(crate) use arrow_cells::ArrowCells;
pub(crate) use common_type::common_field;
pub(crate) use decoder::ArrowFile;
pub use decoder::with_columnar;
#[cfg(feature = "parquet")]
pub(crate) use stored::Stored;
pub(crate) use strings::TextColumn;
pub(crate) use strings::is_text;
