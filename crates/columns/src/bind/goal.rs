//! What a plan asks for, whatever its input: its names parsed, and its conflicts refused.

use urlslice_batch::Reader;
use urlslice_batch::schema::{Request, UrlNeed};
use urlslice_parts::{Basis, Field};

use crate::error::Error;
use crate::plan::{ALL_COLUMNS, Meaning, Name, Partition, Plan, Rule, template};
use crate::rewrite::Rewriting;

/// Each link may grow by the base, so a longer base gets smaller blocks.
const SHORT_BASE: usize = 32;

/// About the most text that the links of such a block resolve to.
const RESOLVED_BLOCK_BYTES: usize = 4 << 20;
const SHORTEST_LINE: usize = "a\n".len();

/// What a plan is run on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Files,
    /// One block at a time, of lines whose schema is known.
    Lines,
    /// One array or block at a time, with no other column than perhaps the bases.
    Urls {
        has_bases: bool,
    },
}

/// What each row of the result is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowKind {
    Offsets,
    Fields,
    Pair,
    Count,
    /// One column, with the input's record as it is written.
    Record,
}

/// What `filter` and `edit` do to records, whether those are written as lines or as rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Records {
    Kept,
    Edited,
}

pub(crate) struct Goal {
    pub plan: Plan,
    pub subject: Subject,
    pub rows: RowKind,
    pub records: Option<Records>,
    pub fields: Vec<Name>,
    /// The texts around the fields, which then make one column.
    pub template: Option<Vec<String>>,
    pub keep: Vec<String>,
    /// Each key, and how many of its rows are kept.
    pub limits: Vec<(Vec<Name>, u64)>,
    pub distincts: Vec<Name>,
    pub partition: Option<Partition>,
    pub rewriting: Rewriting,
    pub rejects: Rejects,
}

/// What becomes of the rows that are dropped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rejects {
    Counted,
    /// They go to an output of their own, whole.
    Written,
    /// This is the goal of that output.
    AreResult,
}

impl Goal {
    /// `in_lines` says that the output takes records as they are. Otherwise they become rows.
    pub fn new(plan: &Plan, subject: Subject, in_lines: bool) -> Result<Self, Error> {
        let spec = &plan.spec;
        let names =
            |typed: &[String]| Vec::from_iter(typed.iter().map(|name| plan.naming.name(name)));
        let (mut rows, records) = match spec.command.as_deref() {
            Some("offsets") => (RowKind::Offsets, None),
            Some("params") => (RowKind::Pair, None),
            Some("count") => (RowKind::Count, None),
            Some("filter") => (RowKind::Record, Some(Records::Kept)),
            Some("edit") => (RowKind::Record, Some(Records::Edited)),
            _ => (RowKind::Fields, None),
        };
        let (mut fields, template) =
            match spec.template.as_deref().map(template::parse).transpose()? {
                Some((typed, texts)) => {
                    (typed.iter().map(|name| plan.naming.name(name)).collect(), Some(texts))
                }
                None if plan.takes_columns => (names(&spec.fields), None),
                None => (spec.fields.iter().cloned().map(Name::of_any).collect(), None),
            };
        let mut keep = spec.keep.clone();
        if records.is_some() {
            keep.retain(|name| name != ALL_COLUMNS);
            let is_whole = records == Some(Records::Edited) || keep.len() < spec.keep.len();
            if !in_lines {
                (rows, fields) =
                    (RowKind::Fields, names(&[if is_whole { ALL_COLUMNS } else { "url" }.into()]));
            }
        }
        let limits = spec.limits().map(|(key, rows)| (names(key), rows)).collect();
        let mut rewriting = Rewriting::new(spec, plan.as_browser)?;
        if subject == (Subject::Urls { has_bases: true }) {
            rewriting.base_column = Some("bases".into());
        }
        let partition = spec.partition.as_deref().map(Partition::parse).transpose()?;
        let partition =
            partition.map(|own| Partition { key: plan.naming.name(&own.key.typed), ..own });
        let (plan, distincts) = (plan.clone(), names(&spec.distinct));
        let goal = Self {
            plan,
            subject,
            rows,
            records,
            fields,
            template,
            keep,
            limits,
            distincts,
            partition,
            rewriting,
            rejects: Rejects::Counted,
        };
        goal.check().map(|()| goal)
    }

    /// The same, with an output for the rows that are dropped.
    pub fn with_rejects(self) -> Result<Self, Error> {
        match self.rows {
            RowKind::Fields | RowKind::Record => Ok(Self { rejects: Rejects::Written, ..self }),
            _ => Err(Error::Usage("only rows of URLs and records have rejects".into())),
        }
    }

    /// The goal of that output: whole rows as they were read, but for their secrets.
    pub fn of_rejects(&self) -> Self {
        Self {
            plan: Plan {
                spec: Plan::select([ALL_COLUMNS]).spec,
                conditions: Vec::new(),
                ..self.plan.clone()
            },
            subject: self.subject,
            rows: RowKind::Fields,
            records: self.records.map(|_| Records::Kept),
            fields: vec![Name::of_any(ALL_COLUMNS.into())],
            template: None,
            keep: Vec::new(),
            limits: Vec::new(),
            distincts: Vec::new(),
            partition: None,
            rewriting: self.rewriting.clone(),
            rejects: Rejects::AreResult,
        }
    }

    /// Every name that stands for a field or for a column.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let tested = self.plan.conditions.iter().flat_map(|condition| condition.names());
        let in_keys = self.limits.iter().flat_map(|(key, _)| key);
        self.fields
            .iter()
            .chain(tested)
            .chain(in_keys)
            .chain(&self.distincts)
            .chain(self.partition.iter().map(|own| &own.key))
    }

    pub fn edits(&self) -> bool {
        self.records == Some(Records::Edited)
    }

    pub fn wants_all(&self) -> bool {
        self.fields.iter().any(|name| name.meaning == Meaning::AllColumns)
            || self.keep.iter().any(|name| name == ALL_COLUMNS)
    }

    /// The caller's reader, with all that the plan has to say before it knows the input's columns.
    pub fn reader(&self, callers: &Reader) -> Reader {
        let Self { plan, rewriting, .. } = self;
        let columns = self.names().filter(|name| !name.is_of_page()).filter_map(Name::column);
        let sums = plan.spec.sum.iter().filter(|name| name.parse::<Field>().is_err());
        let kept = self.keep.iter().filter(|name| *name != ALL_COLUMNS);
        let as_text = sums.chain(kept).filter(|name| !plan.naming.is_folder(name));
        let named = columns.chain(as_text.map(String::as_str));
        let mut reader = (callers.clone().keep(named.chain(rewriting.base_column.as_deref())))
            .request(self.request())
            .has_base(rewriting.has_base())
            .for_links(rewriting.base_column.clone(), rewriting.refang);
        #[cfg(feature = "arrays")]
        {
            reader = crate::input::with_columnar(reader);
        }
        if let Some(base) = rewriting.base.as_ref().filter(|base| base.len() > SHORT_BASE) {
            reader = reader.block_bytes(RESOLVED_BLOCK_BYTES / base.len() * SHORTEST_LINE);
        }
        if let Some(reading) = plan.reading {
            reader = reader.reading(reading);
        }
        if let Some(kernel) = plan.kernel {
            reader = reader.kernel(kernel);
        }
        if let Some(threads) = plan.spec.threads {
            reader = reader.threads(threads as usize);
        }
        reader
    }

    /// What it asks of each input, but for the columns.
    pub fn request(&self) -> Request {
        let is_of_url = |field: &Field| !matches!(field, Field::Source | Field::Line);
        let summed = self.plan.spec.sum.iter().filter_map(|name| name.parse().ok());
        let uses_url = self
            .names()
            .filter_map(Name::field)
            .cloned()
            .chain(summed)
            .any(|field| is_of_url(&field))
            || self.rewriting.has_base()
            || self.rewriting.has_more_than_base();
        let url = match self.rows {
            RowKind::Offsets | RowKind::Pair => UrlNeed::Always,
            _ if uses_url || self.edits() => UrlNeed::Always,
            RowKind::Record => UrlNeed::WithoutRecords,
            RowKind::Fields | RowKind::Count => UrlNeed::Never,
        };
        let is_for_editing = self.edits() && self.rows == RowKind::Record;
        // The links of a record give one row where rows stand for records, so nothing is repeated there.
        let copies_cells = self.records.is_none();
        let has_rejects = self.rejects == Rejects::Written;
        Request {
            columns: Vec::new(),
            copies_cells,
            url,
            wants_all: self.wants_all() || has_rejects,
            is_for_editing,
            wants_linkless: has_rejects && self.records.is_some(),
        }
    }

    /// Whether any field describes the URL after the rewrites.
    pub fn needs_results(&self) -> bool {
        let describes_result = |field: &Field| {
            !matches!(field, Field::Url | Field::Kind) && field.basis() != Basis::Place
        };
        let summed = self.plan.spec.sum.iter().filter_map(|name| name.parse().ok());
        self.rewriting.has_base()
            || self.rewriting.has_more_than_base()
            || self.rows == RowKind::Pair
            || self
                .names()
                .filter_map(Name::field)
                .cloned()
                .chain(summed)
                .any(|field| describes_result(&field))
    }

    fn check(&self) -> Result<(), Error> {
        for test in &self.plan.conditions {
            if let Rule::Mistaken(cause) = &test.rule {
                return Err(Error::Usage(cause.clone()));
            }
        }
        if let Subject::Urls { .. } = self.subject
            && let Some(name) = self.names().find(|name| name.meaning == Meaning::Column)
            && let Err(error) = name.typed.parse::<Field>()
        {
            return Err(Error::Usage(format!(
                "{error}; a plan that names columns needs files, not an array"
            )));
        }
        self.conflict().map_or(Ok(()), |cause| Err(Error::Usage(cause.into())))
    }

    /// Why the plan cannot be run.
    fn conflict(&self) -> Option<&'static str> {
        let Self { plan: Plan { spec, .. }, subject, rows, rewriting, .. } = self;
        let reads_columns = !self.keep.is_empty()
            || self.names().any(|name| name.field().is_none())
            || spec.base_column.is_some();
        let spans_blocks = *rows == RowKind::Count || spec.has_limits() || self.partition.is_some();
        let needs_files = match subject {
            Subject::Files => false,
            Subject::Lines => spans_blocks || self.edits(),
            Subject::Urls { .. } => spans_blocks || self.records.is_some() || reads_columns,
        };
        let has_measures = !spec.sum.is_empty() || !self.distincts.is_empty();
        Some(match rows {
            _ if needs_files && *subject == Subject::Lines => {
                "this plan needs files, not batches of lines"
            }
            _ if needs_files => "this plan needs files, not an array",
            RowKind::Fields | RowKind::Count if self.fields.is_empty() => "name at least one field",
            RowKind::Pair | RowKind::Count if !self.limits.is_empty() => {
                "only rows of URLs can be limited by a key"
            }
            RowKind::Offsets | RowKind::Pair | RowKind::Count if self.partition.is_some() => {
                "only rows of URLs and records can be partitioned"
            }
            _ if self.limits.iter().any(|(key, _)| key.is_empty()) => {
                "a key needs at least one field"
            }
            _ if has_measures && *rows != RowKind::Count => {
                "only a count has sums and distinct values"
            }
            RowKind::Offsets | RowKind::Record if !self.fields.is_empty() => {
                "this command takes no fields"
            }
            RowKind::Offsets if *subject == (Subject::Urls { has_bases: true }) => {
                "offsets take no base"
            }
            RowKind::Offsets if rewriting.has_base() => {
                "offsets count bytes of the input, so they take no base; ask for the field 'resolved'"
            }
            RowKind::Offsets if rewriting.has_more_than_base() => {
                "offsets count bytes of the input, so they take no rewrite; ask for the field 'rewritten'"
            }
            RowKind::Offsets => return None,
            _ if self.records == Some(Records::Kept) && rewriting.redactor.is_some() => {
                "filter writes records as they are, secrets included; edit redacts them"
            }
            _ if rewriting.has_bad_base() => "a browser finds no URL in the base",
            _ if spec.with_url => "only offsets can have the URL appended; ask for the field 'url'",
            RowKind::Record if spec.with_source || !self.keep.is_empty() => {
                "records are written whole, so no column can be added"
            }
            _ => return None,
        })
    }
}
