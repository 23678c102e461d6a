//! Where the output goes. A file appears whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// Linux's limit.
const MAX_LINKS: usize = 40;

/// The file that is being written. Dropping it deletes it, and so does a signal.
static UNFINISHED: Mutex<Option<TempPath>> = Mutex::new(None);

/// The name of the last such file, ready for a system call.
#[cfg(unix)]
static UNFINISHED_NAME: Mutex<Option<std::ffi::CString>> = Mutex::new(None);

/// A run may write many files, one after another.
static HANDLES_SIGNALS: AtomicBool = AtomicBool::new(false);

fn unfinished() -> MutexGuard<'static, Option<TempPath>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Destination {
    sink: Box<dyn Write + Send>,
    /// The name that the unfinished file gets in the end.
    target: Option<PathBuf>,
    pub is_terminal: bool,
}

impl Destination {
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let Some(mut path) = path.map(Path::to_owned) else {
            return Ok(Self::direct(standard_output()?));
        };
        // Links are followed by hand, since the last may dangle, or stand for an open descriptor.
        for _ in 0..MAX_LINKS {
            if ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
                .iter()
                .any(|name| path == Path::new(name))
            {
                return Ok(Self::direct(standard_output()?));
            }
            if path.starts_with("/dev/fd") || path.starts_with("/proc") {
                return Ok(Self::direct(OpenOptions::new().append(true).open(path)?));
            }
            let Ok(link) = fs::read_link(&path) else { break };
            path = folder_of(&path).join(link);
        }
        let earlier = match fs::metadata(&path) {
            Ok(earlier) => {
                // Renaming would replace even a file that its owner has made read-only.
                let file = OpenOptions::new().write(true).open(&path)?;
                if !earlier.is_file() {
                    return Ok(Self::direct(file));
                }
                Some(earlier)
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };

        if !HANDLES_SIGNALS.swap(true, Relaxed) {
            delete_on_signal()?;
        }
        let mut unfinished = unfinished();
        let mut builder = tempfile::Builder::new();
        builder.prefix(".urlslice-").suffix(".tmp");
        let (file, temporary) =
            builder.make_in(folder_of(&path), |name| File::create_new(name))?.into_parts();
        if let Some(earlier) = earlier {
            // First, since a change of owner clears some permissions.
            #[cfg(unix)]
            keep_owner(&file, &earlier);
            file.set_permissions(earlier.permissions())?;
        }
        #[cfg(unix)]
        {
            let name = std::ffi::CString::new(temporary.as_os_str().as_encoded_bytes()).ok();
            *UNFINISHED_NAME.lock().unwrap_or_else(PoisonError::into_inner) = name;
        }
        *unfinished = Some(temporary);
        Ok(Self { sink: Box::new(file), target: Some(path), is_terminal: false })
    }

    fn direct(sink: impl Write + IsTerminal + Send + 'static) -> Self {
        Self { is_terminal: sink.is_terminal(), sink: Box::new(sink), target: None }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.sink.flush()?;
        self.sink = Box::new(io::sink());
        let mut unfinished = unfinished();
        match (unfinished.take(), &self.target) {
            (Some(temporary), Some(target)) => {
                temporary.persist(target).map_err(|failure| failure.error)
            }
            _ => Ok(()),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        // Windows deletes no file that is open.
        self.sink = Box::new(io::sink());
        unfinished().take();
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// Deletes the unfinished file, for a process that is about to end.
#[cfg(unix)]
#[expect(unsafe_code)]
pub fn delete_without_allocating() {
    // The lock is held only to store a name, which allocates nothing.
    if let Some(name) = &*UNFINISHED_NAME.lock().unwrap_or_else(PoisonError::into_inner) {
        // SAFETY: the name ends with a NUL, and outlives the call.
        unsafe { libc::unlink(name.as_ptr()) };
    }
}

/// Only root may give a file away, but any member of the group may keep that.
#[cfg(unix)]
fn keep_owner(file: &File, earlier: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let _ = fchown(file, None, Some(earlier.gid()));
    let _ = fchown(file, Some(earlier.uid()), None);
}

/// A shell has its background jobs ignore SIGINT, and a handler would undo that.
#[cfg(unix)]
#[expect(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`. With no new action, the call only fills that in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// SIGHUP is left alone, since a handler would undo `nohup`.
#[cfg(unix)]
fn delete_on_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // With SIGXFSZ handled, passing `ulimit -f` is an ordinary failed write.
    let handled = [SIGINT, SIGTERM, SIGXFSZ].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(handled)?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            // The lock is held to the end, so that the run cannot finish meanwhile.
            let mut unfinished = unfinished();
            unfinished.take();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

#[cfg(windows)]
fn delete_on_signal() -> io::Result<()> {
    let handler = || {
        let mut unfinished = unfinished();
        unfinished.take();
        std::process::exit(130)
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

/// `io::stdout` would search all that is written for a line end, Arrow and Parquet too.
fn standard_output() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}
