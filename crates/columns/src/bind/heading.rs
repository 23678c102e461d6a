//! The columns of a result.

use std::collections::HashSet;

use urlslice_batch::schema::INPUT_PREFIX;
use urlslice_core::Columns;
use urlslice_parts::{Field, ValueType};

use crate::data::Type;
use crate::error::Error;

/// One column of the result.
#[derive(Clone)]
pub(crate) struct Heading {
    pub name: String,
    pub cell_type: Type,
    pub content: CellSource,
}

#[derive(Clone)]
pub(crate) enum CellSource {
    Field(Field),
    Cut(Cut),
    Escaped,
    /// A column of the input, by its index among the kept ones: as text, or with its type.
    Kept(usize),
    Typed(usize),
    /// These leaves of a Parquet input go to a Parquet output as they are stored.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    Copied(std::ops::Range<usize>),
    Record,
    /// The URL's column in a row that is edited.
    Edited,
    /// The URL that stands for a row's record.
    OwnUrl,
    /// A field of the URL in a kept column.
    OfColumn(Field, usize),
    /// The value of this key in the names of the input's folders.
    Folder(String),
    Template(Template),
    PairKey,
    PairValue,
    /// Made from all rows together, not from each.
    Total,
    Measure,
    /// The name of what has dropped a row.
    Rule,
}

/// Cells with a text before each, and one after the last.
#[derive(Clone)]
pub(crate) struct Template {
    pub texts: Vec<String>,
    pub cells: Vec<CellSource>,
}

impl CellSource {
    /// Whether its cells are brought to lower case where rows are compared.
    pub fn is_folded_in_keys(&self) -> bool {
        matches!(
            self,
            Self::Field(Field::Scheme | Field::Host)
                | Self::OfColumn(Field::Scheme | Field::Host, _)
        )
    }
}

type Cut = fn(&Columns) -> &[u32];

pub(super) const CUTS: [(&str, Cut); 8] = [
    ("scheme_end", Columns::scheme_end),
    ("authority_start", Columns::authority_start),
    ("host_start", Columns::host_start),
    ("host_end", Columns::host_end),
    ("path_start", Columns::path_start),
    ("path_end", Columns::path_end),
    ("query_end", Columns::query_end),
    ("length", Columns::length),
];

impl Heading {
    pub fn new(name: &str, cell_type: Type, content: CellSource) -> Self {
        Self { name: name.to_owned(), cell_type, content }
    }

    pub fn of_field(name: &str, field: Field) -> Self {
        let cell_type = match field.info().value_type {
            ValueType::Text => Type::Text,
            ValueType::Int32 => Type::Int32,
            ValueType::Int64 => Type::Int64,
            ValueType::Boolean => Type::Boolean,
        };
        Self::new(name, cell_type, CellSource::Field(field))
    }

    /// Whether each URL has one cell in it.
    pub fn is_of_each_url(&self) -> bool {
        !matches!(
            self.content,
            CellSource::PairKey
                | CellSource::PairValue
                | CellSource::Total
                | CellSource::Measure
                | CellSource::Rule
                | CellSource::Copied(_)
        )
    }

    /// Formats that find columns by name cannot have one twice.
    pub fn check_distinct(headings: &[Self]) -> Result<(), Error> {
        let mut names = HashSet::new();
        match headings.iter().find(|heading| !names.insert(&heading.name)) {
            Some(Self { name, .. }) => {
                Err(Error::Usage(format!("the column '{name}' is there twice")))
            }
            None => Ok(()),
        }
    }
}

/// The name of an input's column in the result: its own, with `input_` in front as often as needed.
pub(crate) fn unused_name(own: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = own.to_owned();
    while is_taken(&name) {
        name.insert_str(0, INPUT_PREFIX);
    }
    name
}
