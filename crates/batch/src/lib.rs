//! Splits the URLs in files and streams on all cores, in flat memory and in input order.
//!
//! A [`Reader`] cuts its inputs into [`Block`]s. One closure sees each block on a worker, while it
//! is in cache; another receives the results in order, and may stop the run.
//!
//! ```
//! use std::ops::ControlFlow;
//! use urlslice_batch::{Input, Reader};
//!
//! let input = Input::bytes("links.csv", "id,url\n1,https://example.com/?q\n2,example.org\n");
//! let mut with_query = 0;
//! let summary = Reader::new().run(
//!     [input],
//!     |block| block.urls().flatten().filter(|url| url.query().is_some()).count(),
//!     |count| {
//!         with_query += count;
//!         ControlFlow::Continue(())
//!     },
//! )?;
//! assert_eq!((summary.rows, with_query), (2, 1));
//! # Ok::<(), urlslice_batch::Error>(())
//! ```

// Each module uses only those above it.
mod message;

mod error;
mod monitor;
mod request;
mod settings;

#[doc(hidden)]
pub mod schema;

mod io;
mod records;
mod schedule;

#[doc(hidden)]
pub mod decode;

mod format;

#[doc(hidden)]
pub mod block_rules;

mod consumer;
mod description;
mod expand;
mod folder_columns;
mod input;
mod split;

mod block;
#[doc(hidden)]
pub mod editing;
mod parse;
mod summary;
mod workers;

mod job_rows;
mod line_parser;
mod pipeline;
mod reader;

pub use block::Block;
#[doc(hidden)]
pub use block::Link;
pub use description::Description;
#[doc(hidden)]
pub use description::InputProfile;
pub use error::{Error, ErrorKind};
pub use expand::{Found, expand};
#[doc(hidden)]
pub use format::Abilities;
pub use format::Format;

#[doc(hidden)]
pub use consumer::FollowUps;
#[doc(hidden)]
pub use expand::is_pattern;
#[doc(hidden)]
pub use folder_columns::FolderColumns;
pub use input::Input;
pub use line_parser::LineParser;
pub use message::{Message, Setting};
pub use monitor::Monitor;
#[doc(hidden)]
pub use parse::CellsParser;
pub use reader::Reader;
pub use summary::Summary;
pub use workers::Workers;
