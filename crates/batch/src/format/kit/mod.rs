//! What formats are built from.

pub(super) mod chunks;
mod columns;
mod framer;
pub(super) mod joining;
pub(super) mod json;
mod lines;
pub(super) mod log;
pub(super) mod looks;
mod parser;
mod quick_lines;
mod quotes;
mod sample;
mod slot;
mod spec;
mod text_framer;

pub(super) use columns::numbered;
pub(crate) use columns::{Names, column_index};
pub(crate) use framer::{Ending, Frame, Framer};
pub(super) use lines::{is_filled, parse_lines, trim};
pub(crate) use lines::{lines, without_line_end};
pub(crate) use parser::{Boundary, Parser, Syntax};
pub(super) use quick_lines::{QuickLines, parse_lines_quickly};
pub(super) use quotes::unquote_whole;
pub(crate) use sample::Sample;
pub(crate) use slot::{Escaping, Piece, Slot, range_in};
pub(crate) use spec::{Cutting, Method, Setup, Sign, Spec};
pub(crate) use text_framer::TextFramer;
