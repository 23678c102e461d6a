//! The columns of a result, and the input's columns that must be read for them.

use std::collections::{HashMap, HashSet};

use urlslice_batch::schema::{KeptColumn, Selector};
use urlslice_parts::{Field, ValueType};

use super::goal::{Goal, Rejects, RowKind};
use super::heading::{CUTS, CellSource, Heading, Template, unused_name};
use super::input_columns::InputColumns;
use super::shards::InputColumn;
use crate::data::Type;
use crate::error::Error;
use crate::plan::{ALL_COLUMNS, Meaning, Name};

/// The heading of a chart, as wide as its cells.
const SHARE: &str = " share                     ";

pub(super) struct ResultLayout<'a> {
    goal: &'a Goal,
    input: &'a InputColumns,
    /// The only input, if it is Parquet and fields are only added, so that its row groups can stay.
    #[cfg(feature = "parquet")]
    pub stored: Option<crate::input::Stored>,
    /// What the reader is to keep.
    pub columns: Vec<KeptColumn>,
    /// The places in that list of those that a field is taken from.
    pub url_columns: HashSet<usize>,
    /// Each one's place in that list.
    places: HashMap<KeptColumn, usize>,
}

impl<'a> ResultLayout<'a> {
    #[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
    pub fn new(goal: &'a Goal, input: &'a InputColumns, takes_stored: bool) -> Self {
        let keeps_every_row = goal.rows == RowKind::Fields
            && goal.plan.conditions.is_empty()
            && goal.limits.is_empty()
            && !goal.plan.spec.unique
            && goal.partition.is_none()
            && goal.rejects == Rejects::Counted;
        let may_copy = takes_stored
            && keeps_every_row
            && input.is_only_input
            && goal.rewriting.redactor.is_none()
            && goal.fields.iter().any(|name| name.field().is_some());
        Self {
            goal,
            input,
            #[cfg(feature = "parquet")]
            stored: (input.first.as_deref())
                .filter(|first| may_copy && !first.description.has_links)
                .and_then(|first| crate::input::ArrowFile::of(first)?.stored()),
            columns: Vec::new(),
            url_columns: HashSet::new(),
            places: HashMap::new(),
        }
    }

    pub fn headings(&mut self, has_chart: bool) -> Result<Vec<Heading>, Error> {
        let (goal, spec) = (self.goal, &self.goal.plan.spec);
        let mut headings = Vec::new();
        if has_chart {
            headings.extend(
                ["count", SHARE].map(|name| Heading::new(name, Type::Text, CellSource::Total)),
            );
        } else if goal.rows == RowKind::Count {
            headings.push(Heading::new("count", Type::Int64, CellSource::Total));
        }
        if spec.with_source && !goal.fields.iter().any(|name| name.field() == Some(&Field::Source))
        {
            headings.push(Heading::of_field("source", Field::Source));
        }
        // All other names come first, so those of `*` are added last.
        let mut place_of_all = None;
        if let Some(texts) = goal.template.clone() {
            let cells =
                goal.fields.iter().map(|name| self.text_of(name)).collect::<Result<_, _>>()?;
            headings.push(Heading::new(
                "text",
                Type::Text,
                CellSource::Template(Template { texts, cells }),
            ));
        }
        for name in goal.fields.iter().filter(|_| goal.template.is_none()) {
            match &name.meaning {
                Meaning::Field(Field::Url) if goal.records.is_some() => {
                    headings.push(Heading::new(&name.typed, Type::Text, CellSource::OwnUrl));
                }
                Meaning::OfColumn(column, field) if self.input.named.contains_key(column) => {
                    let content = self.text_of(name)?;
                    headings
                        .push(Heading { content, ..Heading::of_field(&name.typed, field.clone()) });
                }
                Meaning::Field(field) => {
                    headings.push(Heading::of_field(&name.typed, field.clone()))
                }
                Meaning::Folder => {
                    headings.push(Heading::new(&name.typed, Type::Text, self.text_of(name)?))
                }
                Meaning::Column | Meaning::OfColumn(..) => {
                    headings.push(self.typed_heading(&name.typed, self.column(name)?)?)
                }
                Meaning::AllColumns => place_of_all = place_of_all.or(Some(headings.len())),
            }
        }
        if goal.rejects == Rejects::AreResult {
            // A link is no column of its record, so `*` would leave it out.
            let is_link = self.input.first.as_ref().is_some_and(|first| {
                first.description.has_links
                    && first.description.url_column.as_deref() != Some("url")
            });
            if is_link && goal.records.is_none() {
                headings.push(Heading::of_field("url", Field::Url));
                place_of_all = Some(headings.len());
            }
            headings.push(Heading::new("rule", Type::Text, CellSource::Rule));
        }
        headings.extend(own_headings(goal));
        for name in &goal.keep {
            if name == ALL_COLUMNS {
                place_of_all = place_of_all.or(Some(headings.len()));
                continue;
            }
            let is_taken =
                |name: &str| headings.iter().any(|heading| heading.name.eq_ignore_ascii_case(name));
            let content = match goal.plan.naming.is_folder(name) {
                true => CellSource::Folder(name.clone()),
                false => CellSource::Kept(self.keep(&Selector::Name(name.clone()), false)),
            };
            headings.push(Heading::new(&unused_name(name, is_taken), Type::Text, content));
        }
        if let Some(place) = place_of_all {
            let all = self.all_columns(&headings)?;
            headings.splice(place..place, all);
        }
        let sums = spec.sum.iter().map(|name| (format!("sum:{name}"), Type::Number));
        let distincts =
            goal.distincts.iter().map(|name| (format!("distinct:{}", name.typed), Type::Int64));
        headings.extend(
            sums.chain(distincts)
                .map(|(name, cell_type)| Heading::new(&name, cell_type, CellSource::Measure)),
        );
        Ok(headings)
    }

    /// Where the text of a field or a column comes from, for a test or a key.
    pub fn text_of(&mut self, name: &Name) -> Result<CellSource, Error> {
        match &name.meaning {
            Meaning::Field(field) => Ok(CellSource::Field(field.clone())),
            Meaning::Folder => Ok(CellSource::Folder(name.typed.clone())),
            Meaning::OfColumn(column, field) if self.input.named.contains_key(column) => {
                let index = self.keep(&self.input.named[column].selector, false);
                self.url_columns.insert(index);
                Ok(CellSource::OfColumn(field.clone(), index))
            }
            Meaning::Column | Meaning::OfColumn(..) => {
                Ok(CellSource::Kept(self.keep(&self.column(name)?.selector, false)))
            }
            Meaning::AllColumns => {
                Err(Error::Usage("* can only be written, not tested or made a key".into()))
            }
        }
    }

    pub fn summand(&mut self, name: &str) -> Result<CellSource, Error> {
        if self.goal.plan.naming.is_folder(name) {
            return Ok(CellSource::Folder(name.into()));
        }
        if let Some(column) = self.input.named.get(name) {
            return Ok(CellSource::Kept(self.keep(&column.selector, false)));
        }
        match name.parse()? {
            field @ (Field::Param(_) | Field::Segment(_)) => Ok(CellSource::Field(field)),
            field if field.info().value_type != ValueType::Text => Ok(CellSource::Field(field)),
            _ => Err(Error::Usage(format!("the field '{name}' is no number, so it has no sum"))),
        }
    }

    fn column(&self, name: &Name) -> Result<&'a InputColumn, Error> {
        let unknown = || {
            Error::Usage(format!(
                "'{}' is no field, and there is no input to have such a column",
                name.typed
            ))
        };
        self.input.named.get(&name.typed).ok_or_else(unknown)
    }

    fn all_columns(&mut self, others: &[Heading]) -> Result<Vec<Heading>, Error> {
        let is_others =
            |name: &str| others.iter().any(|other| other.name.eq_ignore_ascii_case(name));
        if self.input.all.is_empty() {
            let content =
                if self.goal.edits() { CellSource::Edited } else { CellSource::Field(Field::Url) };
            return Ok(Vec::from_iter(
                (!is_others("url")).then(|| Heading::new("url", Type::Text, content)),
            ));
        }
        let first = self.input.first.as_deref().filter(|_| self.goal.edits());
        let edited = first.map(|first| self.input.place_of_url(first)).transpose()?;
        let own_names: HashSet<&str> = self.input.all.iter().map(|column| &*column.name).collect();
        let (mut headings, mut used) = (Vec::new(), HashSet::new());
        for (place, column) in self.input.all.iter().enumerate() {
            let is_another = |name: &str| name != column.name && own_names.contains(name);
            let name = unused_name(&column.name, |name| {
                is_others(name) || is_another(name) || used.contains(name)
            });
            used.insert(name.clone());
            headings.push(match edited == Some(place) {
                true => {
                    // Otherwise the reader would take it for a column that `*` has missed.
                    self.keep(&column.selector, false);
                    Heading::new(
                        &name,
                        column.written_type(first, self.input.typing).for_other_values(),
                        CellSource::Edited,
                    )
                }
                false => self.typed_heading(&name, column)?,
            });
        }
        Ok(headings)
    }

    fn typed_heading(&mut self, name: &str, column: &InputColumn) -> Result<Heading, Error> {
        if column.cell_type == Type::Text {
            return Ok(Heading::new(
                name,
                Type::Text,
                CellSource::Kept(self.keep(&column.selector, false)),
            ));
        }
        if self.goal.rewriting.redactor.is_some()
            && column.cell_type != Type::Json
            && self.input.has_url_in(column)
        {
            return Err(Error::Usage(format!(
                "the URL lies inside the column '{}', which cannot be redacted; leave that out, or keep it as text",
                column.name
            )));
        }
        #[cfg(feature = "arrays")]
        if let Type::Arrow(field) = &column.cell_type {
            crate::input::ArrowFile::check_readable(&column.name, field)
                .map_err(Error::BadColumn)?;
        }
        #[cfg(feature = "parquet")]
        if let (Type::Arrow(field), Some(stored)) = (&column.cell_type, &self.stored)
            && field.name() == name
            && let Some(leaves) = stored.leaves_to_copy(field)
        {
            return Ok(Heading::new(name, column.cell_type.clone(), CellSource::Copied(leaves)));
        }
        let mut written = column.written_type(self.input.first.as_deref(), self.input.typing);
        if self.goal.rewriting.redactor.is_some() {
            written = written.for_other_values();
        }
        let cell_type = match &written {
            #[cfg(feature = "arrays")]
            Type::Arrow(field) if self.goal.rows == RowKind::Count => match field.data_type() {
                // A count's keys are text, from which these could not be made again.
                nested if nested.is_nested() => Type::Json,
                arrow_schema::DataType::Duration(_) | arrow_schema::DataType::Interval(_) => {
                    Type::Text
                }
                _ => Type::Arrow(field.clone()),
            },
            own => own.clone(),
        };
        Ok(Heading::new(name, cell_type, CellSource::Typed(self.keep(&column.selector, true))))
    }

    /// Has a column read, and returns its index.
    pub fn keep(&mut self, selector: &Selector, is_typed: bool) -> usize {
        let column = KeptColumn { selector: selector.clone(), is_typed };
        *self.places.entry(column).or_insert_with_key(|column| {
            self.columns.push(column.clone());
            self.columns.len() - 1
        })
    }
}

/// The columns that a constructor brings.
fn own_headings(goal: &Goal) -> Vec<Heading> {
    let mut headings = Vec::new();
    match goal.rows {
        RowKind::Offsets => {
            headings.push(Heading::of_field("offset", Field::Offset));
            headings.extend(
                CUTS.map(|(name, cut)| Heading::new(name, Type::Int32, CellSource::Cut(cut))),
            );
            headings.push(Heading::new("escaped", Type::Boolean, CellSource::Escaped));
            if goal.plan.spec.with_url {
                headings.push(Heading::new("url", Type::Binary, CellSource::Field(Field::Url)));
            }
        }
        RowKind::Pair => headings.extend([
            Heading::of_field("line", Field::Line),
            Heading::new("key", Type::Text, CellSource::PairKey),
            Heading::new("value", Type::Text, CellSource::PairValue),
        ]),
        RowKind::Record => headings.push(Heading::new("record", Type::Text, CellSource::Record)),
        RowKind::Fields | RowKind::Count => {}
    }
    headings
}
