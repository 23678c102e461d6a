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
    /// Other names that such records answer to.
    pub aliases: Vec<String>,
    /// Rows are links, which have their own columns beside these.
    pub has_links: bool,
    /// The cells of a row that are JSON, and not text.
    pub json_cells: Vec<usize>,
}

impl Names {
    pub fn new(url: impl Into<String>, columns: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let columns = columns.into_iter().map(|name| name.as_ref().to_owned()).collect();
        Self { url: Some(url.into()), columns, ..Self::default() }
    }

    /// Whether a key is on this path, above it or below it.
    pub fn has_key(&self, path: &str) -> bool {
        let leads_to = |start: &str, whole: &str| {
            whole.split_at_checked(start.len()).is_some_and(|(own, rest)| {
                own.eq_ignore_ascii_case(start) && (rest.is_empty() || rest.starts_with('.'))
            })
        };
        self.keys.iter().flatten().any(|key| leads_to(path, key) || leads_to(key, path))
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
