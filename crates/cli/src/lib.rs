//! Finds the parts of URLs: of one, of a batch of log lines, of an Arrow array, or of files on all
//! cores. This is the one crate to depend on.
//!
//! ```
//! let url = urlslice::parse("https://www.example.co.uk/search?q=winter+boots");
//! let (domain, query) = (url.domain(), url.param("q"));
//! assert_eq!((domain.as_deref(), query.as_deref()), (Some("example.co.uk"), Some("winter boots")));
//! ```
//!
//! # Logs have request targets
//!
//! A server logs `GET /a?q=1`, which has no scheme and no host. Parse such a target with
//! [`parse_target`]: to [`parse`], the `//wp-admin/` that a scanner asks for would be a host. A
//! [`LineParser`] knows that by itself, from the log's format.
//!
//! ```
//! use urlslice::Reader;
//!
//! assert_eq!(urlslice::parse_target("//wp-admin/?a=1").path(), "//wp-admin/");
//!
//! // The format is detected once. Each message is then parsed on this thread, without a copy.
//! let message = br#"192.0.2.1 - - [01/Jan/2026:00:00:00 +0000] "GET /a?q=1 HTTP/1.1" 200 12"#;
//! let mut parser = Reader::new().line_parser(message)?;
//! for url in parser.parse(message)?.urls().flatten() {
//!     assert_eq!((url.path(), url.host()), (&b"/a"[..], None));
//! }
//! # Ok::<(), urlslice::Error>(())
//! ```
//!
//! # Many URLs
//!
//! A [`Plan`] says which columns to make of which rows.
//!
//! ```
//! use urlslice::{Input, Output, OutputFormat, Plan, Reader};
//!
//! let input = Input::bytes("links", "https://a.example.org/x.pdf\nhttp://example.org/y.PDF\n");
//! let plan = Plan::count(["domain"])?.filter("extension=pdf".parse()?);
//!
//! let mut csv = Vec::new();
//! plan.write(&Reader::new(), [input], &Output::new(OutputFormat::Csv), &mut csv)?;
//! assert_eq!(csv, b"count,domain\n2,example.org\n");
//! # Ok::<(), urlslice::Error>(())
//! ```
//!
//! | you have | call |
//! |---|---|
//! | one URL | [`parse`] or [`parse_target`]; in a hot loop, [`split`] and an [`Extractor`] |
//! | batches of log lines | [`Reader::line_parser`], or [`Plan::prepare_lines`] for fields and tests |
//! | Arrow arrays | [`Plan::prepare`], and then `Prepared::apply` |
//! | files, and want Arrow | `Plan::read`, which gives a `RecordBatchReader` |
//! | files, and want a file | [`Plan::write`]; with rejects or parts, [`Plan::write_to`] |
//! | files, and your own code for each block | [`Reader::run`] |
//! | a job to store, or to send to another machine | a [`Spec`] |
//!
//! # Features
//!
//! The default is `cli`, which builds the command and has all the others. A library should set
//! `default-features = false`, and then needs only Rust.
//!
//! | feature | adds |
//! |---|---|
//! | `arrow` | arrays, record batches and IPC files; re-exports `arrow_array` and `arrow_schema` |
//! | `parquet` | Parquet files, and `arrow` |
//! | `compression` | gzip, zstd, bzip2, xz and zip; needs a C compiler |
//! | `browser` | the WHATWG reading; needs a C++20 compiler |

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod command;
mod parsed_url;

pub use parsed_url::{ParsedUrl, parse, parse_target};
/// Why an input could not be read. It converts to an [`Error`].
pub use urlslice_batch::Error as InputError;
pub use urlslice_batch::{
    Block, Description, ErrorKind, Format, Found, Input, LineParser, Message, Monitor, Reader,
    Setting, Summary, expand,
};
#[cfg(feature = "arrow")]
pub use urlslice_columns::{BatchReader, with_columnar};
pub use urlslice_columns::{
    Compression, Condition, Error, Lengths, Output, OutputFormat, Overview, Plan, Prepared, Report,
    Series, Sinks, Spec, Top, Warning, read_suffix_list, summarize,
};
pub use urlslice_core::{Columns, Cuts, Kernel, Part, Reading, Tokenizer, Url, split};
#[cfg(feature = "browser")]
pub use urlslice_parts::Browser;
pub use urlslice_parts::{
    Charset, Editor, Extractor, Field, Separators, SuffixList, Value, ValueType, resolve,
};
#[cfg(feature = "arrow")]
pub use {arrow_array, arrow_schema};

/// The README's Rust is run as a test.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
