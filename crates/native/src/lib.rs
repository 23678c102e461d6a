//! What the C API, the DuckDB extension and the jar share. This is no API.

mod border;
pub mod sql;

pub use border::{Failure, parse_spec, without_panic};
