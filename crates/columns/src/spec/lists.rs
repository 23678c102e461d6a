//! The files that options name: lists of sites, keys or values, and suffix lists.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use urlslice_batch::{Block, Input, Reader, expand, is_pattern};

use crate::data::{Texts, TextsBuilder};
use crate::error::Error;

type Contents = BTreeMap<String, Arc<[u8]>>;

/// The files that travel inside a spec, by the paths that its options have for them. Every option
/// opens its file here, so none can be forgotten when a spec is sent away.
#[derive(Debug, Default)]
pub(crate) struct Lists {
    contents: Mutex<Contents>,
    /// A file that is opened is also taken in.
    is_embedding: bool,
}

impl Lists {
    /// The same files, and each one that is opened from now on.
    pub fn embedding(&self) -> Self {
        Self { is_embedding: true, ..self.clone() }
    }

    pub fn insert(&self, path: String, bytes: Arc<[u8]>) {
        self.locked().insert(path, bytes);
    }

    pub fn contents(&self) -> Contents {
        self.locked().clone()
    }

    /// The file at `path`, or all that fit it as a pattern.
    pub fn open_all(&self, path: &str) -> Result<Vec<ListFile>, Error> {
        // What a pattern has matched travels as a file of its own. No path holds a NUL.
        let listing = format!("{path}\0");
        if let Some(names) = self.contents().get(&listing) {
            return String::from_utf8_lossy(names)
                .split('\0')
                .map(|name| self.open(name))
                .collect();
        }
        if self.locked().contains_key(path) || !is_pattern(Path::new(path)) {
            return Ok(vec![self.open(path)?]);
        }
        refuse_url(path)?;
        let files = expand(path)?;
        if self.is_embedding {
            let names = Vec::from_iter(files.iter().map(|file| file.path.display().to_string()));
            self.insert(listing, names.join("\0").into_bytes().into());
        }
        files.iter().map(|file| self.open(&file.path)).collect()
    }

    pub fn open(&self, path: impl AsRef<Path>) -> Result<ListFile, Error> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let mut bytes = self.locked().get(&name).cloned();
        if bytes.is_none() && !path.exists() {
            refuse_url(&name)?;
        }
        // A pipe can be read only once, but a list's start is looked at several times.
        if bytes.is_none() && (self.is_embedding || !path.is_file()) {
            // A failure comes again when the path is read, and is reported then.
            bytes = std::fs::read(path).ok().map(Arc::from);
        }
        if let Some(bytes) = bytes.clone() {
            self.insert(name, bytes);
        }
        Ok(ListFile { path: path.into(), bytes })
    }

    fn locked(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Names the URL without its userinfo and its query, which may be secret.
fn refuse_url(path: &str) -> Result<(), Error> {
    let url = urlslice_core::split(path.trim());
    let (Some(scheme), Some(host)) = (url.scheme(), url.host()) else { return Ok(()) };
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let name = format!("{scheme}://{host}{port}{}", url.path());
    Err(urlslice_batch::Error::not_found(&name, "a list is never fetched; download it first")
        .into())
}

impl Clone for Lists {
    fn clone(&self) -> Self {
        Self { contents: self.contents().into(), is_embedding: false }
    }
}

impl PartialEq for Lists {
    fn eq(&self, other: &Self) -> bool {
        self.contents() == other.contents()
    }
}

impl Eq for Lists {}

/// A list that can be read any number of times.
pub(crate) struct ListFile {
    pub path: PathBuf,
    bytes: Option<Arc<[u8]>>,
}

/// Makes an entry of a line, or says why it is none.
pub(crate) type EntryOf<'a> = &'a (dyn Fn(&[u8]) -> Result<Cow<'_, [u8]>, String> + Sync);

impl ListFile {
    /// As an option names it.
    pub fn spelling(&self) -> String {
        format!("@{}", self.path.display())
    }

    pub fn input(&self) -> Input {
        let Some(bytes) = self.bytes.clone() else { return Input::path(&self.path) };
        let (name, size) = (self.path.display().to_string(), bytes.len() as u64);
        Input::ranges(name, size, move |out, at| (&bytes[at as usize..]).read(out))
    }

    /// Gives the entries of the lines or cells that `reader` finds to `add`, in order and a block at a time.
    pub fn read_entries(
        &self,
        reader: Reader,
        entry_of: EntryOf<'_>,
        mut add: impl FnMut(&Texts<'_>) + Send,
    ) -> Result<(), Error> {
        let entries_of = |block: &Block<'_>| {
            let locate =
                |row, cause| format!("{}: line {}: {cause}", block.source(), block.line(row));
            let mut entries = TextsBuilder::with_rows(block.len());
            for (row, line) in block.urls().enumerate().filter_map(|(row, url)| Some((row, url?))) {
                let entry =
                    entry_of(line.text()).map_err(|cause| Error::BadList(locate(row, cause)))?;
                entries.push(Some(&entry));
            }
            entries.finish()
        };
        let mut outcome = Ok(());
        reader.threads(1).run([self.input()], entries_of, |entries| {
            outcome = entries.map(|entries| add(&entries));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        outcome
    }
}
