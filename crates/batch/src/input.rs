//! What a run reads.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::description::InputProfile;
use crate::expand::Found;
use crate::folder_columns::FolderColumns;
use crate::format::Cutting;
use crate::io::{Opened, Origin, RandomAccess};
use crate::monitor::Stop;

/// Something to read URLs from. Nothing is opened until a [`Reader`](crate::Reader) runs.
pub struct Input {
    pub(crate) name: String,
    pub(crate) data: InputData,
    folder_columns: FolderColumns,
}

pub(crate) enum InputData {
    Closed(Origin),
    Open(Box<OpenInput>),
}

/// An input whose format and schema are known, and of which no record has been read.
pub(crate) struct OpenInput {
    pub bytes: Opened,
    pub profile: Arc<InputProfile>,
    pub cutting: Cutting,
    /// How many bytes of title and header precede the first record.
    pub preamble: usize,
}

impl InputData {
    /// Whether a read may wait for another program.
    pub fn is_live(&self) -> bool {
        match self {
            Self::Closed(origin) => origin.is_live(),
            Self::Open(input) => input.bytes.stream.is_live,
        }
    }
}

impl Input {
    /// A file, or a FIFO or device by its path.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self::new(path.display().to_string(), Origin::Path(path))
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
        Self::new(name.into(), Origin::Stream(Box::new(reader)))
    }

    /// A file's content, already in memory.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(name.into(), Origin::Stored(RandomAccess::of_memory(bytes.into())))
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
        Self::new(name.into(), Origin::Stored(file))
    }

    /// Says that it lies below these folders. Each one that is named `KEY=VALUE`, as in Hive, gives a
    /// column of text to a plan that names its key.
    #[must_use]
    pub fn below(self, folders: impl AsRef<Path>) -> Self {
        Self { folder_columns: FolderColumns::of_path(folders.as_ref()), ..self }
    }

    #[doc(hidden)]
    pub fn folder_columns(&self) -> &FolderColumns {
        &self.folder_columns
    }

    fn new(name: String, origin: Origin) -> Self {
        Self { name, data: InputData::Closed(origin), folder_columns: FolderColumns::default() }
    }

    /// The name that rows and errors have.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether reading it may wait for another program.
    pub fn is_stream(&self) -> bool {
        self.data.is_live()
    }

    /// Whether it is a stream that a thread of this process has begun to read.
    #[doc(hidden)]
    pub fn is_begun(&self) -> bool {
        self.is_stream() && self.stop().is_some()
    }

    /// What ends the reading of a stream that is open already.
    pub(crate) fn stop(&self) -> Option<Stop> {
        match &self.data {
            InputData::Closed(Origin::Opened(bytes)) => Some(bytes.stop.clone()),
            InputData::Open(input) if self.is_stream() => Some(input.bytes.stop.clone()),
            _ => None,
        }
    }
}

impl From<Found> for Input {
    /// The file, [`below`](Self::below) its folders.
    fn from(file: Found) -> Self {
        Self::path(file.path).below(file.folders)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}
