//! The files of a scan: paths, and those whose bytes Python code fetches.

use std::ffi::OsString;
use std::io::{self, Read};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use urlslice_batch::Input;
use urlslice_columns::Error;

use crate::error::exception;
use crate::exit::{EXITING, with_python};

/// The files that a path, a directory or a pattern stands for, as in the command. Each comes
/// with the folders whose names may give it columns.
#[pyfunction]
pub fn expand(py: Python<'_>, path: PathBuf) -> PyResult<Vec<(OsString, OsString)>> {
    let found = py.detach(|| urlslice_batch::expand(path));
    let found = found.map_err(|error| exception(error.into()))?;
    Ok(found.into_iter().map(|file| (file.path.into(), file.folders.into())).collect())
}

/// A file, as `open_all` in `_files` gives it.
#[derive(FromPyObject)]
enum Opened {
    /// A name, the size unless it is a stream, and `read(position, count)`.
    Fetched(String, Option<u64>, Py<PyAny>),
    Path(PathBuf),
}

/// The files, for one reading.
pub struct Files {
    pub inputs: Vec<Input>,
    pub failure: Failure,
    process: u32,
}

impl Files {
    pub fn open(open_all: &Bound<'_, PyAny>) -> PyResult<Self> {
        let failure = Failure::default();
        let input = |opened| match opened {
            Opened::Path(path) if path == Path::new("-") => Input::stdin(),
            Opened::Path(path) => Input::path(path),
            Opened::Fetched(name, size, read) => {
                let fetcher = Fetcher { read, failure: failure.clone() };
                match size {
                    Some(size) => Input::ranges(name, size, move |out, at| fetcher.fill(out, at)),
                    None => Input::reader(name, Stream { fetcher, position: 0 }),
                }
            }
        };
        let files = open_all.call0()?.extract::<Vec<(Opened, PathBuf)>>()?;
        let inputs = files.into_iter().map(|(file, folders)| input(file).below(folders)).collect();
        Ok(Self { inputs, failure, process: std::process::id() })
    }

    /// Files that were opened before a fork are opened again, since their threads are gone.
    pub fn in_this_process(self, open_all: &Bound<'_, PyAny>) -> PyResult<Self> {
        if self.process == std::process::id() {
            return Ok(self);
        }
        // Those threads may hold locks that dropping would take.
        if ManuallyDrop::new(self).inputs.iter().any(Input::is_begun) {
            return Err(PyOSError::new_err("this scan began to read a stream before a fork"));
        }
        Self::open(open_all)
    }
}

/// The first exception of any read. A reader would take it for damage to the file.
#[derive(Clone, Default)]
pub struct Failure(Arc<OnceLock<PyErr>>);

impl Failure {
    /// That exception if there was one, and else the `outcome`.
    pub fn or<T>(&self, py: Python<'_>, outcome: Result<T, Error>) -> PyResult<T> {
        self.0.get().map_or_else(|| outcome.map_err(exception), |error| Err(error.clone_ref(py)))
    }
}

struct Fetcher {
    read: Py<PyAny>,
    failure: Failure,
}

impl Fetcher {
    fn fill(&self, out: &mut [u8], position: u64) -> io::Result<usize> {
        let fill = |py: Python<'_>| {
            let bytes = self.read.bind(py).call1((position, out.len()));
            let count =
                bytes.and_then(|bytes| Ok(bytes.cast::<PyBytes>()?.as_bytes().read(out)?));
            count.map_err(|error| self.failure.0.set(error)).ok()
        };
        // After one failure, no other read should wait for its own.
        let count = if self.failure.0.get().is_none() { with_python(fill) } else { Some(None) };
        let count = count.ok_or_else(|| io::Error::other(EXITING))?;
        count.ok_or_else(|| io::Error::other("it could not be read"))
    }
}

struct Stream {
    fetcher: Fetcher,
    position: u64,
}

impl Read for Stream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.fetcher.fill(out, self.position).inspect(|&count| self.position += count as u64)
    }
}
