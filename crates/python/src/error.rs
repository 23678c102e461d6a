//! Rust errors as the exceptions that Python programs expect.

use std::fmt::Display;
use std::io;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use urlslice_batch::{ErrorKind, Message, Setting};
use urlslice_columns::{Error, Report};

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
fn with_keywords(message: &Message) -> String {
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

pub fn warn(py: Python<'_>, report: &Report) -> PyResult<()> {
    for warning in report.warnings() {
        let mut text = with_keywords(&warning.message);
        if let Some(first) = warning.examples.first() {
            text += &format!("; first: {}", with_keywords(&first.message()));
        }
        warn_with(py, text)?;
    }
    Ok(())
}

pub fn warn_of(py: Python<'_>, message: &Message) -> PyResult<()> {
    warn_with(py, with_keywords(message))
}

fn warn_with(py: Python<'_>, text: String) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (text,)).map(drop)
}

pub fn wrong_type(name: &str, wanted: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(found) => PyTypeError::new_err(format!("{name} must be {wanted}, not {found}")),
        Err(error) => error,
    }
}
