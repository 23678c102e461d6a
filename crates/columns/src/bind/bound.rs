//! A plan that is bound to its input's columns, with all that follows from its settings.

use urlslice_batch::schema::{KeptColumn, Request, Selector};
use urlslice_batch::{Description, FolderColumns, Message, Reader};
use urlslice_core::Kernel;
use urlslice_parts::{Basis, Field};

use super::goal::{Goal, RowKind};
use super::heading::{CellSource, Heading};
use super::input_columns::{InputColumns, hidden_columns};
use super::layout::ResultLayout;
use super::notes::Notes;
use super::rules::Rules;
use super::test_watch::TestWatches;
use crate::error::Error;
use crate::plan::{Condition, Name, Rule};
use crate::rewrite::Chain;

pub(crate) struct BoundPlan {
    pub goal: Goal,
    pub headings: Vec<Heading>,
    pub rewrites: Chain,
    /// Otherwise not even the links in pages need to be resolved.
    pub needs_results: bool,
    /// Nothing depends on where a path ends, so the kernel need not look.
    pub heads_only: bool,
    pub tests: Vec<BoundTest>,
    pub rules: Rules,
    /// The plan of the output that gets the dropped rows. It reads the same blocks.
    pub rejects: Option<Box<BoundPlan>>,
    /// Where the key of a partition comes from.
    pub partition_key: Option<CellSource>,
    /// Those of each input of the run.
    pub folders: Vec<FolderColumns>,
    /// What makes up each limit's key, or each measure's values.
    pub aside: Vec<Vec<CellSource>>,
    pub measures: Vec<Measure>,
    pub rest: Option<Rest>,
    /// What any [`CellSource::Copied`] is taken from.
    #[cfg(feature = "parquet")]
    pub stored: Option<crate::input::Stored>,
    /// The metadata of the input's schema, for that of the output. Without `*`, it is only the
    /// entries that describe columns.
    #[cfg(feature = "arrays")]
    pub metadata: Vec<(String, String)>,
    pub kernel: Kernel,
    pub grouping: Grouping,
    pub case: Case,
    pub has_chart: bool,
    pub notes: Notes,
    pub watches: TestWatches,
    /// The kept columns that hold URLs, since a base or a field is taken from them.
    pub url_columns: Vec<usize>,
    /// The input's columns to read beside the URL.
    columns: Vec<KeptColumn>,
}

/// A test, with where its cells come from.
pub(crate) struct BoundTest {
    pub condition: Condition,
    pub subject: CellSource,
    /// What `equals` compares them with.
    pub other: Option<CellSource>,
}

impl BoundTest {
    pub fn sources(&self) -> impl Iterator<Item = &CellSource> {
        [&self.subject].into_iter().chain(&self.other)
    }

    fn reads_whole_url(&self) -> bool {
        matches!(self.condition.rule, Rule::IsUnder(_))
            && matches!(self.subject, CellSource::Field(Field::Url | Field::Rewritten))
    }
}

/// The members of JSON records that `*` has not seen at the start.
pub(crate) struct Rest {
    /// Among the kept columns.
    pub index: usize,
    /// Otherwise one is an error.
    pub is_written: bool,
    /// Such members that are written in any case, because the plan names them.
    pub named: Vec<String>,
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
    /// Nothing is written, and the run only learns the keys of limits.
    pub is_nothing: bool,
}

impl BoundPlan {
    pub fn new(goal: Goal, input: &InputColumns, shown: Shown) -> Result<Self, Error> {
        Self::after(&[], goal, input, shown)
    }

    /// Adds the plan of the rejects. `input` and `shown` are those of their output.
    pub fn add_rejects(
        &mut self,
        goal: Goal,
        input: &InputColumns,
        shown: Shown,
    ) -> Result<(), Error> {
        let mut rejects = Self::after(&self.columns, goal, input, shown)?;
        rejects.url_columns.extend(&self.url_columns);
        // A log's record has two URLs. Its rejects show both, whichever the plan reads.
        let schema =
            input.first.as_ref().filter(|_| self.rewrites.redacts()).map(|first| &first.schema);
        for (selector, _) in
            ["url", "target", "referrer"].iter().filter_map(|name| schema?.find(name))
        {
            rejects.url_columns.push(rejects.columns.len());
            rejects.columns.push(KeptColumn { selector, is_typed: false });
        }
        self.columns = rejects.columns.clone();
        let index = self.columns.len() + usize::from(self.goal.request().is_for_editing);
        self.rest.iter_mut().chain(&mut rejects.rest).for_each(|rest| rest.index = index);
        self.rejects = Some(rejects.into());
        Ok(())
    }

    /// The reader keeps the `earlier` columns in any case, and those keep their places.
    fn after(
        earlier: &[KeptColumn],
        goal: Goal,
        input: &InputColumns,
        shown: Shown,
    ) -> Result<Self, Error> {
        let (plan, spec) = (&goal.plan, &goal.plan.spec);
        let (kernel, has_chart) =
            (plan.kernel.unwrap_or_default(), shown.chart && goal.rows == RowKind::Count);
        let mut layout = ResultLayout::new(&goal, input, shown.stored_columns);
        earlier.iter().for_each(|column| _ = layout.keep(&column.selector, column.is_typed));
        // In a text format, what is read may decide whether a record is malformed, and so what its keys are.
        let is_columnar = input.first.as_ref().is_some_and(|first| first.file.is_some());
        let reads_only_keys = shown.is_nothing && is_columnar && !spec.unique;
        let headings = match reads_only_keys {
            true => vec![Heading::of_field("line", Field::Line)],
            false => layout.headings(has_chart)?,
        };
        let mut tests = Vec::new();
        for condition in &plan.conditions {
            let other = condition.names().nth(1).map(|name| layout.text_of(name)).transpose()?;
            tests.push(BoundTest {
                condition: condition.clone(),
                subject: layout.text_of(&condition.subject)?,
                other,
            });
        }
        let partition_key =
            goal.partition.as_ref().map(|own| layout.text_of(&own.key)).transpose()?;
        let mut aside: Vec<Vec<_>> = Vec::new();
        for (key, _) in &goal.limits {
            aside.push(key.iter().map(|name| layout.text_of(name)).collect::<Result<_, _>>()?);
        }
        for name in &spec.sum {
            aside.push(vec![layout.summand(name)?]);
        }
        for name in &goal.distincts {
            aside.push(vec![layout.text_of(name)?]);
        }
        let base_column = goal.rewriting.base_column.clone();
        let base_column = base_column.map(|name| layout.keep(&Selector::Name(name), false));

        let url_columns = layout.url_columns.iter().copied().chain(base_column).collect();
        let written = headings.iter().map(|heading| &heading.content);
        let tested = tests.iter().flat_map(BoundTest::sources);
        let reads_heads = written
            .chain(tested)
            .chain(&partition_key)
            .chain(aside.iter().flatten())
            .all(needs_only_head);
        let heads_only = goal.rewriting.keeps_to_heads()
            && !(goal.edits() && goal.rewriting.as_browser)
            && !tests.iter().any(BoundTest::reads_whole_url)
            && reads_heads;
        let written =
            goal.fields.iter().filter(|name| name.field().is_none()).map(|name| &name.typed);
        // Columns that are copied as they are stored are not read, and their one input has no others.
        let copies =
            headings.iter().any(|heading| matches!(heading.content, CellSource::Copied(_)));
        let rest = (goal.wants_all() && !copies && !reads_only_keys).then(|| Rest {
            index: layout.columns.len(),
            is_written: shown.late_members && goal.rows == RowKind::Fields && !spec.unique,
            // Without any column, `*` stands for the URL.
            named: (written.chain(&goal.keep).cloned())
                .chain(input.all.is_empty().then(|| "url".into()))
                .collect(),
        });
        let sums = spec.sum.iter().map(|_| Measure::Sum);
        Ok(Self {
            case: case_of(&goal, &headings),
            rewrites: Chain::new(&goal.rewriting, kernel, &plan.extractor, base_column, heads_only),
            needs_results: goal.needs_results(),
            heads_only,
            headings,
            tests,
            rules: Rules::new(&goal),
            rejects: None,
            partition_key,
            folders: Vec::new(),
            aside,
            measures: sums.chain(goal.distincts.iter().map(|_| Measure::Distinct)).collect(),
            rest,
            #[cfg(feature = "parquet")]
            stored: layout.stored,
            #[cfg(feature = "arrays")]
            metadata: (input.first.as_deref().and_then(crate::input::ArrowFile::of))
                .map_or(Vec::new(), |file| file.metadata(goal.wants_all())),
            kernel,
            grouping: match goal.rows {
                RowKind::Count => Grouping::Count {
                    top: spec.top.map(|rows| usize::try_from(rows).unwrap_or(usize::MAX)),
                },
                _ if spec.unique || !goal.limits.is_empty() => Grouping::Limited,
                _ => Grouping::None,
            },
            has_chart,
            notes: Notes::default(),
            watches: TestWatches::default(),
            url_columns,
            columns: layout.columns,
            goal,
        })
    }

    /// The caller's reader, with what the plan has to say over it.
    pub fn reader(&self, callers: &Reader) -> Reader {
        let request = Request {
            columns: self.columns.clone(),
            wants_all: self.rest.is_some() || self.rejects.is_some(),
            ..self.goal.request()
        };
        let reader = self.goal.reader(callers).request(request).heads_only(self.heads_only);
        match self.grouping {
            Grouping::Count { .. } => reader.in_any_order(),
            Grouping::None | Grouping::Limited => reader.interleave(false),
        }
    }

    /// A plan of only the tests that need nothing but the URL, if they can spare reading other columns.
    #[cfg(feature = "parquet")]
    pub fn url_tests(&self) -> Result<Option<Self>, Error> {
        use super::goal::Subject;
        use crate::plan::Plan;

        let is_of_url = |source: &CellSource| matches!(source, CellSource::Field(field) if field.basis() != Basis::Place);
        let tests = self.tests.iter().filter(|test| test.sources().all(is_of_url));
        let conditions: Vec<_> = tests.map(|test| test.condition.clone()).collect();
        let rewriting = self.goal.rewriting.clone();
        if conditions.is_empty()
            || self.columns.is_empty()
            || rewriting.base_column.is_some()
            || self.rejects.is_some()
        {
            return Ok(None);
        }
        let spec = Plan::fields([Field::Url])?.spec;
        let plan = Plan { spec, conditions, ..self.goal.plan.clone() };
        let goal =
            Goal { rewriting, ..Goal::new(&plan, Subject::Urls { has_bases: false }, true)? };
        Self::new(goal, &InputColumns::default(), Shown::default()).map(Some)
    }

    /// Whether there is a row for each query pair, and not for each URL.
    pub fn has_pairs(&self) -> bool {
        self.goal.rows == RowKind::Pair
    }

    /// Whether the one column holds the input's own records.
    pub fn is_verbatim(&self) -> bool {
        self.goal.rows == RowKind::Record
    }

    /// Whether the result is of little use unless the input's own URLs have hosts.
    pub fn needs_hosts(&self) -> bool {
        let is_of_host = |field: &Field| {
            matches!(field, Field::Host | Field::Authority) || field.basis() == Basis::Hostname
        };
        !self.goal.rewriting.has_base()
            && self.goal.rewriting.editor.is_empty()
            && (self.goal.names().filter_map(Name::field).any(is_of_host)
                || self.tests.iter().any(BoundTest::reads_whole_url))
    }

    /// Whether one long cell may stand in many rows.
    pub fn repeats_cells(&self) -> bool {
        let may_repeat = |heading: &Heading| {
            matches!(
                heading.content,
                CellSource::Field(Field::Source)
                    | CellSource::OfColumn(..)
                    | CellSource::Folder(_)
                    | CellSource::Kept(_)
                    | CellSource::Typed(_)
            )
        };
        self.has_pairs() || self.headings.iter().any(may_repeat)
    }

    /// Redacting and refanging act on more than the result, and so are never idle.
    fn idle_rewrite(&self) -> Option<Message> {
        let (goal, spec) = (&self.goal, &self.goal.plan.spec);
        let cleans = spec.drop_tracking || spec.sort_params || !spec.drop_param.is_empty();
        let moves = spec.unwrap
            || spec.default_scheme.is_some()
            || !spec.set.is_empty()
            || !spec.drop.is_empty();
        let sees_it = |field: &Field| match field {
            Field::Url | Field::Kind => false,
            _ => field.basis() != Basis::Place && (moves || !is_head_enough(field)),
        };
        let is_seen = goal.edits()
            || self.has_pairs()
            || !spec.sum.is_empty()
            || goal.names().filter_map(Name::field).any(sees_it);
        ((cleans || moves) && !is_seen).then(|| {
            Message::new("the rewrite changes nothing here; edit writes records with their new URLs, and the field 'rewritten' is that URL")
        })
    }

    /// What the user should know of the tests and rewrites, once the run is over.
    pub fn hints(&self, inputs: &[Description]) -> Vec<Message> {
        let notes = self.notes.hints(self.goal.rewriting.default_scheme.is_some());
        let of_rejects = self.rejects.iter().flat_map(|rejects| rejects.notes.hints(false));
        let notes = notes.chain(of_rejects.map(|hint| hint.after("in the rejects, ")));
        (self.goal.plan.doubts().into_iter())
            .chain(self.rewrites.hint())
            .chain(self.idle_rewrite())
            .chain(notes)
            .chain(hidden_columns(&self.goal, inputs))
            .collect()
    }
}

/// Whether cells follow from the cuts up to the path's start.
fn needs_only_head(source: &CellSource) -> bool {
    match source {
        CellSource::Field(field) => is_head_enough(field),
        CellSource::Kept(_)
        | CellSource::Typed(_)
        | CellSource::Record
        | CellSource::Edited
        | CellSource::OwnUrl
        | CellSource::OfColumn(..)
        | CellSource::Folder(_)
        | CellSource::Rule
        | CellSource::Total
        | CellSource::Measure
        | CellSource::Copied(_) => true,
        CellSource::Template(_)
        | CellSource::Cut(_)
        | CellSource::Escaped
        | CellSource::PairKey
        | CellSource::PairValue => false,
    }
}

fn case_of(goal: &Goal, headings: &[Heading]) -> Case {
    let others: Vec<_> =
        headings.iter().filter(|heading| !matches!(heading.content, CellSource::Total)).collect();
    match (goal.rows, &others[..]) {
        (RowKind::Count, [only]) if only.content.is_folded_in_keys() => Case::FoldedInTotals,
        _ if goal.rows == RowKind::Count || goal.plan.spec.unique => Case::FoldedInRows,
        _ => Case::Kept,
    }
}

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
