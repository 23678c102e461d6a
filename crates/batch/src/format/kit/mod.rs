//! What formats are built from.

pub(super) mod chunks;
mod columns;
mod framer;
pub(super) mod json;
mod lines;
pub(super) mod log;
mod parser;
mod quick_lines;
mod sample;
mod spec;
mod text_framer;

pub(crate) use columns::column_index;
pub(crate) use framer::{Ending, Frame, Framer};
pub(super) use lines::{is_filled, parse_lines, trim};
pub(crate) use lines::{lines, without_line_end};
pub(crate) use parser::{Boundary, Parser, Syntax};
pub(super) use quick_lines::{QuickLines, parse_lines_quickly};
pub(crate) use sample::Sample;
pub(crate) use spec::{Method, Setup, Sign, Spec};
pub(crate) use text_framer::TextFramer;
