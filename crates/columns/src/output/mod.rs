//! The output formats. Each has a file with a function `open`, and a line in the [`catalog`].

mod builder;
mod catalog;
mod file_name;
mod options;
mod sinks;

mod csv;
#[cfg(feature = "arrow")]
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
#[cfg(feature = "arrow")]
mod descriptions;
#[cfg(feature = "arrow")]
mod dictionaries;
#[cfg(feature = "arrow")]
pub(crate) mod record_batch;
#[cfg(feature = "arrow")]
mod size;
#[cfg(feature = "arrow")]
mod spilled_parts;
#[cfg(feature = "arrow")]
mod stored_types;
#[cfg(feature = "arrow")]
mod views;

pub use builder::Output;
pub use catalog::OutputFormat;
pub use compression::Compression;
pub use sinks::Sinks;
pub use terminal::for_terminal;
