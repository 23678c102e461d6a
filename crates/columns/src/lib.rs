//! URL fields as columns: filter them, count them, and write them as text, Arrow or Parquet.
//!
//! A [`Plan`] says which columns to make of which rows. It runs over files, or over Arrow arrays.
//!
//! ```
//! use urlslice_batch::{Input, Reader};
//! use urlslice_columns::{Output, OutputFormat, Plan};
//!
//! let input = Input::bytes("links", "https://a.example.org/x.pdf\nhttp://example.org/y.PDF\n/z\n");
//! let plan = Plan::count(["domain"])?.filter("extension=pdf".parse()?);
//!
//! let mut csv = Vec::new();
//! plan.write(&Reader::new(), [input], &Output::new(OutputFormat::Csv), &mut csv)?;
//! assert_eq!(csv, b"count,domain\n2,example.org\n");
//! # Ok::<(), urlslice_columns::Error>(())
//! ```

#[cfg(feature = "arrow")]
mod arrow;
mod base;
mod column;
mod condition;
mod count;
mod error;
mod output;
mod plan;
mod rows;
mod run;
mod short_key;
mod spans;
mod table;
mod tally;

#[cfg(feature = "arrow")]
pub use arrow::with_columnar;
pub use condition::Condition;
pub use error::Error;
pub use output::{Compression, Output, OutputFormat};
pub use plan::Plan;
pub use run::Report;
