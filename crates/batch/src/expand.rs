//! The files that a directory or a pattern stands for.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, ErrorKind, Fault};

const WILDCARDS: &[u8] = b"*?[";
/// The part of a pattern that matches any number of folders.
const ANY_FOLDERS: &str = "**";
const AS_IN_A_SHELL: MatchOptions = MatchOptions {
    case_sensitive: !cfg!(windows),
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// A file that [`expand`] has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// What opens the file.
    pub path: PathBuf,
    /// Its path from the directory, or from the pattern's last folder without wildcards. For a
    /// file that was named itself, its file name.
    pub relative_name: PathBuf,
    /// The folders that may give it [columns](crate::Input::below): those below the directory, or all
    /// of a pattern's. A file that was named itself has none.
    pub folders: PathBuf,
}

/// The files that `path` stands for, in name order. There is at least one.
///
/// - A file stands for itself, and so does `-`, the usual name of standard input.
/// - A directory stands for the files below it, but for names that start with `.` or `_`, and
///   `.crc` files. Symbolic links are followed, unless they lead to a folder above them.
/// - A name that does not exist is a pattern if it holds `*`, `?` or `[a-z]`; `**` is any number
///   of folders. A directory that matches stands for its files.
///
/// ```no_run
/// use urlslice_batch::{Input, expand};
///
/// let files = expand("crawl/2026-*/cdx-*.gz")?;
/// let inputs = files.into_iter().map(Input::from);
/// # Ok::<(), urlslice_batch::Error>(())
/// ```
///
/// # Errors
///
/// If it stands for no file, a folder cannot be listed, or a link in a directory leads nowhere.
pub fn expand(path: impl AsRef<Path>) -> Result<Vec<Found>, Error> {
    let path = path.as_ref();
    let itself = || {
        let relative_name = path.file_name().map_or(path, Path::new).to_owned();
        vec![Found { path: path.to_owned(), relative_name, folders: PathBuf::new() }]
    };
    if path == Path::new("-") {
        return Ok(itself());
    }
    let (base, files, cause_if_none) = match path.metadata() {
        Ok(entry) if !entry.is_dir() => return Ok(itself()),
        Ok(_) => (path, files_below(path)?, "this directory holds no file to read"),
        Err(_) if is_pattern(path) => {
            let base = path.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new(""));
            (base, files_matching(base, below(base, path))?, "no file matches this pattern")
        }
        Err(error) => return Err(error_at(path, error)),
    };
    if files.is_empty() {
        return Err(error_at(path, io::Error::new(io::ErrorKind::NotFound, cause_if_none)));
    }
    let is_directory = base == path;
    let found = |path: PathBuf| {
        let relative_name = below(base, &path).to_owned();
        let folders = if is_directory { &relative_name } else { &path }.parent();
        Found { folders: folders.map(Path::to_owned).unwrap_or_default(), relative_name, path }
    };
    Ok(files.into_iter().map(found).collect())
}

/// Whether [`expand`] takes `path` for a pattern.
pub fn is_pattern(path: &Path) -> bool {
    has_wildcards(path.as_os_str()) && path.symlink_metadata().is_err()
}

fn error_at(path: &Path, error: io::Error) -> Error {
    Fault::from(error).locate(&path.to_string_lossy(), 0)
}

fn below<'a>(base: &Path, path: &'a Path) -> &'a Path {
    path.strip_prefix(base).unwrap_or(path)
}

fn has_wildcards(name: &OsStr) -> bool {
    name.as_encoded_bytes().iter().any(|byte| WILDCARDS.contains(byte))
}

/// Hadoop and Spark leave `_SUCCESS`, `_temporary` and checksums beside their data.
fn is_left_out(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"_") || (name.ends_with(b".crc") && !path.is_dir())
}

/// A relative pattern starts in the folder with the empty name, which no system call takes.
fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// FIFOs and sockets are left out, since opening one may wait for ever.
fn files_below(directory: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = walk(directory)?.into_iter().filter(|entry| entry.file_type().is_file());
    Ok(entries.map(DirEntry::into_path).collect())
}

/// `root` and all that counts below it, in name order.
fn walk(root: &Path) -> Result<Vec<DirEntry>, Error> {
    // The walker sees only the loops that stay inside `root`.
    let real_root = root.canonicalize().map_err(|error| error_at(root, error))?;
    let leads_above = |entry: &DirEntry| {
        entry.path_is_symlink()
            && entry.path().canonicalize().is_ok_and(|target| real_root.starts_with(target))
    };
    let counts =
        |entry: &DirEntry| entry.depth() == 0 || !(is_left_out(entry.path()) || leads_above(entry));
    let mut entries = Vec::new();
    for entry in
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(counts)
    {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                // A loop is the only error that has no cause in I/O.
                if let Some(cause) = error.into_io_error()
                    && (path == root || !is_left_out(&path))
                {
                    return Err(error_at(&path, cause));
                }
            }
        }
    }
    Ok(entries)
}

/// The `glob` crate's own walk would follow a loop of links.
fn files_matching(base: &Path, pattern: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut matches = vec![base.to_owned()];
    for part in pattern {
        let mut deeper = Vec::new();
        for folder in matches.iter().filter(|path| or_current(path).is_dir()) {
            deeper.extend(matches_in(folder, part)?);
        }
        matches = deeper;
    }
    let mut files = Vec::new();
    for path in matches {
        if path.is_dir() {
            files.extend(files_below(&path)?);
        } else {
            files.push(path);
        }
    }
    // `**` finds a file once for each folder above it.
    files.sort();
    files.dedup();
    Ok(files)
}

/// What one part of a pattern matches in `folder`.
fn matches_in(folder: &Path, part: &OsStr) -> Result<Vec<PathBuf>, Error> {
    let listed = or_current(folder);
    if part == ANY_FOLDERS {
        let folders = walk(listed)?.into_iter().filter(|entry| entry.file_type().is_dir());
        return Ok(folders.map(|entry| folder.join(below(listed, entry.path()))).collect());
    }
    if folder.join(part).exists() {
        return Ok(vec![folder.join(part)]);
    }
    if !has_wildcards(part) {
        return Ok(Vec::new());
    }
    let pattern = Pattern::new(&part.to_string_lossy()).map_err(|error| {
        let cause = format!("there is no such file, and this is no pattern: {}", error.msg);
        Fault::new(ErrorKind::Io(io::ErrorKind::NotFound), cause)
            .locate(&folder.join(part).to_string_lossy(), 0)
    })?;
    let mut matches = Vec::new();
    for entry in listed.read_dir().map_err(|error| error_at(listed, error))? {
        let name = entry.map_err(|error| error_at(listed, error))?.file_name();
        if pattern.matches_with(&name.to_string_lossy(), AS_IN_A_SHELL) {
            matches.push(folder.join(name));
        }
    }
    Ok(matches)
}
