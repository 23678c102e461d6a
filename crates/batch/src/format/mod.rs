//! The input formats, grouped by family. Each has a file or folder, which finds the URL and any kept
//! columns in its records, and a line in the [`catalog`].

mod heuristics;
mod interface;
mod scanning;

mod archives;
mod json;
pub(crate) mod lists;
mod logs;
mod pages;
mod tables;

mod catalog;
mod detect;
mod editable;
mod refusals;

pub use catalog::Format;
pub(crate) use detect::{binary_format, is_enough, set_up_text};
pub(crate) use editable::{Editable, Rereader};
pub(crate) use interface::{
    Cutting, EditSite, Ending, Escaping, Frame, Framer, Method, Names, Parser, Sample, Syntax,
    TextFramer, UrlPiece, column_index, range_in,
};
pub(crate) use logs::fields::request_parts;
pub(crate) use logs::generic::check_template;
pub use pages::LINK_COLUMNS;
pub(crate) use pages::{CONTENT_COLUMNS, Expansion, LinkSource};
pub(crate) use scanning::{lines, without_line_end};
