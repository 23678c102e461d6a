use std::{fmt, io};

/// What went wrong, in which input and on which line.
#[derive(Debug)]
pub struct Error {
    input: String,
    fault: Fault,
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

    pub(crate) fn with_note(mut self, note: &str) -> Self {
        self.fault.cause = format!("{} ({note})", self.fault.cause);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.input.is_empty() {
            write!(f, "{}: ", self.input)?;
        }
        if let Some(line) = self.fault.line {
            write!(f, "{} {line}: ", self.fault.unit)?;
        }
        f.write_str(&self.fault.cause)
    }
}

impl std::error::Error for Error {}

/// An error that does not know its input yet. Its line counts from the start of a block.
#[derive(Debug)]
pub(crate) struct Fault {
    kind: ErrorKind,
    cause: String,
    line: Option<u64>,
    unit: &'static str,
}

impl Fault {
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), line: None, unit: "line" }
    }

    pub fn format(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Format, cause)
    }

    pub fn no_column<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<String> = known.into_iter().map(|it| it.as_ref().to_owned()).collect();
        Self::format(format!("there is no column '{name}'; there are: {}", known.join(", ")))
    }

    pub fn too_long(what: &str, limit: usize) -> Self {
        Self::new(
            ErrorKind::TooLong,
            format!("{what} is longer than {limit} bytes (--max-line-bytes)"),
        )
    }

    /// Places the fault after `lines_before` lines of its block.
    pub fn at(self, lines_before: u64) -> Self {
        Self { line: Some(lines_before + 1), ..self }
    }

    pub fn in_records(self) -> Self {
        Self { unit: "record", ..self }
    }

    pub fn locate(mut self, input: &str, lines_before_block: u64) -> Error {
        self.line = self.line.map(|line| lines_before_block + line);
        Error { input: input.to_owned(), fault: self }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error.to_string())
    }
}
