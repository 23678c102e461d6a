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

mod block;
mod error;
mod format;
mod input;
mod monitor;
mod reader;
mod records;
mod schedule;
mod source;
mod worker;

pub use block::Block;
pub use error::{Error, ErrorKind};
pub use format::Format;
pub use input::Input;
pub use monitor::Monitor;
pub use reader::{Reader, Summary};
#[doc(hidden)]
pub use records::{ColumnarOpener, RecordSource, Records, find_column};
