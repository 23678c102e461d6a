//! Python's columns and lists, as Arrow arrays.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::builder::LargeBinaryBuilder;
use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyString};
use pyo3_arrow::input::AnyArray;

use crate::error::wrong_type;

/// The column's chunks, of which there is at least one. Those of an Arrow column are shared.
pub fn chunks(name: &str, column: &Bound<'_, PyAny>) -> PyResult<Vec<ArrayRef>> {
    let py = column.py();
    if column.hasattr("__arrow_c_array__")? || column.hasattr("__arrow_c_stream__")? {
        let array = column.extract::<AnyArray>().and_then(|any| Ok(any.into_chunked_array()?));
        // The Arrow library's refusals come as a bare `Exception`.
        let is_bare = |error: &PyErr| error.get_type(py).is(py.get_type::<PyException>());
        let refused = |error: PyErr| match is_bare(&error) {
            true => {
                PyTypeError::new_err(format!("{name} is no column of text: {}", error.value(py)))
            }
            false => error,
        };
        let (chunks, field) = array.map_err(refused)?.into_inner();
        let empty = || vec![arrow_array::new_empty_array(field.data_type())];
        return Ok(if chunks.is_empty() { empty() } else { chunks });
    }
    // These are iterable, but not over URLs.
    let is_one_value = column.is_instance_of::<PyString>()
        || column.is_instance_of::<PyBytes>()
        || column.is_instance_of::<PyByteArray>()
        || column.is_instance_of::<PyDict>();
    let items = column.try_iter().ok().filter(|_| !is_one_value);
    let items = items.ok_or_else(|| wrong_type(name, "a list or a column", column))?;

    let mut cells = LargeBinaryBuilder::new();
    for (row, item) in items.enumerate() {
        let item = item?;
        match bytes_of(&item)? {
            Some(bytes) => cells.append_value(bytes),
            None if item.is_none() => cells.append_null(),
            None => return Err(wrong_type(&format!("{name}[{row}]"), "str, bytes or None", &item)),
        }
    }
    Ok(vec![Arc::new(cells.finish())])
}

/// The bytes of a `bytes` or a `str`. Bytes that `surrogateescape` hid in a string come back.
pub fn bytes_of<'a>(value: &'a Bound<'_, PyAny>) -> PyResult<Option<Cow<'a, [u8]>>> {
    let Ok(text) = value.cast::<PyString>() else {
        return Ok(value.cast::<PyBytes>().ok().map(|bytes| bytes.as_bytes().into()));
    };
    Ok(Some(match text.to_str() {
        Ok(text) => text.as_bytes().into(),
        Err(_) => {
            text.call_method1("encode", ("utf-8", "surrogateescape"))?.extract::<Vec<u8>>()?.into()
        }
    }))
}
