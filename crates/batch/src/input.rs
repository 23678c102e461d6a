//! What a run reads.

use std::fmt;
use std::io::{self, Read};
use std::path::PathBuf;

use crate::decode::Section;
use crate::io::{Origin, RandomAccess};
use crate::monitor::Stop;

/// Something to read URLs from. Nothing is opened until a [`Reader`](crate::Reader) runs.
pub struct Input {
    pub(crate) name: String,
    pub(crate) content: InputData,
}

pub(crate) enum InputData {
    Bytes(Origin),
    Rows(Box<dyn Section>),
}

impl Input {
    /// A file, or a FIFO or device by its path.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { name: path.display().to_string(), content: InputData::Bytes(Origin::Path(path)) }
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
        Self { name: name.into(), content: InputData::Bytes(Origin::Stream(Box::new(reader))) }
    }

    /// A file's content, already in memory.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            content: InputData::Bytes(Origin::Stored(RandomAccess::of_memory(bytes.into()))),
        }
    }

    /// A file of `size` bytes that is read by position, such as an object in a store.
    ///
    /// `read_at` fills the start of a buffer from a position, and returns how much it has filled. It is
    /// called on any thread, and never beyond `size`. Of Parquet, only the needed columns are read.
    pub fn ranges(
        name: impl Into<String>,
        size: u64,
        read_at: impl Fn(&mut [u8], u64) -> io::Result<usize> + Send + Sync + 'static,
    ) -> Self {
        let file = RandomAccess::of_function(size, Box::new(read_at));
        Self { name: name.into(), content: InputData::Bytes(Origin::Stored(file)) }
    }

    /// Rows that the caller decodes, such as those of an Arrow array.
    #[doc(hidden)]
    pub fn rows(name: impl Into<String>, rows: impl Section + 'static) -> Self {
        Self { name: name.into(), content: InputData::Rows(Box::new(rows)) }
    }

    /// The name that rows and errors have.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether reading it may wait for another program.
    pub fn is_stream(&self) -> bool {
        matches!(&self.content, InputData::Bytes(origin) if origin.is_live())
    }

    /// Whether it is a stream that a thread of this process has begun to read.
    #[doc(hidden)]
    pub fn is_begun(&self) -> bool {
        self.is_stream() && self.stop().is_some()
    }

    /// What ends the reading of a stream that is open already.
    pub(crate) fn stop(&self) -> Option<Stop> {
        let InputData::Bytes(Origin::Opened(opened)) = &self.content else { return None };
        Some(opened.stop.clone())
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}
