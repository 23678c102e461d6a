use std::fmt;
use std::io::{self, Read};
use std::path::PathBuf;

/// Something to read URLs from. Nothing is opened until a [`Reader`](crate::Reader) runs.
pub struct Input {
    pub(crate) name: String,
    pub(crate) origin: Origin,
}

pub(crate) enum Origin {
    Path(PathBuf),
    Bytes(Vec<u8>),
    Stream(Box<dyn Read + Send>),
}

impl Input {
    /// A file, or a FIFO or device by its path.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { name: path.display().to_string(), origin: Origin::Path(path) }
    }

    /// Standard input, named `-`.
    pub fn stdin() -> Self {
        Self::reader("-", io::stdin())
    }

    /// Any stream. Rows come out as soon as it pauses.
    ///
    /// A thread of its own reads it, so that a run can stop while a read is blocked. That thread
    /// ends when the read returns.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), origin: Origin::Stream(Box::new(reader)) }
    }

    /// A file's content, already in memory.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), origin: Origin::Bytes(bytes.into()) }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}
