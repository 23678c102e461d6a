//! What can go wrong.

use std::{fmt, io};

use urlslice_batch::Message;

/// Why a plan could not be made or run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A setting is wrong, or two do not go together.
    Usage(String),
    /// An input could not be read.
    Input(urlslice_batch::Error),
    /// A list of hosts, values or suffix rules has a line that is none.
    BadList(String),
    /// An input's column does not fit the output, or that of another input.
    BadColumn(String),
    /// The records of two inputs cannot stand under one header.
    #[non_exhaustive]
    DifferentHeaders {
        /// The name of the input whose records were written.
        first: String,
        /// The name of the one whose columns differ.
        second: String,
    },
    /// A JSON record has a member that the output has no column for.
    #[non_exhaustive]
    LateMember {
        /// The input's name.
        input: String,
        /// The record's line.
        line: u64,
        /// The member's key.
        name: String,
    },
    /// An Arrow array holds no text.
    NotText(String),
    /// One column of one batch of rows would hold more than 2 GiB.
    TooLarge,
    /// The output could not be written.
    Output(io::Error),
}

impl Error {
    #[cfg(not(all(feature = "compression", feature = "parquet")))]
    pub(crate) fn lacking(feature: &str) -> Self {
        Self::Usage(format!("this needs urlslice-columns' {feature} feature"))
    }

    /// The text, for a caller that spells settings in its own way.
    pub fn message(&self) -> Message {
        match self {
            Self::Input(error) => error.message(),
            Self::DifferentHeaders { .. } => Message::new(self.to_string()).with_advice(
                "; {keep='*'} aligns them by name, and {header=false} mixes their lines",
            ),
            Self::LateMember { .. } => Message::new(self.to_string()).with_advice(
                "; add it to {keep}, name the columns in place of *, or write JSON Lines",
            ),
            other => Message::new(other.to_string()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage(cause) | Self::BadList(cause) | Self::BadColumn(cause) => {
                f.write_str(cause)
            }
            Self::Input(error) => error.fmt(f),
            Self::DifferentHeaders { first, second } => write!(
                f,
                "{second} has other columns than {first}, so their records cannot share a header"
            ),
            Self::LateMember { input, line, name } => write!(
                f,
                "{input}: line {line}: the member '{name}' is not in the first records, which set the columns"
            ),
            Self::NotText(found) => write!(f, "URLs must be strings or bytes, not {found}"),
            Self::TooLarge => f.write_str("one column of one batch would hold more than 2 GiB"),
            Self::Output(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {
    /// The [`io::Error`] behind a failure to read or write.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Input(error) => error.source(),
            Self::Output(error) => Some(error),
            _ => None,
        }
    }
}

impl From<urlslice_batch::Error> for Error {
    fn from(error: urlslice_batch::Error) -> Self {
        Self::Input(error)
    }
}

impl From<urlslice_parts::Error> for Error {
    fn from(error: urlslice_parts::Error) -> Self {
        Self::Usage(error.to_string())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
