//! A plan whose settings go together, with all that follows from them. It is made once for a run.
//!
//! This is the only place that asks which constructor made a plan.

use urlslice_batch::{Message, Reader};
use urlslice_core::Kernel;
use urlslice_parts::{Basis, Extractor, Field};

use super::builder::{Goal, Plan};
use super::condition::Condition;
use super::heading::{CUTS, Content, Heading};
use crate::data::Type;
use crate::error::Error;
use crate::rewrite::Chain;

/// The heading of a chart, as wide as its cells.
const SHARE: &str = " share                     ";

/// Each link may grow by the base, so a longer base gets smaller blocks.
const SHORT_BASE: usize = 32;
/// About the most text that the links of such a block resolve to.
const RESOLVED_BLOCK_BYTES: usize = 4 << 20;
const SHORTEST_LINE: usize = "a\n".len();

pub(crate) struct Checked<'a> {
    pub subject: Subject,
    pub headings: Vec<Heading>,
    pub rewrites: Chain,
    pub conditions: &'a [Condition],
    pub extractor: &'a Extractor,
    pub kernel: Kernel,
    pub grouping: Grouping,
    pub case: Case,
    /// There is a row for each query pair, not for each URL.
    pub has_pairs: bool,
    /// The one column holds the input's own records.
    pub is_verbatim: bool,
    pub has_chart: bool,
    /// The result is of little use unless the input's own URLs have hosts.
    pub needs_hosts: bool,
    /// The input's columns to read beside the URL: the kept ones, then those of the rewrites.
    columns: Vec<String>,
    has_base: bool,
    plan: &'a Plan,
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
    Unique,
    Count { top: Option<usize> },
}

/// Where `scheme` and `host` are brought to lower case, so that rows can be grouped by them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    Kept,
    FoldedInRows,
    /// One of them is a count's whole key.
    FoldedInTotals,
}

impl<'a> Checked<'a> {
    pub fn new(plan: &'a Plan, subject: Subject, wants_chart: bool) -> Result<Self, Error> {
        if let Some(cause) = conflict(plan, subject) {
            return Err(Error::Usage(cause.into()));
        }
        let mut rewriting = plan.rewriting.clone();
        if subject == (Subject::Array { has_bases: true }) {
            rewriting.base_column = Some("bases".into());
        }
        let (kernel, mut columns) = (plan.kernel.unwrap_or_default(), plan.keep.clone());
        let has_base = rewriting.has_base();
        let has_chart = wants_chart && plan.goal == Goal::Count;

        let written = plan.fields.iter().map(|(_, field)| field);
        let mut fields = written.chain(plan.conditions.iter().map(|condition| &condition.field));
        let is_of_host = |field: &Field| {
            matches!(field, Field::Host | Field::Authority) || field.basis() == Basis::Hostname
        };
        Ok(Self {
            subject,
            headings: headings(plan, has_chart),
            rewrites: Chain::new(&rewriting, kernel, &mut columns),
            conditions: &plan.conditions,
            extractor: &plan.extractor,
            kernel,
            grouping: match plan.goal {
                Goal::Count => Grouping::Count { top: plan.top },
                _ if plan.unique => Grouping::Unique,
                _ => Grouping::None,
            },
            case: match (plan.goal, &plan.fields[..]) {
                (Goal::Count, [(_, Field::Scheme | Field::Host)])
                    if plan.keep.is_empty() && !plan.with_source =>
                {
                    Case::FoldedInTotals
                }
                _ if plan.goal == Goal::Count || plan.unique => Case::FoldedInRows,
                _ => Case::Kept,
            },
            has_pairs: plan.goal == Goal::Params,
            is_verbatim: plan.goal == Goal::Records,
            has_chart,
            needs_hosts: !has_base && fields.any(is_of_host),
            columns,
            has_base,
            plan,
        })
    }

    /// The caller's reader, with what the plan has to say over it.
    pub fn reader(&self, callers: &Reader) -> Reader {
        let mut reader = callers.clone().keep(&self.columns).has_base(self.has_base);
        reader = reader.heads_only(!self.needs_tails());
        reader = match self.grouping {
            Grouping::Count { .. } => reader.in_any_order(),
            Grouping::None | Grouping::Unique => reader.interleave(false),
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
            matches!(heading.content, Content::Field(Field::Source) | Content::Kept(_))
        };
        self.has_pairs || self.headings.iter().any(may_repeat)
    }

    /// What the user should know of the tests and rewrites, once the run is over.
    pub fn hints(&self) -> Vec<Message> {
        if self.subject != Subject::Files {
            return Vec::new();
        }
        let of_tests = (self.conditions.iter().enumerate())
            .flat_map(|(index, test)| test.hints(&self.conditions[..index], self.extractor));
        of_tests.chain(self.rewrites.hints()).collect()
    }

    /// Whether anything depends on where a path ends, or on `escaped`.
    fn needs_tails(&self) -> bool {
        let is_of_head = |heading: &Heading| match &heading.content {
            Content::Field(field) => is_head_enough(field),
            Content::Kept(_) | Content::Record | Content::Total => true,
            Content::Cut(_) | Content::Escaped | Content::PairKey | Content::PairValue => false,
        };
        !(self.rewrites.is_empty()
            && self.headings.iter().all(is_of_head)
            && self.conditions.iter().all(|condition| is_head_enough(&condition.field)))
    }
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

/// Why the plan cannot be run.
fn conflict(plan: &Plan, subject: Subject) -> Option<&'static str> {
    let reads_columns = !plan.keep.is_empty() || plan.rewriting.base_column.is_some();
    let needs_files =
        matches!(plan.goal, Goal::Count | Goal::Records) || plan.unique || reads_columns;
    Some(match plan.goal {
        _ if needs_files && subject != Subject::Files => "this plan needs files, not an array",
        Goal::Offsets if subject == (Subject::Array { has_bases: true }) => "offsets take no base",
        Goal::Offsets if plan.rewriting.has_base() => {
            "offsets count bytes of the input, so they take no base; ask for the field 'resolved'"
        }
        Goal::Offsets => return None,
        _ if plan.with_url => "only offsets can have the URL appended; ask for the field 'url'",
        Goal::Records if plan.with_source || !plan.keep.is_empty() => {
            "records are written whole, so no column can be added"
        }
        _ => return None,
    })
}

fn headings(plan: &Plan, has_chart: bool) -> Vec<Heading> {
    let mut headings = Vec::new();
    if has_chart {
        headings
            .extend(["count", SHARE].map(|name| Heading::new(name, Type::Text, Content::Total)));
    } else if plan.goal == Goal::Count {
        headings.push(Heading::new("count", Type::Int64, Content::Total));
    }
    if plan.with_source && !plan.fields.iter().any(|(_, field)| *field == Field::Source) {
        headings.push(Heading::of_field("source", Field::Source));
    }
    headings.extend(plan.fields.iter().map(|(name, field)| Heading::of_field(name, field.clone())));
    match plan.goal {
        Goal::Offsets => {
            headings.push(Heading::of_field("offset", Field::Offset));
            headings
                .extend(CUTS.map(|(name, cut)| Heading::new(name, Type::Int32, Content::Cut(cut))));
            headings.push(Heading::new("escaped", Type::Boolean, Content::Escaped));
            if plan.with_url {
                headings.push(Heading::new("url", Type::Binary, Content::Field(Field::Url)));
            }
        }
        Goal::Params => headings.extend([
            Heading::of_field("line", Field::Line),
            Heading::new("key", Type::Text, Content::PairKey),
            Heading::new("value", Type::Text, Content::PairValue),
        ]),
        Goal::Records => headings.push(Heading::new("record", Type::Text, Content::Record)),
        Goal::Fields | Goal::Count => {}
    }
    for (index, name) in plan.keep.iter().enumerate() {
        let is_taken = headings.iter().any(|heading| heading.name.eq_ignore_ascii_case(name));
        let name = if is_taken { format!("input_{name}") } else { name.clone() };
        headings.push(Heading::new(&name, Type::Text, Content::Kept(index)));
    }
    headings
}
