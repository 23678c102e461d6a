//! Finds the parts of URLs with SIMD kernels, one URL at a time or as columns.
//!
//! Splitting is total and lossless: every byte string splits, nothing is decoded or rewritten, and
//! the parts with their delimiters concatenate to the input. [`Cuts`] has the rules.
//!
//! ```
//! let url = urlslice_core::split("https://example.com:8080/a?x=1");
//! assert_eq!(url.host(), Some("example.com"));
//! assert_eq!(url.fragment(), None);
//! ```
//!
//! Many URLs at once are several times faster. Reuse the [`Columns`] and nothing is allocated:
//!
//! ```
//! use urlslice_core::{Columns, Tokenizer};
//!
//! let text = "https://example.com/a\nexample.org/b?c\n";
//! let mut columns = Columns::new();
//! Tokenizer::new().split_lines(text, &mut columns)?;
//!
//! assert_eq!(columns.host_end(), [19, 11]);
//! let paths: Vec<&str> = columns.rows(text).map(|url| url.path()).collect();
//! assert_eq!(paths, ["/a", "/b"]);
//! # Ok::<(), urlslice_core::Error>(())
//! ```

mod byte_set;
mod columns;
mod custom_scan;
mod cuts;
mod error;
mod grammar;
mod isa;
mod kernel;
mod names;
mod options;
mod reading;
mod scalar;
mod scans;
mod tokenizer;
mod url;
mod vector;

pub use byte_set::ByteSet;
pub use columns::Columns;
pub use custom_scan::{Scan, Vectors};
pub use cuts::{Cuts, Part};
pub use error::Error;
pub use kernel::Kernel;
pub use reading::Reading;
pub use tokenizer::Tokenizer;
pub use url::{Text, Url};

/// Splits one URL in the [`Reading::Web`] reading, on the best kernel.
#[inline]
pub fn split<T: Text + ?Sized>(url: &T) -> Url<'_, T::Slice> {
    Tokenizer::new().split(url)
}
