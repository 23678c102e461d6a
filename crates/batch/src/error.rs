//! Errors, and the faults that become errors once their input and line are known.

use std::panic::AssertUnwindSafe;
use std::{fmt, io};

use crate::message::Message;

/// What went wrong, in which input and on which line.
#[derive(Debug)]
pub struct Error {
    input: String,
    /// Boxed, to keep every `Result` small.
    fault: Box<Fault>,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input could not be opened, read or decompressed.
    Io(io::ErrorKind),
    /// The input's format is unclear, or it lacks a column that was asked for.
    Format,
    /// A line or record is longer than the limit.
    TooLong,
    /// A record does not fit its format.
    Malformed,
}

impl Error {
    /// Says that there is no such file, and why.
    #[doc(hidden)]
    pub fn not_found(input: &str, cause: &str) -> Self {
        Fault::from(io::Error::new(io::ErrorKind::NotFound, cause)).locate(input, 0)
    }

    /// The input's name. It is empty if the run could not start.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// The line, or the record of a binary format, from 1.
    pub fn line(&self) -> Option<u64> {
        self.fault.line
    }

    /// The class of error.
    pub fn kind(&self) -> ErrorKind {
        self.fault.kind
    }

    /// The text with its place, for a caller that spells settings in its own way.
    pub fn message(&self) -> Message {
        let mut place = String::new();
        if !self.input.is_empty() {
            place += &format!("{}: ", self.input);
        }
        match (self.fault.line, self.fault.unit) {
            (Some(line), Unit::Line) => place += &format!("line {line}: "),
            (Some(record), Unit::Record) => place += &format!("record {record}: "),
            (None, _) => {}
        }
        self.fault.cause.clone().after(&place)
    }

    /// Says that this is the first of `records` that are all malformed.
    pub(crate) fn first_of_all(mut self, records: u64) -> Self {
        let text = format!("{} (all {records} records are malformed", self.fault.cause);
        self.fault.cause = Message::new(text).with_advice("; {format} names the format)");
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(f)
    }
}

impl std::error::Error for Error {
    /// The [`io::Error`] behind an error of the kind [`ErrorKind::Io`].
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.fault.source.as_ref()?.0)
    }
}

/// What the places of a format count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Line,
    Record,
}

/// An error that does not know its input yet. Its line counts from the start of a block.
#[derive(Debug)]
pub(crate) struct Fault {
    kind: ErrorKind,
    cause: Message,
    line: Option<u64>,
    unit: Unit,
    /// It is only ever read, so a panic cannot leave it half changed.
    source: Option<AssertUnwindSafe<io::Error>>,
}

impl Fault {
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: Message::new(cause), line: None, unit: Unit::Line, source: None }
    }

    pub fn format(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Format, cause)
    }

    /// As `format`, for a cause that may have advice.
    pub fn of_format(cause: Message) -> Self {
        Self { cause, ..Self::format("") }
    }

    pub fn into_cause(self) -> Message {
        self.cause
    }

    pub fn too_long(what: &str, limit: usize) -> Self {
        Self::new(ErrorKind::TooLong, format!("{what} is longer than {limit} bytes"))
            .with_advice(" ({max_line_bytes})")
    }

    /// See [`Message::with_advice`].
    pub fn with_advice(self, advice: &'static str) -> Self {
        Self { cause: self.cause.with_advice(advice), ..self }
    }

    /// Places the fault after `lines_before` lines of its block.
    pub fn at(self, lines_before: u64) -> Self {
        Self { line: Some(lines_before + 1), ..self }
    }

    pub fn counting(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    pub fn locate(mut self, input: &str, lines_before_block: u64) -> Error {
        self.line = self.line.map(|line| lines_before_block + line);
        Error { input: input.to_owned(), fault: Box::new(self) }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        let fault = Self::new(ErrorKind::Io(error.kind()), error.to_string());
        Self { source: Some(AssertUnwindSafe(error)), ..fault }
    }
}
