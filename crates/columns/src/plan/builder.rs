//! The builder of a plan. Its methods set the options of a spec.

use std::fmt::Display;

use urlslice_batch::Message;
use urlslice_core::{Kernel, Reading};
use urlslice_parts::{Extractor, Field};

use super::conditions::Condition;

use super::name::Naming;
use super::shard::Partition;
use super::template;
use crate::error::Error;
use crate::spec::Spec;

/// Which columns to make, of which rows. Fields are given as [`Field`]s or by name.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Its lists of keys are written out. Its options for the values below are not looked at again.
    pub(crate) spec: Spec,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) extractor: Extractor,
    pub(crate) reading: Option<Reading>,
    pub(crate) as_browser: bool,
    pub(crate) kernel: Option<Kernel>,
    /// The fields were given to a constructor that takes columns too.
    pub(crate) takes_columns: bool,
    pub(crate) naming: Naming,
    #[cfg(feature = "arrays")]
    pub(crate) string_views: bool,
    #[cfg(feature = "arrays")]
    pub(crate) is_continuation: bool,
}

impl Plan {
    /// The fields that most people want: the parts that the cuts divide a URL into.
    pub const DEFAULT_FIELDS: &[&str] =
        &["scheme", "userinfo", "host", "port", "path", "query", "fragment"];

    /// One row for each URL: `offset`, the eight cuts and `escaped`.
    pub fn offsets() -> Self {
        Self::new("offsets")
    }

    /// One row for each URL, with these fields.
    ///
    /// # Errors
    /// If there is no such field, or none is given.
    pub fn fields(fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        Self::new("fields").with_fields(fields)
    }

    /// One row for each query pair: these fields, if any, then `line`, `key` and `value`.
    ///
    /// # Errors
    /// If there is no such field.
    pub fn params(fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        Self::new("params").with_fields(fields)
    }

    /// One row for each distinct value of these fields: `count`, then the fields. The largest
    /// count comes first, and ties are in the order of their bytes.
    ///
    /// # Errors
    /// If there is no such field, or none is given.
    pub fn count(fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        Self::new("count").with_fields(fields)
    }

    /// As [`fields`](Self::fields), but a name that is no field is a column of the input, and `*` is
    /// all of those. They keep their types. `input_path` is the column `path`, which a field hides.
    ///
    /// ```
    /// use urlslice_batch::{Input, Reader};
    /// use urlslice_columns::{Condition, Output, OutputFormat, Plan};
    ///
    /// let input = Input::bytes("pages", r#"{"url": "https://www.example.org/", "words": 70}"#);
    /// let plan = Plan::select(["*", "domain"]).filter(Condition::of_row("words>=50")?);
    ///
    /// let mut out = Vec::new();
    /// plan.write(&Reader::new(), [input], &Output::new(OutputFormat::Jsonl), &mut out)?;
    /// assert!(out.ends_with(b"\"words\":70,\"domain\":\"example.org\"}\n"));
    /// # Ok::<(), urlslice_columns::Error>(())
    /// ```
    pub fn select(names: impl IntoIterator<Item: Display>) -> Self {
        Self::new("fields").with_any(names)
    }

    /// One row for each URL, with one column, `text`: the template with each `{NAME}` filled in.
    /// Names are as in [`select`](Self::select). Null is empty, and `{{` and `}}` are braces.
    ///
    /// # Errors
    /// If a brace has no partner, or there is no name.
    pub fn template(template: &str) -> Result<Self, Error> {
        template::parse(template)?;
        Ok(Self::new("fields").with(|spec| spec.template = Some(template.into())))
    }

    /// As [`params`](Self::params), with names as in [`select`](Self::select).
    pub fn params_with(names: impl IntoIterator<Item: Display>) -> Self {
        Self::new("params").with_any(names)
    }

    /// As [`count`](Self::count), with names as in [`select`](Self::select).
    pub fn count_by(names: impl IntoIterator<Item: Display>) -> Self {
        Self::new("count").with_any(names)
    }

    /// The input's own lines, under its header; or its URLs, where records are not lines.
    /// That is as [`OutputFormat::Lines`](crate::OutputFormat::Lines). Any other format gets the
    /// URLs, or with `*` among the [kept](Self::keep) columns, whole rows.
    pub fn records() -> Self {
        Self::new("filter")
    }

    /// As [`records`](Self::records), with each URL replaced by the result of the rewrites, and in
    /// a log the referrer too. Any other format than lines gets whole rows.
    ///
    /// A record that is malformed or has no result stays as it is, or with
    /// [`redact`](Self::redact) is left out. Archives, indexes and block lists are refused.
    pub fn edit() -> Self {
        Self::new("edit")
    }

    /// Appends these columns of the input, as text. One whose name is taken gets `input_` in front.
    /// `*` is all columns, with their types.
    #[must_use]
    pub fn keep(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.with(|spec| spec.keep = columns.into_iter().map(Into::into).collect())
    }

    /// Puts a `source` column first.
    #[must_use]
    pub fn with_source(self, with_source: bool) -> Self {
        self.with(|spec| spec.with_source = with_source)
    }

    /// Appends `url` to the offsets. In Arrow it is binary, so that the cuts stay true.
    #[must_use]
    pub fn with_url(self, with_url: bool) -> Self {
        self.with(|spec| spec.with_url = with_url)
    }

    /// Keeps only rows that pass this condition too.
    #[must_use]
    pub fn filter(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Drops rows that repeat an earlier one. `scheme` and `host` are then in lower case.
    #[must_use]
    pub fn unique(self, unique: bool) -> Self {
        self.with(|spec| spec.unique = unique)
    }

    /// Keeps the first row of each key, which is made of fields or columns.
    #[must_use]
    pub fn unique_by(self, key: impl IntoIterator<Item: Display>) -> Self {
        self.max_per(key, 1)
    }

    /// Keeps the first `rows` of each key, of those that pass the conditions and the earlier limits.
    /// Keys compare as rows do in [`unique`](Self::unique). A row whose key is all null is kept.
    #[must_use]
    pub fn max_per(self, key: impl IntoIterator<Item: Display>, rows: u64) -> Self {
        self.with(|spec| spec.max_per.push((texts(key), rows)))
    }

    /// Divides the rows that are written among `parts` [sinks](crate::Sinks::parts). Each gets those that
    /// [`Condition::shard`] would pass, in input order. The key is a field or a column.
    ///
    /// # Errors
    /// If `parts` is not from 1 to 1,024.
    pub fn partition(self, key: impl Display, parts: usize) -> Result<Self, Error> {
        let text = format!("{key}={parts}");
        Partition::parse(&text)?;
        Ok(self.with(|spec| spec.partition = Some(text)))
    }

    /// The number of sinks that a [`partition`](Self::partition) needs.
    pub fn parts(&self) -> Option<usize> {
        Some(Partition::parse(self.spec.partition.as_deref()?).ok()?.parts)
    }

    /// Appends to a count the exact sum of a column, or else of a field, as `sum:NAME`.
    #[must_use]
    pub fn sum(self, name: impl Into<String>) -> Self {
        self.with(|spec| spec.sum.push(name.into()))
    }

    /// Appends to a count how many values a field or a column has, as `distinct:NAME`.
    #[must_use]
    pub fn distinct(self, name: impl Display) -> Self {
        self.with(|spec| spec.distinct.push(name.to_string()))
    }

    /// Limits a count to its first rows.
    #[must_use]
    pub fn top(self, rows: usize) -> Self {
        self.with(|spec| spec.top = Some(rows as u64))
    }

    /// Makes the text of record batches `Utf8View`, as Polars and DataFusion like it. Raw fields of
    /// an array then point into its buffers, and keep them alive. Files are not affected.
    #[cfg(feature = "arrays")]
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
        self.with(|spec| spec.threads = Some(threads as u64))
    }

    /// What a user should know of the conditions: lines of a list that were skipped, or a value
    /// that no field can have. A run on files has these among its warnings.
    pub fn doubts(&self) -> Vec<Message> {
        let of_test = |(index, test): (usize, &Condition)| {
            test.hints(&self.conditions[..index], &self.extractor)
        };
        self.conditions.iter().enumerate().flat_map(of_test).collect()
    }

    pub(super) fn of(spec: Spec) -> Self {
        Self {
            spec,
            conditions: Vec::new(),
            extractor: Extractor::default(),
            reading: None,
            as_browser: false,
            kernel: None,
            takes_columns: true,
            naming: Naming::default(),
            #[cfg(feature = "arrays")]
            string_views: false,
            #[cfg(feature = "arrays")]
            is_continuation: false,
        }
    }

    fn new(command: &str) -> Self {
        Self::of(Spec { command: Some(command.into()), ..Spec::default() })
    }

    pub(super) fn with(mut self, change: impl FnOnce(&mut Spec)) -> Self {
        change(&mut self.spec);
        self
    }

    fn with_any(self, names: impl IntoIterator<Item: Display>) -> Self {
        self.with(|spec| spec.fields = texts(names))
    }

    fn with_fields(self, fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        let plan = Self { takes_columns: false, ..self.with_any(fields) };
        plan.spec.fields.iter().try_for_each(|name| name.parse::<Field>().map(drop))?;
        if plan.spec.fields.is_empty() && plan.spec.command.as_deref() != Some("params") {
            return Err(Error::Usage("name at least one field".into()));
        }
        Ok(plan)
    }
}

fn texts(names: impl IntoIterator<Item: Display>) -> Vec<String> {
    names.into_iter().map(|name| name.to_string()).collect()
}
