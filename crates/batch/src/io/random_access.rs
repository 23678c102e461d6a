//! A file, bytes in memory or a caller's store, that many threads read at once.
//!
//! Files are read by position and not mapped, since a log that is truncated under a mapping kills
//! the process.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use super::buffer::Buffer;

/// Bytes that can be read at any position. Clones share them.
#[derive(Clone)]
pub struct RandomAccess {
    store: Arc<Store>,
    size: u64,
}

enum Store {
    File(File),
    Memory(Vec<u8>),
    Callers(Box<ReadAt>),
}

type ReadAt = dyn Fn(&mut [u8], u64) -> io::Result<usize> + Send + Sync;

impl RandomAccess {
    pub(crate) fn of_file(file: File) -> io::Result<Self> {
        Ok(Self { size: file.metadata()?.len(), store: Arc::new(Store::File(file)) })
    }

    pub(crate) fn of_memory(bytes: Vec<u8>) -> Self {
        Self { size: bytes.len() as u64, store: Arc::new(Store::Memory(bytes)) }
    }

    pub(crate) fn of_function(size: u64, read_at: Box<ReadAt>) -> Self {
        Self { size, store: Arc::new(Store::Callers(read_at)) }
    }

    /// The number of bytes when the file was opened.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// An independent, unbuffered reader that starts at `position`.
    pub fn cursor(&self, position: u64) -> FileCursor {
        FileCursor { file: self.clone(), position }
    }

    /// Appends `count` bytes that the file had at `position` when it was opened.
    pub(crate) fn append_exactly(
        &self,
        out: &mut Buffer,
        position: u64,
        count: usize,
    ) -> io::Result<()> {
        self.cursor(position).read_exact(out.room(count)).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("the file shrank while it was read"),
            _ => error,
        })?;
        out.commit(count);
        Ok(())
    }

    pub(crate) fn read_at(&self, out: &mut [u8], position: u64) -> io::Result<usize> {
        match &*self.store {
            #[cfg(unix)]
            Store::File(file) => std::os::unix::fs::FileExt::read_at(file, out, position),
            #[cfg(windows)]
            Store::File(file) => std::os::windows::fs::FileExt::seek_read(file, out, position),
            Store::Memory(bytes) => (&bytes[position.min(self.size) as usize..]).read(out),
            Store::Callers(read_at) => {
                let room = self.size.saturating_sub(position).min(out.len() as u64) as usize;
                // As from a file, a read is short only at the end.
                let mut filled = 0;
                while filled < room {
                    match read_at(&mut out[filled..room], position + filled as u64)? {
                        0 => return Err(io::Error::other("the file ends before its size")),
                        count => filled += count,
                    }
                }
                Ok(room)
            }
        }
    }
}

impl std::fmt::Debug for RandomAccess {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RandomAccess").field("size", &self.size).finish_non_exhaustive()
    }
}

/// A position in a [`RandomAccess`].
#[derive(Debug)]
pub struct FileCursor {
    file: RandomAccess,
    position: u64,
}

impl Read for FileCursor {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(out, self.position).inspect(|&count| self.position += count as u64)
    }
}

impl Seek for FileCursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
            SeekFrom::End(distance) => self.file.size.checked_add_signed(distance),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
