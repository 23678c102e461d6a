//! What a run reads.

use std::fmt;
use std::io::{self, Read};
use std::path::PathBuf;

use crate::decode::Section;
use crate::io::Origin;

/// Something to read URLs from. Nothing is opened until a [`Reader`](crate::Reader) runs.
pub struct Input {
    pub(crate) name: String,
    pub(crate) content: Content,
}

pub(crate) enum Content {
    Bytes(Origin),
    Rows(Box<dyn Section>),
}

impl Input {
    /// A file, or a FIFO or device by its path.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { name: path.display().to_string(), content: Content::Bytes(Origin::Path(path)) }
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
        Self { name: name.into(), content: Content::Bytes(Origin::Stream(Box::new(reader))) }
    }

    /// A file's content, already in memory.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), content: Content::Bytes(Origin::Memory(bytes.into())) }
    }

    /// Rows that the caller decodes, such as those of an Arrow array.
    pub fn rows(name: impl Into<String>, rows: impl Section + 'static) -> Self {
        Self { name: name.into(), content: Content::Rows(Box::new(rows)) }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}
