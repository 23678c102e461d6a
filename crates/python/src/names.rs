//! Arguments that take one name or many.

use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::wrong_type;

/// A string, or any iterable of them.
pub fn one_or_many(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    if value.is_instance_of::<PyString>() {
        return Ok(vec![value.extract()?]);
    }
    let items =
        value.try_iter().map_err(|_| wrong_type(name, "a string or a list of strings", value))?;
    let wrong = |item: &Bound<'_, PyAny>| wrong_type(&format!("each of {name}"), "a string", item);
    items.map(|item| item.and_then(|item| item.extract().map_err(|_| wrong(&item)))).collect()
}
