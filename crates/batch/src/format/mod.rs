//! The input formats. Each has a file, which finds the URL and any kept columns in its records,
//! and a line in the [`catalog`]. The [`kit`] holds what they are built from.

mod catalog;
mod detect;
mod kit;

mod adblock;
mod alb;
mod arc;
mod archive;
mod cdx;
mod cdxj;
mod columnar;
mod combined;
mod hosts;
mod jsonl;
mod list;
mod squid;
mod table;
mod w3c;
mod warc;
mod zipnum;

pub use catalog::Format;
pub(crate) use detect::{binary_format, has_telling_line, text_syntax};
pub(crate) use kit::{
    Ending, Frame, Framer, Method, Parser, Sample, Syntax, TextFramer, column_index, lines,
    without_line_end,
};
