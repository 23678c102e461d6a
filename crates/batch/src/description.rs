//! What has been learnt of an input from its start.

use crate::format::{Expansion, Format, Names};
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
    /// Each record names its own columns, so later ones may have others.
    pub has_open_columns: bool,
    /// Rows are links, with the columns `page`, `tag`, `rel` and `anchor` beside the input's own.
    pub has_links: bool,
    /// The outermost compression: `gzip`, `zstd`, `bzip2`, `xz` or `zip`.
    pub compression: Option<&'static str>,
    /// It is a text without a record, which has any column that is asked for.
    pub is_empty: bool,
}

/// What the blocks of one input share.
#[derive(Debug)]
pub(crate) struct InputProfile {
    pub name: String,
    /// The input's place among those of the run.
    pub index: usize,
    pub description: Description,
    /// It is read as a list only because it has shown no other format.
    pub is_guessed_list: bool,
    pub names: Names,
    /// There if its records are searched for links.
    pub expansion: Option<Expansion>,
    /// What its start has given cause to tell.
    pub hints: Vec<Message>,
}

impl InputProfile {
    pub fn new(name: String, index: usize, format: Format) -> Self {
        let description = Description {
            format,
            url_column: None,
            columns: Vec::new(),
            has_open_columns: false,
            has_links: false,
            compression: None,
            is_empty: false,
        };
        Self {
            name,
            index,
            description,
            is_guessed_list: false,
            names: Names::default(),
            expansion: None,
            hints: Vec::new(),
        }
    }

    pub fn learn(&mut self, format: Format, names: Names, parsing: &Parsing) {
        let own = &mut self.description;
        own.url_column = names.url.clone().map(|default| parsing.column.clone().unwrap_or(default));
        (own.format, own.columns, own.has_open_columns) =
            (format, names.columns.clone(), names.keys.is_some());
        own.has_links = names.has_links;
        self.names = names;
    }

    /// Where records name their own columns, whether those at the start lack this one.
    pub fn lacks(&self, name: &str) -> bool {
        let is_alias = self.names.aliases.iter().any(|alias| alias == name);
        self.description.has_open_columns && !is_alias && !self.names.has_key(name)
    }
}
