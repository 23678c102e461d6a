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

mod refusals;

pub use catalog::{Abilities, Format};
pub(crate) use detect::{binary_format, is_enough, set_up_text};

pub(crate) use interface::{
    Cutting, EditSite, Editable, Ending, Escaping, Frame, Framer, FramerOptions, Method, Parser,
    Rereader, Sample, Setup, Syntax, TextFramer, UrlPiece, bind_parser, next_header, range_in,
};
pub use interface::{Escapes, Places};
pub(crate) use logs::fields::request_parts;
pub(crate) use logs::generic::check_template;

pub(crate) use pages::{Expansion, LinkSource};
pub(crate) use scanning::{lines, without_line_end};
