//! Turns keywords into a spec, by the table of options.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt};
use serde_json::{Value, json};
use urlslice_columns::{Group, Kind, OptionInfo, Spec};

use crate::error::{exception, value_error, wrong_type};
use crate::names::one_or_many;

fn takes(function: &str, option: &OptionInfo) -> bool {
    let derives_fields = matches!(function, "fields" | "matches" | "scan");
    match (option.group, option.name) {
        (Group::Running, _) | (_, "reading") => true,
        (_, "with_url") => function == "offsets",
        (_, "template") => matches!(function, "fields" | "scan"),
        (_, "keep" | "unique" | "unique_by" | "max_per" | "base_column") => function == "scan",
        (Group::Result, _) => false,
        (Group::Meaning | Group::Rewrites, _) => derives_fields,
        (Group::Tests, _) => matches!(function, "matches" | "scan"),
        (Group::Input, name) => {
            matches!(function, "scan" | "summary") || (function == "matches" && name == "strict")
        }
    }
}

/// The keywords that a function takes, for the test of its signature.
#[pyfunction]
pub fn option_names(function: &str) -> Vec<&'static str> {
    Spec::OPTIONS
        .iter()
        .filter(|option| takes(function, option))
        .map(|option| option.name)
        .collect()
}

/// A keyword that is `None` counts as not given.
pub fn spec_of(function: &str, keywords: &Bound<'_, PyDict>) -> PyResult<Spec> {
    let mut spec = Spec::default();
    for (name, given) in keywords {
        let name = name.to_string();
        let option =
            Spec::OPTIONS.iter().find(|option| option.name == name && takes(function, option));
        let option = option.ok_or_else(|| {
            PyTypeError::new_err(format!(
                "{function}() got an unexpected keyword argument '{name}'"
            ))
        })?;
        if !given.is_none() {
            spec.set(&name, value_of(option, &given)?).map_err(exception)?;
        }
    }
    Ok(spec)
}

fn value_of(option: &OptionInfo, given: &Bound<'_, PyAny>) -> PyResult<Value> {
    let name = option.name;
    let dict = |example| extract::<Bound<'_, PyDict>>(name, example, given);
    Ok(match option.kind {
        Kind::Flag => json!(extract::<bool>(name, "True or False", given)?),
        Kind::Number(least, most) => json!(number(name, given, least, most)?),
        Kind::Column if given.is_instance_of::<PyInt>() => {
            json!(number(name, given, 1, u64::MAX)?.to_string())
        }
        Kind::Text | Kind::Choice(_) | Kind::Column => {
            json!(extract::<String>(name, "a string", given)?)
        }
        Kind::Path => json!(extract::<PathBuf>(name, "a path", given)?.to_string_lossy()),
        Kind::Texts | Kind::Columns => json!(one_or_many(name, given)?),
        Kind::Names => json!(names(name, given)?),
        // All the names make one key.
        Kind::Keys => Value::from_iter(Some(names(name, given)?).filter(|key| !key.is_empty())),
        Kind::Limits => {
            let limit = |(key, rows): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
                let rows: u64 = rows
                    .extract()
                    .map_err(|_| value_error(format!("{name} needs numbers of rows, from 0")))?;
                Ok(json!([names(&format!("a key of {name}"), &key)?, rows]))
            };
            dict("a dict such as {\"domain\": 1000}")?
                .into_iter()
                .map(limit)
                .collect::<PyResult<_>>()?
        }
        Kind::Settings => {
            let setting = |(part, text)| {
                let each = |what, value| {
                    extract::<String>(&format!("each {what} of {name}"), "a string", value)
                };
                Ok(json!([each("key", &part)?, each("value", &text)?]))
            };
            dict("a dict such as {\"scheme\": \"https\"}")?
                .into_iter()
                .map(setting)
                .collect::<PyResult<_>>()?
        }
    })
}

/// One or many strings, each of which may hold several names between commas.
fn names(name: &str, given: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    Ok(one_or_many(name, given)?
        .iter()
        .flat_map(|names| names.split(','))
        .map(String::from)
        .collect())
}

fn number(name: &str, given: &Bound<'_, PyAny>, least: u64, most: u64) -> PyResult<u64> {
    let number = u64::try_from(extract::<i128>(name, "an integer", given)?).ok();
    let valid = number.filter(|number| (least..=most).contains(number));
    valid.ok_or_else(|| value_error(format!("{name} must be from {least} to {most}")))
}

fn extract<'py, T: FromPyObjectOwned<'py>>(
    name: &str,
    wanted: &str,
    given: &Bound<'py, PyAny>,
) -> PyResult<T> {
    given.extract().map_err(|_| wrong_type(name, wanted, given))
}
