//! What the parts of a URL mean: domains, ports, paths, parameters, decoding, resolving, validity,
//! cleaning and editing.
//!
//! An [`Extractor`] gives any [`Field`] of a split URL, and allocates nothing for ordinary ones.
//!
//! ```
//! use urlslice_parts::{Extractor, Field, Value};
//!
//! let url = urlslice_core::split(b"https://WWW.Example.co.uk/a.pdf?q=caf%C3%A9");
//! let mut extractor = Extractor::default();
//! assert_eq!(extractor.get(&Field::Domain, &url), Value::Text(b"example.co.uk"));
//! assert_eq!(extractor.get(&Field::EffectivePort, &url), Value::Integer(443));
//! assert_eq!(extractor.get(&"param:q".parse()?, &url).as_str(), Some("café"));
//! # Ok::<(), urlslice_parts::Error>(())
//! ```

#[cfg(feature = "browser")]
mod browser;
mod bulk;
mod canonical;
mod context;
mod edit;
mod error;
mod extractor;
mod families;
mod field;
mod host;
mod ip_scope;
mod normalize;
mod pair_list;
mod path;
mod percent;
mod query;
mod resolve;
mod scheme;
mod suffix;
mod suffix_tree;
mod surt;
mod syntax;
mod tld;
mod tracking;
mod validate;
mod value;

#[cfg(feature = "browser")]
pub use browser::Browser;
pub use edit::Editor;
pub use error::Error;
pub use extractor::Extractor;
pub use field::{Basis, Field, FieldInfo};
pub use host::hostname;
pub use path::segments;
pub use percent::{Charset, encode};
pub use query::{Separators, pairs};
pub use resolve::resolve;
pub use scheme::Scheme;
pub use suffix::{SuffixList, is_known_tld};
pub use value::{Value, ValueType};
