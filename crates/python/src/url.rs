//! The parts and fields of one URL.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use urlslice_core::{Reading, Tokenizer};
use urlslice_parts::{Basis, Browser, Extractor, Field, Value};

use crate::column::bytes_of;
use crate::error::{value_error, wrong_type};

type Parts<'py> = [Option<Bound<'py, PyAny>>; 10];

/// The parts in the order of the Python class `Url`, each of the type of `url`.
#[pyfunction]
pub fn split<'py>(url: &Bound<'py, PyAny>, reading: &str) -> PyResult<Parts<'py>> {
    let text = bytes_of(url)?.ok_or_else(|| wrong_type("url", "str or bytes", url))?;
    let mut browser = Browser::default();
    let (text, reading) = read(&text, reading, &mut browser)?;
    let split = Tokenizer::new().reading(reading).split(text);
    let slices = [
        split.scheme(),
        split.userinfo(),
        split.host(),
        split.port(),
        Some(split.path()),
        split.query(),
        split.fragment(),
        split.authority(),
        split.user(),
        split.password(),
    ];
    let mut parts = Parts::default();
    for (part, slice) in parts.iter_mut().zip(slices) {
        *part = slice.map(|slice| like(url, slice)).transpose()?;
    }
    Ok(parts)
}

/// One field of one URL. Text is of the type of `url`.
#[pyfunction]
pub fn field_of(url: &Bound<'_, PyAny>, reading: &str, name: &str) -> PyResult<Py<PyAny>> {
    let text = bytes_of(url)?.ok_or_else(|| wrong_type("url", "str or bytes", url))?;
    let (py, field) = (url.py(), name.parse().map_err(value_error)?);
    let mut browser = Browser::default();
    let verdict = Browser::verdict(&field, true).filter(|_| reading == "browser");
    let (text, reading) = match (reading, &field) {
        // As in a column, these are about the input.
        ("browser", Field::Url | Field::Kind) => (&*text, Reading::Web),
        _ => read(&text, reading, &mut browser)?,
    };
    let split = Tokenizer::new().reading(reading).split(text);
    let mut extractor = Extractor::default().reading(reading);
    match verdict.unwrap_or_else(|| extractor.get(&field, &split)) {
        Value::Null => Ok(py.None()),
        Value::Text(text) => Ok(like(url, text)?.unbind()),
        Value::Integer(number) => number.into_py_any(py),
        Value::Boolean(truth) => truth.into_py_any(py),
    }
}

/// The names of all fields that a URL has without a file, such as `host` and `param:KEY`.
#[pyfunction]
pub fn field_names() -> Vec<&'static str> {
    let is_place =
        |name: &str| name.parse().is_ok_and(|field: Field| field.basis() == Basis::Place);
    Field::TABLE.iter().map(|info| info.name).filter(|name| !is_place(name)).collect()
}

/// The text to split, and how.
fn read<'a>(
    text: &'a [u8],
    reading: &str,
    browser: &'a mut Browser,
) -> PyResult<(&'a [u8], Reading)> {
    if reading != "browser" {
        return Ok((text, reading.parse().map_err(value_error)?));
    }
    let refused = || value_error("a browser refuses this URL");
    Ok((browser.read(text, None).ok_or_else(refused)?, Reading::Reference))
}

fn like<'py>(model: &Bound<'py, PyAny>, bytes: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    let py = model.py();
    match str::from_utf8(bytes) {
        _ if model.is_instance_of::<PyBytes>() => Ok(PyBytes::new(py, bytes).into_any()),
        Ok(text) => Ok(PyString::new(py, text).into_any()),
        Err(_) => PyBytes::new(py, bytes).call_method1("decode", ("utf-8", "surrogateescape")),
    }
}
