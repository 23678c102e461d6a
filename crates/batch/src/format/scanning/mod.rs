//! Loops and searches that the parsers of several formats share.

pub(super) mod chunks;
mod lines;
mod quick_lines;
mod quotes;

pub(super) use lines::{is_filled, parse_lines, trim};
pub(crate) use lines::{lines, without_line_end};
pub(super) use quick_lines::{QuickLines, parse_lines_quickly};
pub(super) use quotes::{undouble_quotes, unquote_whole};
