//! The names of an input's columns, and finding one among them.

use crate::error::Fault;

/// What a format tells of one input's columns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// Where the URL is, if the caller names no column.
    pub url: Option<String>,
    pub columns: Vec<String>,
    /// Where each record names its own columns: the keys that were seen, with their paths.
    pub keys: Option<Vec<String>>,
}

impl Names {
    pub fn new(url: impl Into<String>, columns: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let columns = columns.into_iter().map(|name| name.as_ref().to_owned()).collect();
        Self { url: Some(url.into()), columns, keys: None }
    }
}

/// The names of columns that have none: their numbers, from 1.
pub(crate) fn numbered(width: usize) -> Vec<String> {
    (1..=width).map(|number| number.to_string()).collect()
}

/// Finds a column by its name, in any case, or by its number from 1.
pub(crate) fn column_index<S: AsRef<str>>(name: &str, names: &[S]) -> Result<usize, Fault> {
    (names.iter().position(|known| known.as_ref() == name))
        .or_else(|| names.iter().position(|known| known.as_ref().eq_ignore_ascii_case(name)))
        .or_else(|| name.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len()))
        .ok_or_else(|| Fault::no_column(name, names))
}
