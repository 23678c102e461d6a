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

// Each module uses only those above it.
mod error;
mod report;

mod data;
#[cfg(feature = "arrays")]
mod input;
mod keys;
mod spec;

mod rewrite;

mod plan;

mod bind;

mod aggregate;
mod eval;

mod run;

mod output;

mod prepared;

mod series;

mod calls;

#[cfg(feature = "arrays")]
mod batch_reader;
mod summary;

#[cfg(feature = "arrays")]
pub use batch_reader::BatchReader;
#[cfg(feature = "arrays")]
#[doc(hidden)]
pub use batch_reader::Event;

pub use error::Error;
#[cfg(feature = "arrays")]
pub use input::with_columnar;
#[doc(hidden)]
pub use output::fitting_start;
pub use output::{Compression, Output, OutputFormat, Sinks, for_terminal};
pub use plan::{Condition, Plan, read_suffix_list};
pub use prepared::Prepared;
#[doc(hidden)]
pub use prepared::{Strings, TextValues, Values};
pub use report::{Report, Warning};
pub use series::Series;
pub use spec::Spec;
#[doc(hidden)]
pub use spec::{Group, Kind, OptionInfo};
pub use summary::{Lengths, Overview, Top, summarize};
