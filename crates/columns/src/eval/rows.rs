//! Makes columns of the rows of a block that have passed the tests so far.

use urlslice_batch::Block;
use urlslice_batch::editing::RecordEditor;
use urlslice_core::{Part, Url};
use urlslice_parts::{Extractor, Field, Value, ValueType};

use super::pairs::{LongQueries, Pairs};
use super::parts;
use super::rest::late_members;
use crate::data::{
    Column, Numbers, RecordSource, Span, Table, Texts, TextsBuilder, Type, Urls, escape, joined,
};
use crate::error::Error;
use crate::plan::{Case, CellSource, Checked, Condition, Subject, Template};
use crate::rewrite::is_for_browser;

/// The most text of a block whose query pairs are laid out all at once.
const EAGER_QUERY_BYTES: usize = 1 << 20;

pub(crate) struct Rows<'a> {
    pub(super) plan: &'a Checked<'a>,
    pub(super) block: &'a Block<'a>,
    /// As they were read.
    pub(super) input: &'a Urls<'a>,
    /// These two are there only if they differ from the input.
    pub(super) rewritten: Option<&'a Urls<'a>>,
    pub(super) redacted: Option<&'a Urls<'a>>,
    /// The records of the selected rows, once they are edited.
    pub(super) edited: Option<&'a Texts<'a>>,
    /// The rows that have passed the conditions so far, or `None` for all.
    pub(super) selected: Option<Vec<u32>>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        plan: &'a Checked<'a>,
        block: &'a Block<'a>,
        input: &'a Urls<'a>,
        rewritten: Option<&'a Urls<'a>>,
        redacted: Option<&'a Urls<'a>>,
    ) -> Self {
        Self { plan, block, input, rewritten, redacted, edited: None, selected: None }
    }

    /// Drops the rows that fail `condition`.
    pub fn test(&mut self, condition: &Condition, content: &CellSource) -> Result<(), Error> {
        let cells = self.column(content, condition.ignores_case())?.into_texts()?;
        let is_first_of_sites = || {
            let mut of_sites = self.plan.tests.iter().filter(|(test, _)| test.is_of_sites());
            of_sites.next().is_some_and(|&(first, _)| std::ptr::eq(first, condition))
        };
        if self.plan.as_browser && is_first_of_sites() {
            let is_hostless =
                |(row, cell): &(usize, Option<&[u8]>)| cell.is_none() && !self.input.is_null(*row);
            self.plan.notes.hostless.add(self.rows().zip(cells.iter()).filter(is_hostless).count());
        }
        let passing = cells.iter().enumerate().filter(|&(_, cell)| condition.passes(cell));
        self.selected = Some(passing.map(|(index, _)| self.row(index) as u32).collect());
        Ok(())
    }

    /// The URLs that most fields describe.
    pub(super) fn described(&self) -> &'a Urls<'a> {
        self.rewritten.unwrap_or(self.input)
    }

    pub(super) fn len(&self) -> usize {
        self.selected.as_ref().map_or(self.input.columns.len(), Vec::len)
    }

    #[inline]
    fn row(&self, index: usize) -> usize {
        self.selected.as_ref().map_or(index, |rows| rows[index] as usize)
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (0..self.len()).map(|index| self.row(index))
    }

    pub fn table(&self) -> Result<Table<'a>, Error> {
        let table = self.table_of_urls()?;
        if self.plan.has_pairs { self.pairs().beside(self.plan, table) } else { Ok(table) }
    }

    /// What stands for the [`table`](Self::table), if its pairs are too many.
    pub fn long_queries(&self) -> Result<Option<LongQueries>, Error> {
        let urls = self.described();
        let query_bytes = || urls.columns.ranges(Part::Query).flatten().map(|range| range.len());
        if urls.text.len() <= EAGER_QUERY_BYTES || query_bytes().sum::<usize>() <= EAGER_QUERY_BYTES
        {
            return Ok(None);
        }
        Ok(Some(LongQueries {
            urls: self.of_urls(&Field::Url, urls)?.into_texts()?.into_owned(),
            reading: urls.reading,
            others: self.table_of_urls()?.into_owned(),
        }))
    }

    fn table_of_urls(&self) -> Result<Table<'a>, Error> {
        let plan = self.plan;
        let mut table =
            Table { origin: plan.is_verbatim.then(|| self.origin()), ..Table::default() };
        for heading in plan.headings.iter().filter(|heading| heading.is_of_each_url()) {
            let folds_case = plan.case == Case::FoldedInRows && heading.content.is_folded_in_keys();
            let column = self.column(&heading.content, folds_case)?;
            table.columns.push(match (&heading.cell_type, column) {
                (Type::Json, column @ Column::Json(_)) => column,
                (Type::Json, other) => Column::Json(other.into_json()?),
                (_, column @ Column::Json(_)) => Column::Text(column.into_texts()?),
                (_, column) => column,
            });
        }
        table.aside =
            plan.aside.iter().map(|contents| self.key(contents)).collect::<Result<_, _>>()?;
        if let Some(rest) = plan.rest {
            table.rest = late_members(rest, &plan.headings, self.block, self.rows())?;
            table.rest = table.rest.map(|members| self.scrubbed(members)).transpose()?;
        }
        Ok(table)
    }

    fn origin(&self) -> RecordSource {
        let origin = RecordSource::of(self.block);
        match self.edited {
            Some(_) => RecordSource { header: RecordEditor::new(self.block).header(), ..origin },
            None => origin,
        }
    }

    /// It is null where all its cells are.
    fn key(&self, contents: &[CellSource]) -> Result<Texts<'a>, Error> {
        let cells =
            |content: &CellSource| self.column(content, content.is_folded_in_keys())?.into_keys();
        let columns: Vec<Texts<'a>> = contents.iter().map(cells).collect::<Result<_, _>>()?;
        let is_null = |&row: &usize| {
            columns.len() > 1 && columns.iter().all(|column| column.spans[row].is_null())
        };
        let nulls: Vec<usize> = (0..self.len()).filter(is_null).collect();
        let mut keys = joined::join(columns)?;
        nulls.into_iter().for_each(|row| keys.spans[row] = Span::NULL);
        Ok(keys)
    }

    fn column(&self, content: &CellSource, in_lowercase: bool) -> Result<Column<'a>, Error> {
        Ok(match *content {
            CellSource::Field(ref field) => self.field(field, in_lowercase)?,
            CellSource::Cut(cut) => self.numbers(cut(self.input.columns), |cut| cut as i32),
            CellSource::Escaped => self.numbers(self.input.columns.escaped(), i32::from),
            CellSource::Kept(index) | CellSource::Typed(index) => self.kept(index)?,
            CellSource::Record => self.records()?,
            CellSource::Edited => Column::Text(self.edited_urls()?),
            CellSource::OwnUrl => Column::Text(Texts::within(
                self.block.text(),
                self.rows().map(|row| self.own_url(row)),
            )?),
            CellSource::OfPage(ref field, index) => self.of_page(field, index, in_lowercase)?,
            CellSource::Template(ref template) => self.filled(template)?,
            CellSource::PairKey
            | CellSource::PairValue
            | CellSource::Total
            | CellSource::Measure
            | CellSource::Copied(_) => {
                unreachable!("a URL has no one such cell")
            }
        })
    }

    fn field(&self, field: &Field, in_lowercase: bool) -> Result<Column<'a>, Error> {
        let described = self.described();
        let column = match field {
            Field::Source => {
                let name = self.has_places().then(|| self.block.source().as_bytes());
                let spans = vec![Span::new(name.map(|name| 0..name.len())); self.len()];
                Column::Text(Texts::borrowing(name.unwrap_or_default(), spans))
            }
            Field::Line => self.places(|block, row| Some(block.line(row))),
            Field::Offset => self.places(Block::offset),
            Field::Url => self.of_urls(field, self.redacted.unwrap_or(self.input))?,
            Field::Kind => self.of_urls(field, self.input)?,
            Field::Resolved if self.is_all_resolved() => self.of_urls(&Field::Url, described)?,
            Field::Valid | Field::Problem | Field::ProblemAt => self.verdicts(field)?,
            _ => self.of_urls(field, described)?,
        };
        Ok(match column {
            Column::Text(texts) if in_lowercase => Column::Text(texts.to_lowercase()),
            column => column,
        })
    }

    /// Whether each result is absolute or null. A request target may stay a path in a browser.
    fn is_all_resolved(&self) -> bool {
        let is_in_page = |row| self.block.link(row).is_some_and(|link| link.is_in_page);
        (self.plan.has_base && !self.plan.as_browser)
            || (self.block.has_links() && self.rows().all(is_in_page))
    }

    /// A browser takes a URL or refuses it, and gives no reason.
    fn verdicts(&self, field: &Field) -> Result<Column<'a>, Error> {
        let mut column = self.of_urls(field, self.described())?;
        if !self.plan.as_browser && !self.block.has_links() {
            return Ok(column);
        }
        let is_read = |row| self.plan.as_browser || is_for_browser(self.block, row);
        if let (Field::Valid, Column::Int32(own)) = (field, &column) {
            let verdict = |(index, row)| match is_read(row) {
                true => {
                    (!self.input.is_null(row)).then(|| i32::from(!self.described().is_null(row)))
                }
                false => (!own.is_null(index)).then(|| own.values[index]),
            };
            return Ok(Column::Int32(self.rows().enumerate().map(verdict).collect()));
        }
        self.rows()
            .enumerate()
            .filter(|&(_, row)| is_read(row))
            .for_each(|(index, _)| column.set_null(index));
        Ok(column)
    }

    fn filled(&self, template: &Template) -> Result<Column<'a>, Error> {
        let texts = |content: &CellSource| {
            let folds_case = self.plan.case == Case::FoldedInRows && content.is_folded_in_keys();
            self.column(content, folds_case)?.into_texts()
        };
        let columns: Vec<Texts<'_>> = template.cells.iter().map(texts).collect::<Result<_, _>>()?;
        let mut filled = TextsBuilder::with_rows(self.len());
        for index in 0..self.len() {
            filled.push_with(|out| {
                out.extend_from_slice(template.texts[0].as_bytes());
                for (cells, after) in columns.iter().zip(&template.texts[1..]) {
                    cells.spans[index].append_to(&cells.buffer, out);
                    out.extend_from_slice(after.as_bytes());
                }
                true
            });
        }
        Ok(Column::Text(filled.finish()?))
    }

    pub(super) fn of_urls(&self, field: &Field, urls: &Urls<'a>) -> Result<Column<'a>, Error> {
        let slices = |spans| self.only_selected(Column::Text(Texts::borrowing(urls.text, spans)));
        let column = match field.part() {
            Some(part) => slices(parts::of_part(urls.columns, part)),
            None if matches!(field, Field::Url | Field::Rewritten) => {
                slices(parts::of_urls(urls.columns))
            }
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
        let mut numbers = Numbers::without_nulls(Vec::with_capacity(self.len()));
        self.for_each_value(field, urls, |value| {
            numbers.push(match value {
                Value::Integer(number) => Some(number as i32),
                Value::Boolean(truth) => Some(truth.into()),
                Value::Null | Value::Text(_) => None,
            });
        });
        Ok(Column::Int32(numbers))
    }

    fn pairs(&self) -> Pairs {
        let urls = self.described();
        let (mut extractor, mut pairs, mut index) = (self.extractor(urls), Pairs::default(), 0);
        self.for_each_url(urls, |url| {
            extractor.for_each_pair(url, |key, value| pairs.push(index, key, value));
            index += 1;
        });
        pairs
    }

    fn records(&self) -> Result<Column<'a>, Error> {
        if let Some(edited) = self.edited {
            return Ok(Column::Text(edited.slice(0..self.len())));
        }
        let mut records = TextsBuilder::with_rows(self.len());
        for row in self.rows() {
            let result = self.plan.edits.then(|| self.described().get(row)).flatten();
            records.push_with(|out| {
                match self.block.record(row) {
                    Some(record) => out.extend_from_slice(record),
                    None => escape::line(result.or(self.own_url(row)).unwrap_or_default(), out),
                }
                true
            });
        }
        Ok(Column::Text(records.finish()?))
    }

    #[inline(always)]
    fn numbers<T: Copy>(&self, all: &[T], convert: impl Fn(T) -> i32) -> Column<'a> {
        let column =
            Column::Int32(Numbers::without_nulls(all.iter().map(|&cell| convert(cell)).collect()));
        self.with_nulls(self.only_selected(column), self.input)
    }

    #[inline(always)]
    fn places(&self, place: impl Fn(&Block<'a>, usize) -> Option<u64>) -> Column<'a> {
        let number = |row| self.has_places().then(|| place(self.block, row)).flatten();
        Column::Int64(self.rows().map(|row| Some(number(row)? as i64)).collect())
    }

    fn has_places(&self) -> bool {
        self.plan.subject == Subject::Files
    }

    fn extractor(&self, urls: &Urls<'_>) -> Extractor {
        let extractor = self.plan.extractor.clone().reading(urls.reading);
        extractor.kernel(self.plan.kernel)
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

    pub(super) fn only_selected(&self, mut column: Column<'a>) -> Column<'a> {
        if let Some(rows) = &self.selected {
            column.select(rows);
        }
        column
    }

    fn with_nulls(&self, mut column: Column<'a>, urls: &Urls<'_>) -> Column<'a> {
        if urls.has_nulls() {
            let nulls = self.rows().enumerate().filter(|&(_, row)| urls.is_null(row));
            nulls.for_each(|(index, _)| column.set_null(index));
        }
        column
    }
}
