//! What a format tells of itself: how it is recognised, and how it is read.

use std::sync::Arc;

use super::columns::Names;
use super::framer::Framer;
use super::parser::{Parser, Syntax};
use super::sample::Sample;
use crate::error::Fault;
use crate::message::Message;
use crate::settings::Parsing;

pub(crate) struct FormatEntry {
    pub signs: &'static [Sign],
    pub method: Method,
}

/// What gives a format away. An earlier kind of sign outweighs a later one.
pub(crate) enum Sign {
    /// The first bytes, which must not be read as text.
    Magic(fn(&[u8]) -> bool),
    /// A line in which the file names its format.
    Declaration(fn(&Sample<'_>) -> bool),
    /// The look of its records.
    Records(fn(&Sample<'_>) -> bool),
    /// The end of the file's name.
    Extension(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// Records are lines, or runs of lines.
    Text(fn(&Sample<'_>, &Parsing) -> Result<Setup, Fault>),
    /// Records state their own length, so the format cuts its own blocks.
    Framed {
        new_framer: fn(&Parsing, usize) -> Box<dyn Framer>,
        /// Is given the first bytes.
        names: fn(&[u8]) -> Names,
    },
    /// The run's [`Decoder`](crate::decode::Decoder) reads it.
    Decoded,
}

/// How one text input is to be read.
pub(crate) struct Setup {
    pub cutting: Cutting,
    /// How many bytes of title and header precede the first record.
    pub preamble: usize,
    pub names: Names,
    /// What the user should know of this input.
    pub hints: Vec<Message>,
}

/// Where a text may be cut into frames.
pub(crate) enum Cutting {
    BetweenLines(Syntax),
    /// Makes a framer, from the text's offset in its file and the size of a block.
    Own(Box<dyn FnOnce(Option<u64>, usize) -> Box<dyn Framer>>),
}

impl Setup {
    pub fn new(cutting: Cutting, names: Names) -> Self {
        Self { cutting, preamble: 0, names, hints: Vec::new() }
    }

    /// For an input whose parser starts at its first byte.
    pub fn of(parser: impl Parser + 'static) -> Self {
        let names = parser.names();
        Self::new(Cutting::BetweenLines(Syntax::Records(Arc::new(parser))), names)
    }
}
