//! What to compute: the settings of a job, and the columns that follow from them.

use std::fmt::Display;

use urlslice_core::{Columns, Kernel, Reading};
use urlslice_parts::{Extractor, Field, ValueType};

use crate::column::Type;
use crate::{Condition, Error};

/// Which columns to make, of which rows. Fields are given as [`Field`]s or by name.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) shape: Shape,
    /// Each with its name as it was typed.
    fields: Vec<(String, Field)>,
    pub(crate) keep: Vec<String>,
    with_source: bool,
    with_url: bool,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) base: Option<String>,
    pub(crate) base_column: Option<String>,
    pub(crate) unique: bool,
    pub(crate) top: Option<usize>,
    pub(crate) with_chart: bool,
    #[cfg(feature = "arrow")]
    pub(crate) string_views: bool,
    pub(crate) extractor: Extractor,
    pub(crate) reading: Option<Reading>,
    pub(crate) kernel: Option<Kernel>,
    pub(crate) threads: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Offsets,
    Fields,
    Params,
    Count,
    Records,
}

/// One column of the result.
pub(crate) struct Heading {
    pub name: String,
    pub cell_type: Type,
    pub content: Content,
}

#[derive(Clone)]
pub(crate) enum Content {
    Field(Field),
    Cut(Cut),
    Escaped,
    Kept(usize),
    Record,
    PairKey,
    PairValue,
    /// Made from all rows together, not from each.
    Total,
}

type Cut = fn(&Columns) -> &[u32];

const CUTS: [(&str, Cut); 8] = [
    ("scheme_end", Columns::scheme_end),
    ("authority_start", Columns::authority_start),
    ("host_start", Columns::host_start),
    ("host_end", Columns::host_end),
    ("path_start", Columns::path_start),
    ("path_end", Columns::path_end),
    ("query_end", Columns::query_end),
    ("length", Columns::length),
];

impl Plan {
    /// The fields that most people want: the parts that the cuts divide a URL into.
    pub const DEFAULT_FIELDS: &[&str] =
        &["scheme", "userinfo", "host", "port", "path", "query", "fragment"];

    /// One row for each URL: `offset`, the eight cuts and `escaped`.
    pub fn offsets() -> Self {
        Self::new(Shape::Offsets)
    }

    /// One row for each URL, with these fields.
    ///
    /// # Errors
    /// If there is no such field, or none is given.
    pub fn fields(fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        Self::new(Shape::Fields).with_fields(fields)
    }

    /// One row for each query pair: these fields, if any, then `line`, `key` and `value`.
    ///
    /// # Errors
    /// If there is no such field.
    pub fn params(fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        Self::new(Shape::Params).with_fields(fields)
    }

    /// One row for each distinct value of these fields: `count`, then the fields. The largest
    /// count comes first, and ties are in the order of their bytes.
    ///
    /// # Errors
    /// If there is no such field, or none is given.
    pub fn count(fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        Self::new(Shape::Count).with_fields(fields)
    }

    /// The input's own lines, under its header; or its URLs, where records are not lines.
    /// It is written as [`OutputFormat::Lines`](crate::OutputFormat::Lines).
    pub fn records() -> Self {
        Self::new(Shape::Records)
    }

    /// Appends these columns of the input, as text. One whose name is taken gets `input_` in front.
    #[must_use]
    pub fn keep(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { keep: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Puts a `source` column first.
    #[must_use]
    pub fn with_source(self, with_source: bool) -> Self {
        Self { with_source, ..self }
    }

    /// Appends `url` to the offsets. In Arrow it is binary, so that the cuts stay true.
    #[must_use]
    pub fn with_url(self, with_url: bool) -> Self {
        Self { with_url, ..self }
    }

    /// Keeps only rows that pass this condition too.
    #[must_use]
    pub fn filter(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Resolves each link against `base`. All fields but `url`, `kind` and those of place then
    /// describe the result.
    ///
    /// # Errors
    /// If `base` has no scheme.
    pub fn base(self, base: impl Into<String>) -> Result<Self, Error> {
        let base = base.into();
        if urlslice_core::split(&base).scheme().is_none() {
            return Err(Error::Usage(format!(
                "the base '{base}' needs a scheme, such as https://"
            )));
        }
        Ok(Self { base: Some(base), ..self })
    }

    /// Resolves each link against its row's value in this column of the input. Where that has no
    /// scheme, [`base`](Self::base) steps in; without one, a relative link gives nulls.
    #[must_use]
    pub fn base_column(self, column: impl Into<String>) -> Self {
        Self { base_column: Some(column.into()), ..self }
    }

    /// Drops rows that repeat an earlier one. `scheme` and `host` are then in lower case.
    #[must_use]
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Limits a count to its first rows.
    #[must_use]
    pub fn top(self, rows: usize) -> Self {
        Self { top: Some(rows), ..self }
    }

    /// Adds each row's share and a bar to a count, for people to read.
    #[doc(hidden)]
    #[must_use]
    pub fn with_chart(self, with_chart: bool) -> Self {
        Self { with_chart, ..self }
    }

    /// Derives fields with this extractor's charset, separators and suffix list.
    #[must_use]
    pub fn extractor(self, extractor: Extractor) -> Self {
        Self { extractor, ..self }
    }

    /// Fixes the reading, for arrays and over a reader's choice.
    #[must_use]
    pub fn reading(self, reading: Reading) -> Self {
        Self { reading: Some(reading), ..self }
    }

    /// Chooses the kernel for all steps, over a reader's choice.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel: Some(kernel), ..self }
    }

    /// Chooses the number of workers for all steps, over a reader's choice. 0 is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    fn new(shape: Shape) -> Self {
        Self {
            shape,
            fields: Vec::new(),
            keep: Vec::new(),
            with_source: false,
            with_url: false,
            conditions: Vec::new(),
            base: None,
            base_column: None,
            unique: false,
            top: None,
            with_chart: false,
            #[cfg(feature = "arrow")]
            string_views: false,
            extractor: Extractor::default(),
            reading: None,
            kernel: None,
            threads: None,
        }
    }

    fn with_fields(mut self, fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        for name in fields.into_iter().map(|field| field.to_string()) {
            let field = name.parse()?;
            self.fields.push((name, field));
        }
        if self.fields.is_empty() && self.shape != Shape::Params {
            return Err(Error::Usage("name at least one field".into()));
        }
        Ok(self)
    }

    pub(crate) fn has_base(&self) -> bool {
        self.base.is_some() || self.base_column.is_some()
    }

    /// Every field that is written or tested.
    pub(crate) fn used_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().map(|(_, field)| field).chain(self.conditions.iter().map(|it| &it.field))
    }

    /// The result's columns.
    pub(crate) fn headings(&self) -> Result<Vec<Heading>, Error> {
        self.check()?;
        let mut headings = Vec::new();
        if self.shape == Shape::Count {
            let count_type = if self.with_chart { Type::Text } else { Type::Int64 };
            headings.push(Heading::new("count", count_type, Content::Total));
            if self.with_chart {
                headings.push(Heading::new(crate::count::SHARE, Type::Text, Content::Total));
            }
        }
        if self.with_source && !self.fields.iter().any(|(_, field)| *field == Field::Source) {
            headings.push(Heading::of_field("source", Field::Source));
        }
        headings.extend(self.fields.iter().map(|(name, it)| Heading::of_field(name, it.clone())));
        match self.shape {
            Shape::Offsets => {
                headings.push(Heading::of_field("offset", Field::Offset));
                headings.extend(
                    CUTS.map(|(name, it)| Heading::new(name, Type::Int32, Content::Cut(it))),
                );
                headings.push(Heading::new("escaped", Type::Boolean, Content::Escaped));
                if self.with_url {
                    headings.push(Heading::new("url", Type::Binary, Content::Field(Field::Url)));
                }
            }
            Shape::Params => headings.extend([
                Heading::of_field("line", Field::Line),
                Heading::new("key", Type::Text, Content::PairKey),
                Heading::new("value", Type::Text, Content::PairValue),
            ]),
            Shape::Records => headings.push(Heading::new("record", Type::Text, Content::Record)),
            Shape::Fields | Shape::Count => {}
        }
        for (index, name) in self.keep.iter().enumerate() {
            let is_taken = headings.iter().any(|heading| heading.name.eq_ignore_ascii_case(name));
            let name = if is_taken { format!("input_{name}") } else { name.clone() };
            headings.push(Heading::new(&name, Type::Text, Content::Kept(index)));
        }
        Ok(headings)
    }

    fn check(&self) -> Result<(), Error> {
        let cause = match self.shape {
            Shape::Offsets if self.has_base() => {
                "offsets count bytes of the input, so they take no base; ask for the field 'resolved'"
            }
            Shape::Offsets => return Ok(()),
            _ if self.with_url => "only offsets can have the URL appended; ask for the field 'url'",
            Shape::Records if self.with_source || !self.keep.is_empty() => {
                "records are written whole, so no column can be added"
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(cause.into()))
    }
}

impl Heading {
    fn new(name: &str, cell_type: Type, content: Content) -> Self {
        Self { name: name.to_owned(), cell_type, content }
    }

    fn of_field(name: &str, field: Field) -> Self {
        let cell_type = match field.info().value_type {
            ValueType::Text => Type::Text,
            ValueType::Int32 => Type::Int32,
            ValueType::Int64 => Type::Int64,
            ValueType::Boolean => Type::Boolean,
        };
        Self::new(name, cell_type, Content::Field(field))
    }

    /// Formats that find columns by name cannot have one twice.
    pub fn check_distinct(headings: &[Self]) -> Result<(), Error> {
        for (index, Self { name, .. }) in headings.iter().enumerate() {
            if headings[..index].iter().any(|earlier| earlier.name == *name) {
                return Err(Error::Usage(format!("the column '{name}' is there twice")));
            }
        }
        Ok(())
    }
}
