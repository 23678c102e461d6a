//! Temporary files that become outputs when they are whole. A failure or a signal deletes them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

const SUFFIX: &str = ".tmp";

/// By their names.
static FILES: Mutex<BTreeMap<PathBuf, Entry>> = Mutex::new(BTreeMap::new());

static HANDLES_SIGNALS: AtomicBool = AtomicBool::new(false);

struct Entry {
    /// Dropping it deletes the file.
    path: TempPath,
    /// The same, ready for a system call.
    #[cfg(unix)]
    c_name: std::ffi::CString,
}

fn files() -> MutexGuard<'static, BTreeMap<PathBuf, Entry>> {
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Unfinished {
    pub path: PathBuf,
    /// The name that it gets in the end.
    target: PathBuf,
}

impl Unfinished {
    /// Makes a file beside `target`, whose name starts with `prefix`.
    pub fn create(target: PathBuf, prefix: &str) -> io::Result<(File, Self)> {
        if !HANDLES_SIGNALS.swap(true, Relaxed) {
            delete_on_signal()?;
        }
        let (mut files, mut builder) = (files(), tempfile::Builder::new());
        builder.prefix(prefix).suffix(SUFFIX);
        let (file, temporary) =
            builder.make_in(folder_of(&target), |name| File::create_new(name))?.into_parts();
        let path = temporary.to_path_buf();
        let entry = Entry {
            #[cfg(unix)]
            c_name: std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?,
            path: temporary,
        };
        files.insert(path.clone(), entry);
        Ok((file, Self { path, target }))
    }

    /// Gives each file its name. A signal waits until all have theirs.
    pub fn finish_all(all: &[Self]) -> io::Result<()> {
        let mut files = files();
        for Self { path, target } in all {
            files
                .remove(path)
                .map(|entry| entry.path.persist(target))
                .transpose()
                .map_err(|failure| failure.error)?;
        }
        Ok(())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        files().remove(&self.path);
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// Deletes the files with this prefix that a killed run has left in `folder`.
pub fn delete_leftovers(folder: &Path, prefix: &str) -> io::Result<()> {
    let Ok(entries) = folder.read_dir() else { return Ok(()) };
    for entry in entries {
        let entry = entry?;
        if entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.starts_with(prefix) && name.ends_with(SUFFIX))
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Deletes all unfinished files, for a process that is about to end.
#[cfg(unix)]
#[expect(unsafe_code)]
pub fn delete_without_allocating() {
    // The allocation that has failed may have been made under this very lock.
    let Ok(files) = FILES.try_lock() else { return };
    for entry in files.values() {
        // SAFETY: the name ends with a NUL, and outlives the call.
        unsafe { libc::unlink(entry.c_name.as_ptr()) };
    }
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
            let mut files = files();
            files.clear();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

#[cfg(windows)]
fn delete_on_signal() -> io::Result<()> {
    let handler = || {
        let mut files = files();
        files.clear();
        std::process::exit(130)
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}
