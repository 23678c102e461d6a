//! The parts of one URL.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use urlslice_core::{Reading, Tokenizer};
use urlslice_parts::Browser;

use crate::column::bytes_of;
use crate::error::value_error;
use crate::options::wrong_type;

type Parts<'py> = [Option<Bound<'py, PyAny>>; 10];

/// The parts in the order of the Python class `Url`, each of the type of `url`.
#[pyfunction]
pub fn split<'py>(url: &Bound<'py, PyAny>, reading: &str) -> PyResult<Parts<'py>> {
    let text = bytes_of(url)?.ok_or_else(|| wrong_type("url", "str or bytes", url))?;
    let mut browser = Browser::default();
    let (text, reading) = match reading {
        "browser" => {
            let refused = || value_error("a browser refuses this URL");
            (browser.read(&text, None).ok_or_else(refused)?, Reading::Reference)
        }
        name => (&*text, name.parse().map_err(value_error)?),
    };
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

fn like<'py>(model: &Bound<'py, PyAny>, bytes: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    let py = model.py();
    match str::from_utf8(bytes) {
        _ if model.is_instance_of::<PyBytes>() => Ok(PyBytes::new(py, bytes).into_any()),
        Ok(text) => Ok(PyString::new(py, text).into_any()),
        Err(_) => PyBytes::new(py, bytes).call_method1("decode", ("utf-8", "surrogateescape")),
    }
}
