//! The files below a directory.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::error::exception;

#[pyfunction]
pub fn files_below(py: Python<'_>, directory: PathBuf) -> PyResult<Vec<OsString>> {
    let found = py.detach(|| urlslice_batch::expand(directory));
    let found = found.map_err(|error| exception(error.into()))?;
    Ok(found.into_iter().map(|file| file.path.into_os_string()).collect())
}
