//! A plan whose settings go together, with all that follows from them. It is made once for a run.

use urlslice_batch::{Description, Message, Reader};
use urlslice_core::Kernel;
use urlslice_parts::{Basis, Extractor, Field};

use super::builder::{Goal, Plan, Records};
use super::condition::Condition;
use super::heading::{CellSource, Heading};
use super::input_columns::{InputColumns, hidden_columns};
use super::layout::Layout;
use super::name::Name;
use super::notes::Notes;
use crate::error::Error;
use crate::rewrite::Chain;

/// Each link may grow by the base, so a longer base gets smaller blocks.
const SHORT_BASE: usize = 32;
/// About the most text that the links of such a block resolve to.
const RESOLVED_BLOCK_BYTES: usize = 4 << 20;
const SHORTEST_LINE: usize = "a\n".len();

pub(crate) struct Checked<'a> {
    pub subject: Subject,
    pub headings: Vec<Heading>,
    pub rewrites: Chain,
    /// Otherwise not even the links in pages need to be resolved.
    pub needs_results: bool,
    /// Each with where its cells come from.
    pub tests: Vec<(&'a Condition, CellSource)>,
    /// What makes up each limit's key, or each measure's values.
    pub aside: Vec<Vec<CellSource>>,
    pub measures: Vec<Measure>,
    pub rest: Option<Rest>,
    /// What any [`CellSource::Copied`] is taken from.
    #[cfg(feature = "parquet")]
    pub stored: Option<crate::input::Stored>,
    /// What the input's schema had, for that of the output.
    #[cfg_attr(not(feature = "arrow"), expect(dead_code))]
    pub metadata: Vec<(String, String)>,
    pub extractor: &'a Extractor,
    pub kernel: Kernel,
    pub grouping: Grouping,
    pub case: Case,
    /// There is a row for each query pair, not for each URL.
    pub has_pairs: bool,
    /// The one column holds the input's own records.
    pub is_verbatim: bool,
    /// Each URL is replaced in its record or row.
    pub edits: bool,
    /// Rows stand for their records, so the links of one give one row.
    pub is_of_records: bool,
    pub as_browser: bool,
    pub notes: Notes,
    pub has_chart: bool,
    /// The result is of little use unless the input's own URLs have hosts.
    pub needs_hosts: bool,
    /// The input's columns to read beside the URL: the kept ones, then those of the rewrites.
    columns: Vec<String>,
    typed: Vec<usize>,
    pub has_base: bool,
    plan: &'a Plan,
}

/// The members of JSON records that `*` has not seen at the start.
#[derive(Clone, Copy)]
pub(crate) struct Rest {
    /// Among the kept columns.
    pub index: usize,
    /// Otherwise one is an error.
    pub is_written: bool,
}

/// What a plan is run on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Files,
    /// Its elements have no place, and no other column than perhaps their bases.
    Array {
        has_bases: bool,
    },
}

/// What becomes of rows that are equal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grouping {
    None,
    /// Only the first of each row or key are kept.
    Limited,
    Count {
        top: Option<usize>,
    },
}

/// Where `scheme` and `host` are brought to lower case, so that rows can be grouped by them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    Kept,
    FoldedInRows,
    /// One of them is a count's whole key.
    FoldedInTotals,
}

/// What a count adds up, beside its rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Sum,
    Distinct,
}

/// What the output can show.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shown {
    pub chart: bool,
    /// Each row may have columns of its own.
    pub late_members: bool,
    /// It is Parquet, and so can take a column of Parquet as it is stored.
    pub stored_columns: bool,
}

impl<'a> Checked<'a> {
    pub fn new(
        plan: &'a Plan,
        subject: Subject,
        input: &InputColumns,
        shown: Shown,
    ) -> Result<Self, Error> {
        check(plan, subject)?;
        let mut rewriting = plan.rewriting.clone();
        if subject == (Subject::Array { has_bases: true }) {
            rewriting.base_column = Some("bases".into());
        }
        let (kernel, has_base) = (plan.kernel.unwrap_or_default(), rewriting.has_base());
        let has_chart = shown.chart && plan.goal == Goal::Count;

        let mut layout = Layout::new(plan, input, shown.stored_columns);
        let headings = layout.headings(has_chart)?;
        let tests = plan.conditions.iter().map(|test| Ok((test, layout.text_of(&test.subject)?)));
        let tests = tests.collect::<Result<_, Error>>()?;
        let mut aside = Vec::new();
        for limit in &plan.limits {
            aside
                .push(limit.key.iter().map(|name| layout.text_of(name)).collect::<Result<_, _>>()?);
        }
        for name in &plan.sums {
            aside.push(vec![layout.summand(name)?]);
        }
        for name in &plan.distincts {
            aside.push(vec![layout.text_of(name)?]);
        }
        let Layout { mut columns, typed, .. } = layout;
        let rewrites = Chain::new(&rewriting, kernel, &plan.extractor, &mut columns);
        let sums = plan.sums.iter().map(|_| Measure::Sum);

        let is_of_host = |field: &Field| {
            matches!(field, Field::Host | Field::Authority) || field.basis() == Basis::Hostname
        };
        Ok(Self {
            subject,
            case: case_of(plan, &headings),
            headings,
            rewrites,
            needs_results: has_base
                || rewriting.has_more_than_base()
                || plan.goal == Goal::Params
                || plan.names().filter_map(Name::field).any(describes_result),
            tests,
            aside,
            measures: sums.chain(plan.distincts.iter().map(|_| Measure::Distinct)).collect(),
            rest: (!input.all.is_empty()).then_some(Rest {
                index: columns.len(),
                is_written: shown.late_members && plan.goal == Goal::Fields && !plan.unique,
            }),
            metadata: input.metadata.clone(),
            #[cfg(feature = "parquet")]
            stored: input.stored.clone(),
            extractor: &plan.extractor,
            kernel,
            grouping: match plan.goal {
                Goal::Count => Grouping::Count { top: plan.top },
                _ if plan.unique || !plan.limits.is_empty() => Grouping::Limited,
                _ => Grouping::None,
            },
            has_pairs: plan.goal == Goal::Params,
            is_verbatim: plan.goal == Goal::Records,
            edits: plan.edits(),
            is_of_records: plan.records.is_some(),
            as_browser: rewriting.as_browser,
            notes: Notes::default(),
            has_chart,
            needs_hosts: !has_base
                && rewriting.editor.is_empty()
                && plan.names().filter_map(Name::field).any(is_of_host),
            columns,
            typed,
            has_base,
            plan,
        })
    }

    /// The caller's reader, with what the plan has to say over it.
    pub fn reader(&self, callers: &Reader) -> Reader {
        let mut reader = callers.clone().keep(&self.columns).has_base(self.has_base);
        reader = reader.typed(self.typed.iter().copied()).keep_rest(self.rest.is_some());
        reader = reader.heads_only(!self.needs_tails()).editable(self.edits && self.is_verbatim);
        reader =
            reader.for_links(self.plan.rewriting.base_column.clone(), self.plan.rewriting.refang);
        reader = match self.grouping {
            Grouping::Count { .. } => reader.in_any_order(),
            Grouping::None | Grouping::Limited => reader.interleave(false),
        };
        if let Some(base) = self.plan.rewriting.base.as_ref().filter(|base| base.len() > SHORT_BASE)
        {
            reader = reader.block_bytes(RESOLVED_BLOCK_BYTES / base.len() * SHORTEST_LINE);
        }
        if let Some(reading) = self.plan.reading {
            reader = reader.reading(reading);
        }
        if let Some(kernel) = self.plan.kernel {
            reader = reader.kernel(kernel);
        }
        match (self.subject, self.plan.threads) {
            (Subject::Array { .. }, _) => reader.threads(1),
            (Subject::Files, Some(threads)) => reader.threads(threads),
            (Subject::Files, None) => reader,
        }
    }

    /// Whether one long cell may stand in many rows.
    pub fn repeats_cells(&self) -> bool {
        let may_repeat = |heading: &Heading| {
            matches!(
                heading.content,
                CellSource::Field(Field::Source)
                    | CellSource::OfPage(..)
                    | CellSource::Kept(_)
                    | CellSource::Typed(_)
            )
        };
        self.has_pairs || self.headings.iter().any(may_repeat)
    }

    /// What the user should know of the tests and rewrites, once the run is over.
    pub fn hints(&self, inputs: &[Description]) -> Vec<Message> {
        if self.subject != Subject::Files {
            return Vec::new();
        }
        let notes = self.notes.hints(self.plan.rewriting.default_scheme.is_some());
        (self.plan.doubts().into_iter())
            .chain(self.rewrites.hint())
            .chain(notes)
            .chain(hidden_columns(self.plan, inputs))
            .collect()
    }

    /// For each limit in turn: which of the cells aside is its key, and how many rows it keeps.
    /// Without such a key, the whole row is one.
    pub fn limits(plan: &Plan) -> impl Iterator<Item = (Option<usize>, u64)> {
        let by_keys =
            plan.limits.iter().enumerate().map(|(index, limit)| (Some(index), limit.rows));
        plan.unique.then_some((None, 1)).into_iter().chain(by_keys)
    }

    /// Whether anything depends on where a path ends, or on `escaped`.
    fn needs_tails(&self) -> bool {
        let is_of_head = |content: &CellSource| match content {
            CellSource::Field(field) => is_head_enough(field),
            CellSource::Kept(_)
            | CellSource::Typed(_)
            | CellSource::Record
            | CellSource::Edited
            | CellSource::OwnUrl
            | CellSource::OfPage(..)
            | CellSource::Total
            | CellSource::Measure
            | CellSource::Copied(_) => true,
            CellSource::Template(_)
            | CellSource::Cut(_)
            | CellSource::Escaped
            | CellSource::PairKey
            | CellSource::PairValue => false,
        };
        let written = self.headings.iter().map(|heading| &heading.content);
        let tested = self.tests.iter().map(|(_, content)| content);
        self.has_base
            || self.plan.rewriting.has_more_than_base()
            || !written.chain(tested).chain(self.aside.iter().flatten()).all(is_of_head)
    }
}

fn case_of(plan: &Plan, headings: &[Heading]) -> Case {
    let others: Vec<_> =
        headings.iter().filter(|heading| !matches!(heading.content, CellSource::Total)).collect();
    match (plan.goal, &others[..]) {
        (Goal::Count, [only]) if only.content.is_folded_in_keys() => Case::FoldedInTotals,
        _ if plan.goal == Goal::Count || plan.unique => Case::FoldedInRows,
        _ => Case::Kept,
    }
}

fn describes_result(field: &Field) -> bool {
    !matches!(field, Field::Url | Field::Kind) && field.basis() != Basis::Place
}

/// Whether a field follows from the cuts up to the path's start.
fn is_head_enough(field: &Field) -> bool {
    use Field::{
        Authority, EffectivePort, Host, Password, Port, PortNumber, Scheme, Url, User, Userinfo,
    };
    matches!(field.basis(), Basis::Hostname | Basis::Place)
        || matches!(
            field,
            Url | Scheme
                | Authority
                | Userinfo
                | User
                | Password
                | Host
                | Port
                | PortNumber
                | EffectivePort
        )
}

/// Fails if the plan's settings do not go together, whatever its input.
pub(crate) fn check(plan: &Plan, subject: Subject) -> Result<(), Error> {
    conflict(plan, subject).map_or(Ok(()), |cause| Err(Error::Usage(cause.into())))
}

#[cfg(feature = "browser")]
fn has_bad_base(plan: &Plan) -> bool {
    let base = plan.rewriting.base.as_ref().filter(|_| plan.rewriting.as_browser);
    base.is_some_and(|base| {
        urlslice_parts::Browser::default().read(base.as_bytes(), None).is_none()
    })
}

#[cfg(not(feature = "browser"))]
fn has_bad_base(_: &Plan) -> bool {
    false
}

/// Why the plan cannot be run.
fn conflict(plan: &Plan, subject: Subject) -> Option<&'static str> {
    let reads_columns = !plan.keep.is_empty()
        || plan.names().any(|name| name.field().is_none())
        || plan.rewriting.base_column.is_some();
    let needs_files = matches!(plan.goal, Goal::Count | Goal::Records)
        || plan.unique
        || !plan.limits.is_empty()
        || reads_columns;
    let has_measures = !plan.sums.is_empty() || !plan.distincts.is_empty();
    Some(match plan.goal {
        _ if needs_files && subject != Subject::Files => "this plan needs files, not an array",
        Goal::Fields | Goal::Count if plan.fields.is_empty() => "name at least one field",
        Goal::Params | Goal::Count if !plan.limits.is_empty() => {
            "only rows of URLs can be limited by a key"
        }
        _ if plan.limits.iter().any(|limit| limit.key.is_empty()) => {
            "a key needs at least one field"
        }
        _ if has_measures && plan.goal != Goal::Count => {
            "only a count has sums and distinct values"
        }
        Goal::Offsets if subject == (Subject::Array { has_bases: true }) => "offsets take no base",
        Goal::Offsets if plan.rewriting.has_base() => {
            "offsets count bytes of the input, so they take no base; ask for the field 'resolved'"
        }
        Goal::Offsets if plan.rewriting.has_more_than_base() => {
            "offsets count bytes of the input, so they take no rewrite; ask for the field 'rewritten'"
        }
        Goal::Offsets => return None,
        _ if plan.records == Some(Records::AsTheyAre) && plan.rewriting.redactor.is_some() => {
            "filter writes records as they are, secrets included; edit redacts them"
        }
        _ if has_bad_base(plan) => "a browser finds no URL in the base",
        _ if plan.with_url => "only offsets can have the URL appended; ask for the field 'url'",
        Goal::Records if plan.with_source || !plan.keep.is_empty() => {
            "records are written whole, so no column can be added"
        }
        _ => return None,
    })
}
