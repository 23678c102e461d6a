//! What to compute, as the caller says it.

use std::fmt::Display;

use urlslice_batch::Message;
use urlslice_core::{Kernel, Reading};
use urlslice_parts::Extractor;

use super::condition::Condition;
use super::name::{ALL_COLUMNS, Name};
use super::template;
use crate::error::Error;
use crate::rewrite::Rewriting;

/// Which columns to make, of which rows. Fields are given as [`Field`](urlslice_parts::Field)s or by name.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) goal: Goal,
    pub(super) fields: Vec<Name>,
    /// The fields were given to a constructor that takes columns too.
    pub(super) takes_columns: bool,
    /// The texts around the fields, which then make one column.
    pub(super) template: Option<Vec<String>>,
    /// There if a constructor asked for records, even where those become rows.
    pub(super) records: Option<Records>,
    pub(super) limits: Vec<Limit>,
    /// A column outweighs a field here, so these are looked up with the input.
    pub(super) sums: Vec<String>,
    pub(super) distincts: Vec<Name>,
    pub(super) keep: Vec<String>,
    pub(super) with_source: bool,
    pub(super) with_url: bool,
    pub(super) conditions: Vec<Condition>,
    pub(super) rewriting: Rewriting,
    pub(super) unique: bool,
    pub(super) top: Option<usize>,
    #[cfg(feature = "arrow")]
    pub(crate) string_views: bool,
    #[cfg(feature = "arrow")]
    pub(crate) is_continuation: bool,
    pub(super) extractor: Extractor,
    pub(super) reading: Option<Reading>,
    pub(super) kernel: Option<Kernel>,
    pub(super) threads: Option<usize>,
}

/// Keeps the first rows of each key.
#[derive(Clone, Debug)]
pub(super) struct Limit {
    pub key: Vec<Name>,
    pub rows: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Records {
    AsTheyAre,
    Edited,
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
        Self::new(Goal::Fields).with_any(names)
    }

    /// One row for each URL, with one column, `text`: the template with each `{NAME}` filled in.
    /// Names are as in [`select`](Self::select). Null is empty, and `{{` and `}}` are braces.
    ///
    /// # Errors
    /// If a brace has no partner, or there is no name.
    pub fn template(template: &str) -> Result<Self, Error> {
        let (names, texts) = template::parse(template)?;
        Ok(Self { template: Some(texts), ..Self::select(names) })
    }

    /// As [`params`](Self::params), with names as in [`select`](Self::select).
    pub fn params_with(names: impl IntoIterator<Item: Display>) -> Self {
        Self::new(Goal::Params).with_any(names)
    }

    /// As [`count`](Self::count), with names as in [`select`](Self::select).
    pub fn count_by(names: impl IntoIterator<Item: Display>) -> Self {
        Self::new(Goal::Count).with_any(names)
    }

    /// The input's own lines, under its header; or its URLs, where records are not lines.
    /// That is as [`OutputFormat::Lines`](crate::OutputFormat::Lines). Any other format gets the
    /// URLs, or with `*` among the [kept](Self::keep) columns, whole rows.
    pub fn records() -> Self {
        Self { records: Some(Records::AsTheyAre), ..Self::new(Goal::Records) }
    }

    /// As [`records`](Self::records), with each URL replaced by the result of the rewrites, and in
    /// a log the referrer too. Any other format than lines gets whole rows.
    ///
    /// A record that is malformed or has no result stays as it is, or with
    /// [`redact`](Self::redact) is left out. Archives, indexes and block lists are refused.
    pub fn edit() -> Self {
        Self { records: Some(Records::Edited), ..Self::new(Goal::Records) }
    }

    /// Appends these columns of the input, as text. One whose name is taken gets `input_` in front.
    /// `*` is all columns, with their types.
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

    /// Drops rows that repeat an earlier one. `scheme` and `host` are then in lower case.
    #[must_use]
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Keeps the first row of each key, which is made of fields or columns.
    #[must_use]
    pub fn unique_by(self, key: impl IntoIterator<Item: Display>) -> Self {
        self.max_per(key, 1)
    }

    /// Keeps the first `rows` of each key, of those that pass the conditions and the earlier limits.
    /// Keys compare as rows do in [`unique`](Self::unique). A row whose key is all null is kept.
    #[must_use]
    pub fn max_per(mut self, key: impl IntoIterator<Item: Display>, rows: u64) -> Self {
        self.limits.push(Limit { key: any_names(key), rows });
        self
    }

    /// Appends to a count the exact sum of a column, or else of a field, as `sum:NAME`.
    #[must_use]
    pub fn sum(mut self, name: impl Into<String>) -> Self {
        self.sums.push(name.into());
        self
    }

    /// Appends to a count how many values a field or a column has, as `distinct:NAME`.
    #[must_use]
    pub fn distinct(mut self, name: impl Display) -> Self {
        self.distincts.push(Name::of_any(name.to_string()));
        self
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

    /// What a user should know of the conditions: lines of a list that were skipped, or a value
    /// that no field can have. A run on files has these among its warnings.
    pub fn doubts(&self) -> Vec<Message> {
        let of_test = |(index, test): (usize, &Condition)| {
            test.hints(&self.conditions[..index], &self.extractor)
        };
        self.conditions.iter().enumerate().flat_map(of_test).collect()
    }

    fn new(goal: Goal) -> Self {
        Self {
            goal,
            fields: Vec::new(),
            takes_columns: false,
            template: None,
            records: None,
            limits: Vec::new(),
            sums: Vec::new(),
            distincts: Vec::new(),
            keep: Vec::new(),
            with_source: false,
            with_url: false,
            conditions: Vec::new(),
            rewriting: Rewriting::default(),
            unique: false,
            top: None,
            #[cfg(feature = "arrow")]
            string_views: false,
            #[cfg(feature = "arrow")]
            is_continuation: false,
            extractor: Extractor::default(),
            reading: None,
            kernel: None,
            threads: None,
        }
    }

    /// What a plan of records comes to, in lines or in a format with columns.
    pub(crate) fn of_records(&self, in_lines: bool) -> Option<Self> {
        let mut plan = (self.goal == Goal::Records).then(|| self.clone())?;
        let is_whole = plan.edits() || plan.keep.iter().any(|name| name == ALL_COLUMNS);
        plan.keep.retain(|name| name != ALL_COLUMNS);
        if !in_lines {
            (plan.goal, plan.fields) =
                (Goal::Fields, any_names([if is_whole { ALL_COLUMNS } else { "url" }]));
        }
        Some(plan)
    }

    pub(super) fn edits(&self) -> bool {
        self.records == Some(Records::Edited)
    }

    /// Every name that stands for a field or for a column.
    pub(super) fn names(&self) -> impl Iterator<Item = &Name> {
        let tested = self.conditions.iter().map(|condition| &condition.subject);
        let in_keys = self.limits.iter().flat_map(|limit| &limit.key);
        self.fields.iter().chain(tested).chain(in_keys).chain(&self.distincts)
    }

    fn with_any(self, names: impl IntoIterator<Item: Display>) -> Self {
        Self { fields: any_names(names), takes_columns: true, ..self }
    }

    fn with_fields(mut self, fields: impl IntoIterator<Item: Display>) -> Result<Self, Error> {
        for name in fields.into_iter().map(|field| field.to_string()) {
            self.fields.push(Name::of_field(name)?);
        }
        if self.fields.is_empty() && self.goal != Goal::Params {
            return Err(Error::Usage("name at least one field".into()));
        }
        Ok(self)
    }
}

fn any_names(names: impl IntoIterator<Item: Display>) -> Vec<Name> {
    names.into_iter().map(|name| Name::of_any(name.to_string())).collect()
}
