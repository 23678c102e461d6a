//! Makes a table of one block: rewrite its URLs, test its rows, then derive the columns.

mod dropping;
mod edit;
mod hosts;
mod kept;

mod pairs;
mod parts;
mod redacted;
mod repeats;
mod rest;
mod rows;
#[cfg(feature = "parquet")]
mod screen;
mod tabulate;
mod testing;
mod url_cells;

pub(crate) use dropping::Rejected;
pub(crate) use hosts::HostWatch;
pub(crate) use pairs::LongQueries;
pub(crate) use rows::Rows;
#[cfg(feature = "parquet")]
pub(crate) use screen::with_screen;
pub(crate) use tabulate::tabulate;
