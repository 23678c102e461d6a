//! Makes a plan's columns from split URLs, one column at a time.

use urlslice_batch::Block;
use urlslice_core::{Columns, Reading, Url};
use urlslice_parts::{Extractor, Field, Value, ValueType};

use crate::base::Resolved;
use crate::column::{Column, NULL_NUMBER, Span, Texts, TextsBuilder};
use crate::output::escape;
use crate::plan::{Content, Heading, Shape};
use crate::table::Table;
use crate::{Error, Plan, spans};

/// Split URLs in one buffer. A null one is split as if it were empty.
pub(crate) struct Urls<'a> {
    pub text: &'a [u8],
    pub columns: &'a Columns,
    reading: Reading,
    /// Empty if no row is null.
    nulls: Vec<bool>,
}

impl<'a> Urls<'a> {
    pub fn new(
        text: &'a [u8],
        columns: &'a Columns,
        reading: Reading,
        is_null: impl Fn(usize) -> bool,
    ) -> Self {
        let rows = 0..if (0..columns.len()).any(&is_null) { columns.len() } else { 0 };
        Self { text, columns, reading, nulls: rows.map(is_null).collect() }
    }

    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.get(row) == Some(&true)
    }
}

impl Plan {
    /// Calls `with` on the table of a block.
    pub(crate) fn tabulate_block<T>(
        &self,
        headings: &[Heading],
        block: &Block<'_>,
        with: impl FnOnce(Table<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let urls =
            Urls::new(block.text(), block.columns(), block.reading(), |row| !block.has_url(row));
        // The base column is read after the kept ones.
        let base_of = |row| block.kept(row, self.keep.len());
        let resolved = self.has_base().then(|| Resolved::new(self, &urls, base_of)).transpose()?;
        self.tabulate(headings, &urls, resolved.as_ref(), Some(block), with)
    }

    pub(crate) fn tabulate<T>(
        &self,
        headings: &[Heading],
        input: &Urls<'_>,
        resolved: Option<&Resolved>,
        block: Option<&Block<'_>>,
        with: impl FnOnce(Table<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let resolved = resolved.map(Resolved::urls);
        let mut rows =
            Rows { plan: self, input, resolved: resolved.as_ref(), block, selected: None };
        for condition in &self.conditions {
            let cells = rows.field(&condition.field, condition.ignores_case())?.into_texts();
            let passing = cells.iter().enumerate().filter(|&(_, cell)| condition.passes(cell));
            rows.selected = Some(passing.map(|(index, _)| rows.row(index) as u32).collect());
        }
        with(rows.table(headings)?)
    }
}

struct Rows<'a> {
    plan: &'a Plan,
    input: &'a Urls<'a>,
    resolved: Option<&'a Urls<'a>>,
    /// Absent for the elements of an array, which have no place.
    block: Option<&'a Block<'a>>,
    /// The rows that have passed the conditions so far, or `None` for all.
    selected: Option<Vec<u32>>,
}

/// Every query pair of some rows.
#[derive(Default)]
struct Pairs {
    rows: Vec<u32>,
    keys: TextsBuilder,
    values: TextsBuilder,
}

impl<'a> Rows<'a> {
    fn len(&self) -> usize {
        self.selected.as_ref().map_or(self.input.columns.len(), Vec::len)
    }

    #[inline]
    fn row(&self, index: usize) -> usize {
        self.selected.as_ref().map_or(index, |rows| rows[index] as usize)
    }

    fn rows(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.len()).map(|index| self.row(index))
    }

    fn table(&self, headings: &[Heading]) -> Result<Table<'a>, Error> {
        let has_pairs = self.plan.shape == Shape::Params;
        let mut pairs = if has_pairs { self.pairs() } else { Pairs::default() };
        let groups_rows = self.plan.unique || self.plan.shape == Shape::Count;
        let mut table = Table::default();
        for heading in headings {
            let mut column = match &heading.content {
                Content::Field(field) => {
                    self.field(field, groups_rows && matches!(field, Field::Scheme | Field::Host))?
                }
                Content::Cut(cut) => self.numbers(cut(self.input.columns), |cut| cut as i32),
                Content::Escaped => self.numbers(self.input.columns.escaped(), i32::from),
                Content::Kept(index) => Column::Text(Texts::collect(
                    self.rows().map(|row| self.block?.kept(row, *index)),
                )?),
                Content::Record => {
                    table.header = self.block.and_then(Block::header).map(<[u8]>::to_vec);
                    self.records()?
                }
                Content::PairKey => Column::Text(std::mem::take(&mut pairs.keys).finish()?),
                Content::PairValue => Column::Text(std::mem::take(&mut pairs.values).finish()?),
                Content::Total => continue,
            };
            if has_pairs && !matches!(heading.content, Content::PairKey | Content::PairValue) {
                column.select(&pairs.rows);
            }
            table.columns.push(column);
        }
        Ok(table)
    }

    fn field(&self, field: &Field, in_lowercase: bool) -> Result<Column<'a>, Error> {
        let described = self.resolved.unwrap_or(self.input);
        let column = match field {
            Field::Source => {
                let name = self.block.map(|block| block.source().as_bytes());
                let spans = vec![Span::new(name.map(|name| 0..name.len())); self.len()];
                Column::Text(Texts::borrowing(name.unwrap_or_default(), spans))
            }
            Field::Line => self.places(|block, row| Some(block.line(row))),
            Field::Offset => self.places(Block::offset),
            Field::Url | Field::Kind => self.of_urls(field, self.input)?,
            Field::Resolved if self.resolved.is_some() => self.of_urls(&Field::Url, described)?,
            _ => self.of_urls(field, described)?,
        };
        Ok(match column {
            Column::Text(texts) if in_lowercase => Column::Text(texts.to_lowercase()),
            column => column,
        })
    }

    fn of_urls(&self, field: &Field, urls: &Urls<'a>) -> Result<Column<'a>, Error> {
        let slices = |spans| self.only_selected(Column::Text(Texts::borrowing(urls.text, spans)));
        let column = match field.part() {
            Some(part) => slices(spans::of_part(urls.columns, part)),
            None if *field == Field::Url => slices(spans::of_urls(urls.columns)),
            None => self.derive(field, urls)?,
        };
        Ok(self.with_nulls(column, urls))
    }

    fn derive(&self, field: &Field, urls: &Urls<'a>) -> Result<Column<'a>, Error> {
        if field.info().value_type == ValueType::Text {
            let mut texts = TextsBuilder::with_rows(self.len());
            self.for_each_value(
                field,
                urls,
                #[inline(always)]
                |value| texts.push_from(urls.text, value.as_bytes()),
            );
            return Ok(Column::Text(texts.finish()?));
        }
        let mut numbers = Vec::with_capacity(self.len());
        self.for_each_value(field, urls, |value| {
            numbers.push(match value {
                Value::Integer(number) => number as i32,
                Value::Boolean(truth) => truth.into(),
                Value::Null | Value::Text(_) => NULL_NUMBER,
            });
        });
        Ok(Column::Int32(numbers))
    }

    fn pairs(&self) -> Pairs {
        let urls = self.resolved.unwrap_or(self.input);
        let (mut extractor, mut pairs, mut index) = (self.extractor(urls), Pairs::default(), 0);
        self.for_each_url(urls, |url| {
            extractor.for_each_pair(url, |key, value| {
                pairs.rows.push(index);
                pairs.keys.push(Some(key.as_bytes()));
                pairs.values.push(Some(value.as_bytes()));
            });
            index += 1;
        });
        pairs
    }

    fn records(&self) -> Result<Column<'a>, Error> {
        let mut records = TextsBuilder::with_rows(self.len());
        for row in self.rows() {
            records.push_with(|out| {
                match self.block.and_then(|block| block.record(row)) {
                    Some(record) => out.extend_from_slice(record),
                    None => escape::line(self.input.columns.row(self.input.text, row).text(), out),
                }
                true
            });
        }
        Ok(Column::Text(records.finish()?))
    }

    #[inline(always)]
    fn numbers<T: Copy>(&self, all: &[T], convert: impl Fn(T) -> i32) -> Column<'a> {
        let column = Column::Int32(all.iter().map(|&cell| convert(cell)).collect());
        self.with_nulls(self.only_selected(column), self.input)
    }

    #[inline(always)]
    fn places(&self, place: impl Fn(&Block<'a>, usize) -> Option<u64>) -> Column<'a> {
        let number = |row| self.block.and_then(|block| place(block, row));
        Column::Int64(
            self.rows().map(|row| number(row).map_or(NULL_NUMBER.into(), |it| it as i64)).collect(),
        )
    }

    fn extractor(&self, urls: &Urls<'_>) -> Extractor {
        let extractor = self.plan.extractor.clone().reading(urls.reading);
        extractor.kernel(self.plan.kernel.unwrap_or_default())
    }

    #[inline(always)]
    fn for_each_value(&self, field: &Field, urls: &Urls<'a>, mut each: impl FnMut(Value<'_>)) {
        let mut extractor = self.extractor(urls);
        match self.selected {
            None => extractor.for_each_value(field, urls.text, urls.columns, each),
            Some(_) => self.for_each_url(urls, |url| each(extractor.get(field, url))),
        }
    }

    /// `each` is called in one place only, so that it is inlined.
    #[inline(always)]
    fn for_each_url(&self, urls: &Urls<'a>, mut each: impl FnMut(&Url<'a>)) {
        let (mut all, mut next_row) = (urls.columns.rows(urls.text), 0);
        for row in self.rows() {
            let Some(url) = all.nth(row - next_row) else { break };
            next_row = row + 1;
            each(&url);
        }
    }

    fn only_selected(&self, mut column: Column<'a>) -> Column<'a> {
        if let Some(rows) = &self.selected {
            column.select(rows);
        }
        column
    }

    fn with_nulls(&self, mut column: Column<'a>, urls: &Urls<'_>) -> Column<'a> {
        if !urls.nulls.is_empty() {
            let nulls = self.rows().enumerate().filter(|&(_, row)| urls.is_null(row));
            nulls.for_each(|(index, _)| column.set_null(index));
        }
        column
    }
}
