//! What a format tells of itself: how it is recognised, and how it is read.

use std::sync::Arc;

use super::framer::Framer;
use super::parser::{Parser, Syntax};
use super::sample::Sample;
use crate::error::Fault;
use crate::settings::Parsing;

pub(crate) struct Spec {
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
    Framed(fn(&Parsing, usize) -> Box<dyn Framer>),
    /// The run's [`Decoder`](crate::decode::Decoder) reads it.
    Decoded,
}

/// How one text input is to be read.
pub(crate) struct Setup {
    pub syntax: Syntax,
    /// How many bytes of title and header precede the first record.
    pub preamble: usize,
}

impl Setup {
    /// For an input whose parser starts at its first byte.
    pub fn of(parser: impl Parser + 'static) -> Self {
        Self { syntax: Syntax::Records(Arc::new(parser)), preamble: 0 }
    }
}
