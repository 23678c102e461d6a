//! Where an output goes. A file appears whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::command::failure::FileError;
use crate::command::unfinished::{Unfinished, folder_of};

/// Linux's limit.
const MAX_LINKS: usize = 40;

/// How the names of temporary files start.
const PREFIX: &str = ".urlslice-";

pub struct Destination {
    /// `None` while it is closed. It is dropped first, since Windows deletes no file that is open.
    file: Option<File>,
    unfinished: Option<Unfinished>,
    /// As it was given. Standard output has none.
    name: Option<PathBuf>,
    closes_on_flush: bool,
    pub is_terminal: bool,
}

impl Destination {
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        Self::open_with_prefix(path, PREFIX)
    }

    /// The name of its temporary file starts with `prefix`.
    pub fn open_with_prefix(path: Option<&Path>, prefix: &str) -> io::Result<Self> {
        let (file, unfinished) =
            open_file(path, prefix).map_err(|error| FileError::wrap(path, error))?;
        let (is_terminal, name) = (file.is_terminal(), path.map(Path::to_owned));
        Ok(Self { file: Some(file), unfinished, name, closes_on_flush: false, is_terminal })
    }

    /// Holds the file open only from a write to the next flush, since a process may open few at once.
    pub fn mostly_closed(mut self) -> Self {
        self.closes_on_flush = self.unfinished.is_some();
        self.file.take_if(|_| self.closes_on_flush);
        self
    }

    pub fn finish_all(all: impl IntoIterator<Item = Self>) -> io::Result<()> {
        Unfinished::finish_all(&Vec::from_iter(all.into_iter().filter_map(|own| own.unfinished)))
    }

    fn file(&mut self) -> io::Result<&mut File> {
        if let (None, Some(unfinished)) = (&self.file, &self.unfinished) {
            self.file = Some(OpenOptions::new().append(true).open(&unfinished.path)?);
        }
        self.file.as_mut().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file().and_then(|file| file.write(bytes));
        written.map_err(|error| FileError::wrap(self.name.as_deref(), error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.take_if(|_| self.closes_on_flush);
        Ok(())
    }
}

/// A device, a FIFO or an open descriptor is written directly.
fn open_file(path: Option<&Path>, prefix: &str) -> io::Result<(File, Option<Unfinished>)> {
    let Some(mut path) = path.map(Path::to_owned) else {
        return Ok((standard_output()?, None));
    };
    // Links are followed by hand, since the last may dangle, or stand for an open descriptor.
    for _ in 0..MAX_LINKS {
        if ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
            .iter()
            .any(|name| path == Path::new(name))
        {
            return Ok((standard_output()?, None));
        }
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            return Ok((OpenOptions::new().append(true).open(path)?, None));
        }
        let Ok(link) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(link);
    }
    let earlier = match fs::metadata(&path) {
        Ok(earlier) => {
            // Renaming would replace even a file that its owner has made read-only.
            let file = OpenOptions::new().write(true).open(&path)?;
            if !earlier.is_file() {
                return Ok((file, None));
            }
            Some(earlier)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };

    let (file, unfinished) = Unfinished::create(path, prefix)?;
    if let Some(earlier) = earlier {
        // First, since a change of owner clears some permissions.
        #[cfg(unix)]
        keep_owner(&file, &earlier);
        file.set_permissions(earlier.permissions())?;
    }
    Ok((file, Some(unfinished)))
}

/// Only root may give a file away, but any member of the group may keep that.
#[cfg(unix)]
fn keep_owner(file: &File, earlier: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let _ = fchown(file, None, Some(earlier.gid()));
    let _ = fchown(file, Some(earlier.uid()), None);
}

/// `io::stdout` would search all that is written for a line end, Arrow and Parquet too.
fn standard_output() -> io::Result<File> {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let copy = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    Ok(copy?.into())
}
