use std::{fmt, io};

/// Why a plan could not be made or run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A setting is wrong, or two do not go together.
    Usage(String),
    /// An input could not be read.
    Input(urlslice_batch::Error),
    /// A line of a list of hosts is no host.
    BadList(String),
    /// An Arrow array holds no text.
    NotText(String),
    /// One column of one batch of rows would hold more than 2 GiB.
    TooLarge,
    /// The output could not be written.
    Output(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage(cause) | Self::BadList(cause) => f.write_str(cause),
            Self::Input(error) => error.fmt(f),
            Self::NotText(found) => write!(f, "URLs must be strings or bytes, not {found}"),
            Self::TooLarge => f.write_str("one column of one batch would hold more than 2 GiB"),
            Self::Output(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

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
