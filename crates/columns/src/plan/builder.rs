//! What to compute, as the caller says it.

use std::fmt::Display;

use urlslice_core::{Kernel, Reading};
use urlslice_parts::{Extractor, Field};

use super::condition::Condition;
use crate::error::Error;
use crate::rewrite::Rewriting;

/// Which columns to make, of which rows. Fields are given as [`Field`]s or by name.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) goal: Goal,
    /// Each with its name as it was typed.
    pub(super) fields: Vec<(String, Field)>,
    pub(super) keep: Vec<String>,
    pub(super) with_source: bool,
    pub(super) with_url: bool,
    pub(super) conditions: Vec<Condition>,
    pub(super) rewriting: Rewriting,
    pub(super) unique: bool,
    pub(super) top: Option<usize>,
    #[cfg(feature = "arrow")]
    pub(crate) string_views: bool,
    pub(super) extractor: Extractor,
    pub(super) reading: Option<Reading>,
    pub(super) kernel: Option<Kernel>,
    pub(super) threads: Option<usize>,
}

/// Which constructor made a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Offsets,
    Fields,
    Params,
    Count,
    Records,
}

impl Plan {
    /// The fields that most people want: the parts that the cuts divide a URL into.
    pub const DEFAULT_FIELDS: &[&str] =
        &["scheme", "userinfo", "host", "port", "path", "query", "fragment"];

    /// One row for each URL: `offset`, the eight cuts and `escaped`.
    pub fn offsets() -> Self {
        Self::new(Goal::Offsets)
    }

    /// One row for each URL, with these fields.
    ///
    /// # Errors
    /// If there is no such field, or none is given.
    pub fn fields(fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        Self::new(Goal::Fields).with_fields(fields)
    }

    /// One row for each query pair: these fields, if any, then `line`, `key` and `value`.
    ///
    /// # Errors
    /// If there is no such field.
    pub fn params(fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        Self::new(Goal::Params).with_fields(fields)
    }

    /// One row for each distinct value of these fields: `count`, then the fields. The largest
    /// count comes first, and ties are in the order of their bytes.
    ///
    /// # Errors
    /// If there is no such field, or none is given.
    pub fn count(fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        Self::new(Goal::Count).with_fields(fields)
    }

    /// The input's own lines, under its header; or its URLs, where records are not lines.
    /// It is written as [`OutputFormat::Lines`](crate::OutputFormat::Lines).
    pub fn records() -> Self {
        Self::new(Goal::Records)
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
    pub fn base(mut self, base: impl Into<String>) -> Result<Self, Error> {
        let base = base.into();
        if urlslice_core::split(&base).scheme().is_none() {
            return Err(Error::Usage(format!(
                "the base '{base}' needs a scheme, such as https://"
            )));
        }
        self.rewriting.base = Some(base);
        Ok(self)
    }

    /// Resolves each link against its row's value in this column of the input. Where that has no
    /// scheme, [`base`](Self::base) steps in; without one, a relative link gives nulls.
    #[must_use]
    pub fn base_column(mut self, column: impl Into<String>) -> Self {
        self.rewriting.base_column = Some(column.into());
        self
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

    /// Makes the text of record batches `Utf8View`, as Polars and DataFusion like it. Raw fields of
    /// an array then point into its buffers, and keep them alive. Files are not affected.
    #[cfg(feature = "arrow")]
    #[must_use]
    pub fn string_views(self, string_views: bool) -> Self {
        Self { string_views, ..self }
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

    fn new(goal: Goal) -> Self {
        Self {
            goal,
            fields: Vec::new(),
            keep: Vec::new(),
            with_source: false,
            with_url: false,
            conditions: Vec::new(),
            rewriting: Rewriting::default(),
            unique: false,
            top: None,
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
        if self.fields.is_empty() && self.goal != Goal::Params {
            return Err(Error::Usage("name at least one field".into()));
        }
        Ok(self)
    }
}
