//! What a format tells of itself: how it is recognised, and how it is read.

use std::sync::Arc;

use super::framer::Framer;
use super::parser::{NewParser, Parser, new_parser};
use super::sample::Sample;
use crate::decode::ColumnarFile;
use crate::error::Fault;
use crate::message::Message;
use crate::schema::{Projection, Schema};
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
    /// Records state their own length, so the bytes are not decoded as text. It gets the first ones.
    Binary(fn(&[u8]) -> Setup),
    /// The run's [`Decoder`](crate::decode::Decoder) reads it.
    Decoded,
}

/// What a format has learnt from the start of one input.
pub(crate) struct Setup {
    pub schema: Schema,
    pub cutting: Cutting,
    /// How many bytes of title and header precede the first record.
    pub preamble: usize,
    /// Warnings for the user.
    pub hints: Vec<Message>,
}

/// How an input is cut into blocks, and what reads them once the wanted columns are known.
pub(crate) enum Cutting {
    /// Between lines, each of which is a URL.
    List { header: Option<Arc<[u8]>> },
    /// Between lines, or between records of several lines.
    Lines(NewParser),
    /// By the format's own framer.
    Own(NewFramer),
    /// Into sections, such as row groups.
    Decoded(Arc<dyn ColumnarFile>),
}

type NewFramer = Box<dyn FnOnce(FramerOptions<'_>) -> Box<dyn Framer> + Send>;

pub(crate) struct FramerOptions<'a> {
    pub schema: &'a Schema,
    pub columns: &'a Projection,
    pub parsing: &'a Parsing,
    /// Where the text starts in its file, if it stands there as it is.
    pub offset: Option<u64>,
    pub block_bytes: usize,
}

impl Setup {
    pub fn new(schema: Schema, cutting: Cutting) -> Self {
        Self { schema, cutting, preamble: 0, hints: Vec::new() }
    }

    /// For a format whose records are lines.
    pub fn of_lines<P: Parser>(
        schema: Schema,
        new: impl Fn(&Projection) -> P + Send + 'static,
    ) -> Self {
        Self::new(schema, Cutting::Lines(new_parser(new)))
    }

    /// For a format that cuts its own blocks.
    pub fn framed<F: Framer + 'static>(
        schema: Schema,
        new: impl FnOnce(FramerOptions<'_>) -> F + Send + 'static,
    ) -> Self {
        Self::new(schema, Cutting::Own(Box::new(|options| Box::new(new(options)))))
    }
}

impl From<(Schema, NewParser)> for Setup {
    fn from((schema, new_parser): (Schema, NewParser)) -> Self {
        Self::new(schema, Cutting::Lines(new_parser))
    }
}
