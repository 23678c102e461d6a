//! Rust errors as the exceptions that Python programs expect.

use std::fmt::Display;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyTypeError, PyValueError};
use urlslice_batch::ErrorKind;
use urlslice_columns::Error;

pub fn exception(error: Error) -> PyErr {
    match &error {
        Error::NotText(_) => PyTypeError::new_err(error.to_string()),
        Error::Input(input) => match input.kind() {
            ErrorKind::Io(kind) => io::Error::new(kind, error.to_string()).into(),
            _ => value_error(error),
        },
        _ => value_error(error),
    }
}

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
