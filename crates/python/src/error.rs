//! Rust errors as the exceptions that Python programs expect.

use std::fmt::Display;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyTypeError, PyValueError};
use urlslice_batch::{ErrorKind, Message, Setting};
use urlslice_columns::Error;

pub fn exception(error: Error) -> PyErr {
    let text = with_keywords(&error.message());
    match &error {
        Error::NotText(_) => PyTypeError::new_err(text),
        Error::Input(input) => match input.kind() {
            ErrorKind::Io(kind) => io::Error::new(kind, text).into(),
            _ => value_error(text),
        },
        _ => value_error(text),
    }
}

/// A library's message, with its settings as Python's keywords.
pub fn with_keywords(message: &Message) -> String {
    message.spelled(|Setting { name, value, .. }| match value {
        None => format!("{name}="),
        Some("true") => format!("{name}=True"),
        Some("false") => format!("{name}=False"),
        Some(value) => format!("{name}=\"{value}\""),
    })
}

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
