//! What has been learnt of an input from its start.

use crate::format::{Format, Names};
use crate::message::Message;
use crate::settings::Parsing;

/// How an input is read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The format that was given or detected.
    pub format: Format,
    /// The column that holds the URL, or the columns that it is joined from. A list has none.
    pub url_column: Option<String>,
    /// The input's columns, as far as its start shows them.
    pub columns: Vec<String>,
}

/// What the blocks of one input share.
#[derive(Debug)]
pub(crate) struct Profile {
    pub name: String,
    /// The input's place among those of the run.
    pub index: usize,
    pub description: Description,
    /// It is read as a list only because it has shown no other format.
    pub is_guessed_list: bool,
    /// Where each record names its own columns: the keys that its start shows, with their paths.
    pub keys: Option<Vec<String>>,
    /// What its start has given cause to tell.
    pub hints: Vec<Message>,
}

impl Profile {
    pub fn new(name: String, index: usize, format: Format) -> Self {
        let description = Description { format, url_column: None, columns: Vec::new() };
        Self { name, index, description, is_guessed_list: false, keys: None, hints: Vec::new() }
    }

    pub fn learn(&mut self, format: Format, names: Names, parsing: &Parsing) {
        let url_column = names.url.map(|default| parsing.column.clone().unwrap_or(default));
        self.description = Description { format, url_column, columns: names.columns };
        self.keys = names.keys;
    }
}
