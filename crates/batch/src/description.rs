//! What has been learnt of an input from its start.

use std::sync::Arc;

use crate::decode::ColumnarFile;
use crate::error::Fault;
use crate::format::{Cutting, Expansion, Format, Setup};
use crate::message::Message;
use crate::schema::{Links, ProjectedCell, Projection, Schema, Shape};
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
    /// Its JSON records stand behind the prefix of a container or of syslog, so its lines are no JSON.
    pub has_prefix: bool,
    /// Rows are links, with the columns `page`, `tag`, `rel` and `anchor` beside the input's own.
    pub has_links: bool,
    /// The outermost compression: `gzip`, `zstd`, `bzip2`, `xz` or `zip`.
    pub compression: Option<&'static str>,
    /// It is a text without a record, which has any column that is asked for.
    pub is_empty: bool,
}

/// What opening an input has shown. Its blocks share this. It is no stable API.
#[derive(Debug)]
pub struct InputProfile {
    /// The input's name.
    pub name: String,
    /// The part of it that is public.
    pub description: Description,
    /// Its columns.
    pub schema: Schema,
    /// There if it is Parquet or Arrow.
    pub file: Option<Arc<dyn ColumnarFile>>,
    /// It is read as a list only because it has shown no other format.
    pub(crate) is_guessed_list: bool,
    /// Nothing but a guess says that its column holds URLs.
    pub(crate) has_guessed_urls: bool,
    /// Warnings from format detection.
    pub(crate) hints: Vec<Message>,
}

impl InputProfile {
    /// Applies the caller's choice of column to what a format has found. Also gives the rest of the
    /// `setup`: how the input is cut, and the length of its preamble.
    pub(crate) fn of(
        name: &str,
        format: Format,
        setup: Setup,
        options: &Parsing,
    ) -> Result<(Self, Cutting, usize), Fault> {
        let Setup { mut schema, cutting, preamble, hints } = setup;
        schema.configure(options, format.abilities().has_pages)?;
        let file = if let Cutting::Decoded(file) = &cutting { Some(file.clone()) } else { None };
        if let (Some(file), Ok(url)) = (&file, &schema.url) {
            file.check_text(url).map_err(Fault::format)?;
        }
        Ok((Self { file, hints, ..Self::new(name, format, schema) }, cutting, preamble))
    }

    fn new(name: &str, format: Format, schema: Schema) -> Self {
        let description = Description {
            format,
            url_column: schema.url_name.clone(),
            columns: schema.listed().map(|(_, name)| name.into()).collect(),
            has_open_columns: schema.keys().is_some(),
            has_prefix: schema.has_prefix,
            has_links: schema.links != Links::No,
            compression: None,
            is_empty: false,
        };
        let (name, hints) = (name.to_owned(), Vec::new());
        Self {
            name,
            description,
            schema,
            file: None,
            is_guessed_list: false,
            has_guessed_urls: false,
            hints,
        }
    }
}

/// An input with what one run reads of it.
#[derive(Debug)]
pub(crate) struct BoundInput {
    pub profile: Arc<InputProfile>,
    /// The input's place among those of the run.
    pub index: usize,
    /// For each kept column, whether its cells are JSON as it is written.
    pub is_json: Vec<bool>,
    /// There if its records are searched for links.
    pub expansion: Option<Expansion>,
}

impl BoundInput {
    /// For an input that has not been opened, or needs no opening.
    pub fn unopened(name: &str, index: usize, format: Format) -> Self {
        let profile = InputProfile::new(name, format, Schema::without_columns(Shape::List));
        Self { profile: Arc::new(profile), index, is_json: Vec::new(), expansion: None }
    }

    /// Also gives the cells that the input's format must read.
    pub fn new(
        profile: Arc<InputProfile>,
        index: usize,
        options: &Parsing,
    ) -> Result<(Self, Projection), Fault> {
        let (schema, abilities) = (&profile.schema, profile.description.format.abilities());
        let rows = schema.project(&options.request, abilities.has_text_records)?;
        let is_json = |cell: &ProjectedCell| {
            cell.is_typed && abilities.has_json_cells && schema.is_member(&cell.id)
        };
        let is_json = rows.cells[1..].iter().map(is_json).collect();
        let (expansion, read) = match schema.links {
            Links::InRecords => (Some(Expansion::new(&rows, schema)), rows.of_records(schema)),
            Links::No | Links::OfDocument => (None, rows),
        };
        Ok((Self { profile, index, is_json, expansion }, read))
    }
}
