//! The input formats. Each has a file, which finds the URL and any kept columns in its records,
//! and a line in the [`catalog`]. The [`kit`] holds what they are built from.

mod catalog;
mod detect;
mod editable;
mod kit;
mod refusals;

mod adblock;
mod alb;
mod arc;
mod archive;
mod cdx;
mod cdxj;
mod columnar;
mod combined;
mod hosts;
mod json;
mod links;
pub(crate) mod list;
mod log;
mod squid;
mod table;
mod w3c;
mod warc;
mod words;
mod zeek;
mod zipnum;

pub use catalog::Format;
pub(crate) use detect::{binary_format, is_enough, set_up_text};
pub(crate) use editable::{Editable, Rereader};
pub(crate) use kit::log::request_parts;
pub(crate) use kit::{
    Cutting, Ending, Escaping, Frame, Framer, Method, Names, Parser, Piece, Sample, Slot, Syntax,
    TextFramer, column_index, lines, range_in, without_line_end,
};
pub use links::LINK_COLUMNS;
pub(crate) use links::{CONTENT_COLUMNS, Expansion, Holder};
pub(crate) use log::check_template;
