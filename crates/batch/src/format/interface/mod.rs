//! What a format must provide: its catalog entry, its schema, and a parser or a framer.

mod columns;
pub(super) mod edit_site;
mod entry;
mod framer;
mod parser;
mod sample;
mod text_framer;

pub(super) use columns::numbered;
pub(crate) use columns::{Names, column_index};
pub(crate) use edit_site::{EditSite, Escaping, UrlPiece, range_in};
pub(crate) use entry::{Cutting, FormatEntry, Method, Setup, Sign};
pub(crate) use framer::{Ending, Frame, Framer};
pub(crate) use parser::{Boundary, Parser, Syntax};
pub(crate) use sample::Sample;
pub(crate) use text_framer::TextFramer;
