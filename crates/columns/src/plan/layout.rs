//! The columns of a result, and the input's columns that must be read for them.

use urlslice_parts::{Field, ValueType};

use super::builder::{Goal, Plan};
use super::heading::{CUTS, CellSource, Heading, Template};
use super::input_columns::InputColumns;
use super::name::{ALL_COLUMNS, Meaning, Name, OF_INPUT, PAGE};
use super::shard::InputColumn;
use crate::data::Type;
use crate::error::Error;

/// The heading of a chart, as wide as its cells.
const SHARE: &str = " share                     ";

pub(super) struct Layout<'a> {
    plan: &'a Plan,
    input: &'a InputColumns,
    /// Fields are only added, so row groups can stay as they are.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    may_copy: bool,
    /// What the reader is to keep, and which of that with its type.
    pub columns: Vec<String>,
    pub typed: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn new(plan: &'a Plan, input: &'a InputColumns, takes_stored: bool) -> Self {
        let keeps_every_row = plan.goal == Goal::Fields
            && plan.conditions.is_empty()
            && plan.limits.is_empty()
            && !plan.unique;
        let may_copy = takes_stored
            && keeps_every_row
            && plan.rewriting.redactor.is_none()
            && plan.fields.iter().any(|name| name.field().is_some());
        Self { plan, input, may_copy, columns: Vec::new(), typed: Vec::new() }
    }

    pub fn headings(&mut self, has_chart: bool) -> Result<Vec<Heading>, Error> {
        let plan = self.plan;
        let mut headings = Vec::new();
        if has_chart {
            headings.extend(
                ["count", SHARE].map(|name| Heading::new(name, Type::Text, CellSource::Total)),
            );
        } else if plan.goal == Goal::Count {
            headings.push(Heading::new("count", Type::Int64, CellSource::Total));
        }
        if plan.with_source && !plan.fields.iter().any(|name| name.field() == Some(&Field::Source))
        {
            headings.push(Heading::of_field("source", Field::Source));
        }
        // All other names come first, so those of `*` are added last.
        let mut place_of_all = None;
        if let Some(texts) = plan.template.clone() {
            let cells =
                plan.fields.iter().map(|name| self.text_of(name)).collect::<Result<_, _>>()?;
            headings.push(Heading::new(
                "text",
                Type::Text,
                CellSource::Template(Template { texts, cells }),
            ));
        }
        for name in plan.fields.iter().filter(|_| plan.template.is_none()) {
            match &name.meaning {
                Meaning::Field(Field::Url) if plan.records.is_some() => {
                    headings.push(Heading::new(&name.typed, Type::Text, CellSource::OwnUrl));
                }
                Meaning::OfPage(field) if self.has_page() => {
                    let content = self.text_of(name)?;
                    headings
                        .push(Heading { content, ..Heading::of_field(&name.typed, field.clone()) });
                }
                Meaning::Field(field) => {
                    headings.push(Heading::of_field(&name.typed, field.clone()))
                }
                Meaning::Column | Meaning::OfPage(_) => {
                    headings.push(self.typed_heading(&name.typed, self.column(name)?)?)
                }
                Meaning::AllColumns => place_of_all = place_of_all.or(Some(headings.len())),
            }
        }
        headings.extend(own_headings(plan));
        for name in &plan.keep {
            if name == ALL_COLUMNS {
                place_of_all = place_of_all.or(Some(headings.len()));
                continue;
            }
            let is_taken = headings.iter().any(|heading| heading.name.eq_ignore_ascii_case(name));
            let shown = if is_taken { format!("{OF_INPUT}{name}") } else { name.clone() };
            headings.push(Heading::new(
                &shown,
                Type::Text,
                CellSource::Kept(self.keep(name, false)),
            ));
        }
        if let Some(place) = place_of_all {
            let all = self.all_columns(&headings)?;
            headings.splice(place..place, all);
        }
        let sums = plan.sums.iter().map(|name| (format!("sum:{name}"), Type::Number));
        let distincts =
            plan.distincts.iter().map(|name| (format!("distinct:{}", name.typed), Type::Int64));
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
            Meaning::OfPage(field) if self.has_page() => Ok(CellSource::OfPage(
                field.clone(),
                self.keep(&self.input.named[PAGE].request, false),
            )),
            Meaning::Column | Meaning::OfPage(_) => {
                Ok(CellSource::Kept(self.keep(&self.column(name)?.request, false)))
            }
            Meaning::AllColumns => {
                Err(Error::Usage("* can only be written, not tested or made a key".into()))
            }
        }
    }

    pub fn summand(&mut self, name: &str) -> Result<CellSource, Error> {
        if let Some(column) = self.input.named.get(name) {
            return Ok(CellSource::Kept(self.keep(&column.request, false)));
        }
        match name.parse()? {
            field @ (Field::Param(_) | Field::Segment(_)) => Ok(CellSource::Field(field)),
            field if field.info().value_type != ValueType::Text => Ok(CellSource::Field(field)),
            _ => Err(Error::Usage(format!("the field '{name}' is no number, so it has no sum"))),
        }
    }

    fn has_page(&self) -> bool {
        self.input.named.contains_key(PAGE)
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
                if self.plan.edits() { CellSource::Edited } else { CellSource::Field(Field::Url) };
            return Ok(Vec::from_iter(
                (!is_others("url")).then(|| Heading::new("url", Type::Text, content)),
            ));
        }
        let edited = self.plan.edits().then(|| self.input.place_of_url()).transpose()?;
        let mut headings: Vec<Heading> = Vec::new();
        for (place, column) in self.input.all.iter().enumerate() {
            let mut name = column.name.clone();
            let is_later = |name: &str| {
                name != column.name && self.input.all.iter().any(|other| other.name == name)
            };
            while is_others(&name)
                || is_later(&name)
                || headings.iter().any(|earlier| earlier.name == name)
            {
                name.insert_str(0, OF_INPUT);
            }
            headings.push(match edited == Some(place) {
                true => Heading::new(&name, column.cell_type.clone(), CellSource::Edited),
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
                CellSource::Kept(self.keep(&column.request, false)),
            ));
        }
        if self.plan.rewriting.redactor.is_some()
            && column.cell_type != Type::Json
            && self.input.has_url_in(column)
        {
            return Err(Error::Usage(format!(
                "the URL lies inside the column '{}', which cannot be redacted; leave that out, or keep it as text",
                column.name
            )));
        }
        #[cfg(feature = "parquet")]
        if let (Type::Arrow(field), Some(stored)) = (&column.cell_type, &self.input.stored)
            && self.may_copy
            && field.name() == name
            && let Some(leaves) = stored.leaves_to_copy(field)
        {
            return Ok(Heading::new(name, column.cell_type.clone(), CellSource::Copied(leaves)));
        }
        let cell_type = match &column.cell_type {
            #[cfg(feature = "arrow")]
            Type::Arrow(field) if self.plan.goal == Goal::Count => match field.data_type() {
                // A count's keys are text, from which these could not be made again.
                nested if nested.is_nested() => Type::Json,
                arrow_schema::DataType::Duration(_) | arrow_schema::DataType::Interval(_) => {
                    Type::Text
                }
                _ => column.cell_type.clone(),
            },
            own => own.clone(),
        };
        Ok(Heading::new(name, cell_type, CellSource::Typed(self.keep(&column.request, true))))
    }

    /// Has a column read, and returns its index.
    fn keep(&mut self, request: &str, is_typed: bool) -> usize {
        let is_same = |&index: &usize| {
            self.columns[index] == request && self.typed.contains(&index) == is_typed
        };
        (0..self.columns.len()).find(is_same).unwrap_or_else(|| {
            self.typed.extend(is_typed.then_some(self.columns.len()));
            self.columns.push(request.into());
            self.columns.len() - 1
        })
    }
}

/// The columns that a constructor brings.
fn own_headings(plan: &Plan) -> Vec<Heading> {
    let mut headings = Vec::new();
    match plan.goal {
        Goal::Offsets => {
            headings.push(Heading::of_field("offset", Field::Offset));
            headings.extend(
                CUTS.map(|(name, cut)| Heading::new(name, Type::Int32, CellSource::Cut(cut))),
            );
            headings.push(Heading::new("escaped", Type::Boolean, CellSource::Escaped));
            if plan.with_url {
                headings.push(Heading::new("url", Type::Binary, CellSource::Field(Field::Url)));
            }
        }
        Goal::Params => headings.extend([
            Heading::of_field("line", Field::Line),
            Heading::new("key", Type::Text, CellSource::PairKey),
            Heading::new("value", Type::Text, CellSource::PairValue),
        ]),
        Goal::Records => headings.push(Heading::new("record", Type::Text, CellSource::Record)),
        Goal::Fields | Goal::Count => {}
    }
    headings
}
