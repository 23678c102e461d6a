//! What a format must provide: its catalog entry, its schema, and a parser or a framer.

pub(super) mod edit_site;
mod editable;
mod entry;
mod escapes;
mod framer;
mod parser;
mod sample;
mod text_framer;

pub(crate) use edit_site::{EditSite, Escaping, UrlPiece, range_in};
pub(crate) use editable::{Editable, Rereader, bind_parser};
pub(crate) use entry::{Cutting, FormatEntry, FramerOptions, Method, Setup, Sign};
pub use escapes::{Escapes, Places};
pub(crate) use framer::{Ending, Frame, Framer};
pub(crate) use parser::{Boundary, NewParser, Parser, Syntax, new_parser};
pub(crate) use sample::Sample;
pub(crate) use text_framer::{TextFramer, bytes_to_take, next_header};
