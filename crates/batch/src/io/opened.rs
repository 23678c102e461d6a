//! Opens a path, some memory or a reader as a stream.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use super::compression::Compression;
use super::progress::Progress;
use super::pump::Pump;
use super::random_access::RandomAccess;
use super::stream::Stream;
use crate::monitor::{Monitor, Stop};

/// Where an input's bytes are.
pub(crate) enum Origin {
    Path(PathBuf),
    Stored(RandomAccess),
    Stream(Box<dyn Read + Send>),
    /// A stream whose start has been looked at.
    Opened(Box<Opened>),
}

impl Origin {
    /// Stands in while an input is being opened.
    pub fn nothing() -> Self {
        Self::Stream(Box::new(io::empty()))
    }

    /// Whether a read may wait for another program.
    pub fn is_live(&self) -> bool {
        match self {
            Self::Path(path) => {
                path.metadata().is_ok_and(|entry| !entry.is_file() && !entry.is_dir())
            }
            Self::Stored(_) => false,
            Self::Stream(_) | Self::Opened(_) => true,
        }
    }

    /// The same bytes once more, unless they can be read only once.
    pub fn again(&self) -> Option<Self> {
        match self {
            Self::Path(path) if !self.is_live() => Some(Self::Path(path.clone())),
            Self::Stored(file) => Some(Self::Stored(file.clone())),
            _ => None,
        }
    }
}

/// An input, under the layers that have been undone so far.
pub(crate) struct Opened {
    /// The name whose extension may tell the format.
    pub name: String,
    pub stream: Stream,
    /// Present as long as the stream is exactly this file's bytes.
    pub file: Option<RandomAccess>,
    /// Present as long as the stream is exactly this file's bytes, decompressed once.
    pub packed_file: Option<(RandomAccess, Compression)>,
    pub progress: Progress,
    pub stop: Stop,
    /// The outermost that has been undone.
    pub compression: Option<Compression>,
    /// There once the stream is UTF-8, and past the lines to skip.
    pub text: Option<TextStart>,
}

#[derive(Clone, Copy)]
pub(crate) struct TextStart {
    /// Positions in the stream are those of the file's text.
    pub has_offsets: bool,
    /// A byte order mark or the caller has told it.
    pub has_known_encoding: bool,
    pub skipped_lines: u64,
}

impl Opened {
    pub fn new(name: &str, origin: Origin, monitor: &Monitor, stop: &Stop) -> io::Result<Self> {
        let progress = Progress::new(monitor);
        let live = |pump| (Stream::new(progress.counting(pump), true), None);
        let stored = |file: RandomAccess| {
            (Stream::new(progress.counting(file.cursor(0)), false), Some(file))
        };
        let (stream, file) = match origin {
            Origin::Opened(opened) => return Ok(*opened),
            Origin::Stored(file) => stored(file),
            Origin::Stream(reader) => live(Pump::start(stop, |inlet| inlet.pour(reader))?),
            Origin::Path(path) => match path.metadata()? {
                entry if entry.is_dir() => {
                    return Err(io::Error::new(io::ErrorKind::IsADirectory, "this is a directory"));
                }
                entry if entry.is_file() => stored(RandomAccess::of_file(File::open(path)?)?),
                // Even opening a FIFO blocks.
                _ => live(Pump::start(stop, |inlet| inlet.pour(File::open(path)?))?),
            },
        };
        Ok(Self {
            name: name.to_owned(),
            stream,
            file,
            packed_file: None,
            progress,
            stop: stop.clone(),
            compression: None,
            text: None,
        })
    }

    /// Takes the stream, to wrap it in a decoder.
    pub fn take_stream(&mut self) -> Stream {
        (self.file, self.packed_file) = (None, None);
        std::mem::replace(&mut self.stream, Stream::new(io::empty(), false))
    }

    /// As `keep_as_file`, for an archive whose members become the stream.
    #[cfg(feature = "compression")]
    pub fn take_file(&mut self) -> io::Result<RandomAccess> {
        let file = self.keep_as_file()?;
        self.file = None;
        Ok(file)
    }

    /// The content as a file, for formats that seek. A stream is copied to a temporary one.
    pub fn keep_as_file(&mut self) -> io::Result<RandomAccess> {
        if let Some(file) = &self.file {
            return Ok(file.clone());
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut self.stream, &mut copy)?;
        let file = RandomAccess::of_file(copy)?;
        (self.stream, self.file) = (Stream::new(file.cursor(0), false), Some(file.clone()));
        self.stream.head(|_| false);
        Ok(file)
    }
}
