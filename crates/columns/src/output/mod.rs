//! The output formats. Each has a file with a function `open`, and a line in the [`catalog`].

mod builder;
mod catalog;
mod file_name;
mod options;
mod sinks;

mod csv;
#[cfg(feature = "arrays")]
mod ipc;
mod jsonl;
mod lines;
#[cfg(feature = "parquet")]
mod parquet;
mod tsv;

// What the text formats share.
mod alignment;
mod compression;
mod headers;
mod packing;
mod rows;
mod style;
mod terminal;
mod text;
mod text_parts;

// What the Arrow formats share.
#[cfg(feature = "arrays")]
mod descriptions;
#[cfg(feature = "arrays")]
mod dictionaries;
#[cfg(feature = "arrays")]
pub(crate) mod record_batch;
#[cfg(feature = "arrays")]
mod size;
#[cfg(feature = "arrays")]
mod spilled_parts;
#[cfg(feature = "arrays")]
mod stored_types;
#[cfg(feature = "arrays")]
mod views;

pub use builder::Output;
pub use catalog::OutputFormat;
pub use compression::Compression;
pub use sinks::Sinks;
pub use terminal::{fitting_start, for_terminal};
