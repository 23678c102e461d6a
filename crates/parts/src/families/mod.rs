//! The function behind each field, in a file for each family. The table in `field.rs` names them.
//!
//! A function takes the URL, the `Context` and the field's argument if it has one. Those whose
//! basis is the hostname take that instead, so that it can be found for many rows at once.

pub(crate) mod decoded;
pub(crate) mod host;
pub(crate) mod path;
pub(crate) mod place;
pub(crate) mod port;
pub(crate) mod raw;
pub(crate) mod whole;
