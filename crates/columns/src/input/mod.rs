//! Rows that come as Arrow: a caller's arrays, and Parquet and IPC files.

mod batches;
mod cells;
mod decoder;
mod ipc;
#[cfg(feature = "parquet")]
mod parquet;
mod strings;

pub(crate) use cells::ArrowCells;
pub use decoder::with_columnar;
pub(crate) use strings::TextColumn;
