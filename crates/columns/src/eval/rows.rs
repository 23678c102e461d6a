//! Makes columns of the rows of a block that have passed the tests so far.

use std::borrow::Cow;

use urlslice_batch::Block;
use urlslice_batch::editing::{Escapes, RecordEditor};
use urlslice_core::{Columns, Part, Url};
use urlslice_parts::{Basis, Extractor, Field, Value, ValueType};

use super::pairs::{LongQueries, Pairs};
use super::parts;
use super::repeats::Repeats;
use super::rest::late_members;
use crate::bind::{BoundPlan, Case, CellSource, RowKind, Template};
use crate::data::{
    Column, Numbers, RecordSource, SlicesBuilder, Span, Table, Texts, TextsBuilder, Type, Urls,
    escape, joined,
};
use crate::error::Error;

use crate::rewrite::{Resolver, Uncovered};

/// The most text of a block whose query pairs are laid out all at once.
const EAGER_QUERY_BYTES: usize = 1 << 20;

/// What has become of one row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Kept,
    DroppedBy(u32),
    /// It is a link, and another one stands for its record.
    Represented,
}

pub(crate) struct Rows<'a> {
    pub(super) plan: &'a BoundPlan,
    pub(super) block: &'a Block<'a>,
    /// As they were read.
    pub(super) input: &'a Urls<'a>,
    /// These two are there only if they differ from the input.
    pub(super) rewritten: Option<&'a Urls<'a>>,
    pub(super) redacted: Option<&'a Urls<'a>>,
    pub(super) uncovered: &'a [Uncovered],
    /// The records of the selected rows, once they are edited.
    pub(super) edited: Option<&'a Texts<'a>>,
    /// The rows that have passed the conditions so far, or `None` for all.
    pub(super) selected: Option<Vec<u32>>,
    /// Of each row of the block. It is empty where dropped rows are only counted.
    pub(super) fates: Vec<Fate>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        plan: &'a BoundPlan,
        block: &'a Block<'a>,
        input: &'a Urls<'a>,
        rewritten: Option<&'a Urls<'a>>,
        redacted: Option<&'a Urls<'a>>,
    ) -> Self {
        Self {
            plan,
            block,
            input,
            rewritten,
            redacted,
            uncovered: &[],
            edited: None,
            selected: None,
            fates: Vec::new(),
        }
    }

    /// The URLs that most fields describe.
    pub(super) fn described(&self) -> &'a Urls<'a> {
        self.rewritten.unwrap_or(self.input)
    }

    pub(super) fn len(&self) -> usize {
        self.selected.as_ref().map_or(self.input.columns.len(), Vec::len)
    }

    #[inline]
    pub(super) fn row(&self, index: usize) -> usize {
        self.selected.as_ref().map_or(index, |rows| rows[index] as usize)
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (0..self.len()).map(|index| self.row(index))
    }

    pub fn table(&self) -> Result<Table<'a>, Error> {
        let table = self.table_of_urls()?;
        if self.plan.has_pairs() { self.pairs().beside(self.plan, table) } else { Ok(table) }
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

            others: self.table_of_urls()?.into_owned(),
        }))
    }

    fn table_of_urls(&self) -> Result<Table<'a>, Error> {
        let plan = self.plan;
        let mut table =
            Table { origin: plan.is_verbatim().then(|| self.origin()), ..Table::default() };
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
        if let Some((partition, key)) =
            plan.goal.partition.as_ref().zip(plan.partition_key.as_ref())
        {
            let keys = self.column(key, key.is_folded_in_keys())?.into_texts()?;
            table.parts = keys.iter().map(|key| partition.part_of(key)).collect();
        }
        if let Some(rest) = &plan.rest {
            table.rest = late_members(rest, &plan.headings, self.block, self.rows())?;
            table.rest =
                table.rest.map(|members| self.scrubbed(members, Escapes::Json)).transpose()?;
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

    pub(super) fn column(
        &self,
        content: &CellSource,
        in_lowercase: bool,
    ) -> Result<Column<'a>, Error> {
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
            CellSource::OfColumn(ref field, index) => self.of_column(field, index, in_lowercase)?,
            CellSource::Folder(ref key) => {
                self.same_in_each_row(self.plan.folders[self.block.input_index()].value(key))
            }
            CellSource::Template(ref template) => self.filled(template)?,
            CellSource::PairKey
            | CellSource::PairValue
            | CellSource::Total
            | CellSource::Measure
            | CellSource::Rule
            | CellSource::Copied(_) => {
                unreachable!("a URL has no one such cell")
            }
        })
    }

    fn field(&self, field: &Field, in_lowercase: bool) -> Result<Column<'a>, Error> {
        let described = self.described();
        let column = match field {
            Field::Source => self.same_in_each_row(self.has_places().then(|| self.block.source())),
            Field::Line => self.places(|block, row| Some(block.line(row))),
            Field::Offset => {
                let offsets = self.offsets();
                self.note_unusable(&offsets);
                offsets
            }
            Field::Url => self.of_urls(field, self.redacted.unwrap_or(self.input))?,
            Field::Kind => self.of_urls(field, self.input)?,
            Field::Resolved => self.resolved()?,
            Field::Path => self.paths()?,
            Field::Valid | Field::Problem | Field::ProblemAt => self.verdicts(field)?,
            _ => self.of_urls(field, described)?,
        };
        Ok(match column {
            Column::Text(texts) if in_lowercase => Column::Text(texts.to_lowercase()),
            column => column,
        })
    }

    fn same_in_each_row(&self, text: Option<&'a str>) -> Column<'a> {
        let spans = vec![Span::new(text.map(|text| 0..text.len())); self.len()];
        Column::Text(Texts::borrowing(text.unwrap_or_default().as_bytes(), spans))
    }

    /// A row that has been resolved is not resolved again, since RFC 3986 would change some results of
    /// a browser, such as `mailto:a/../b`.
    fn resolved(&self) -> Result<Column<'a>, Error> {
        let (urls, resolvers) = (self.described(), self.plan.rewrites.resolvers);
        let is_resolved = |row| match resolvers.of(self.block, row) {
            Resolver::None => false,
            Resolver::Rfc3986 => true,
            // A request target may have stayed a path.
            Resolver::Browser => urls.columns.scheme_end()[row] > 0 || urls.is_null(row),
        };
        if !resolvers.any(self.block, |resolver| resolver != Resolver::None) {
            return self.of_urls(&Field::Resolved, urls);
        } else if self.rows().all(is_resolved) {
            return self.of_urls(&Field::Url, urls);
        }
        let others = self.of_urls(&Field::Resolved, urls)?.into_texts()?;
        let cell = |(row, other)| if is_resolved(row) { urls.get(row) } else { other };
        Ok(Column::Text(Texts::collect(self.rows().zip(others.iter()).map(cell))?))
    }

    /// A browser writes `/.` before a path that starts with `//` and has no host, so that it is not
    /// read as one. Those two bytes are no part of the path.
    fn paths(&self) -> Result<Column<'a>, Error> {
        let (mut column, resolvers) =
            (self.of_urls(&Field::Path, self.described())?, self.plan.rewrites.resolvers);
        if let Column::Text(Texts { buffer, spans }) = &mut column
            && resolvers.any(self.block, |resolver| resolver == Resolver::Browser)
        {
            for (span, row) in spans.iter_mut().zip(self.rows()) {
                if span.get(buffer.view()).is_some_and(|path| path.starts_with(b"/.//"))
                    && resolvers.of(self.block, row) == Resolver::Browser
                {
                    *span = Span::new(Some(span.range().start + "/.".len()..span.range().end));
                }
            }
        }
        Ok(column)
    }

    /// `valid`, `problem` or `problem_at`, by the rules that each row was read with.
    fn verdicts(&self, field: &Field) -> Result<Column<'a>, Error> {
        #[cfg_attr(not(feature = "browser"), expect(unused_mut))]
        let mut column = self.of_urls(field, self.described())?;
        #[cfg(feature = "browser")]
        if self.plan.rewrites.resolvers.any(self.block, |resolver| resolver == Resolver::Browser) {
            let resolvers = self.plan.rewrites.resolvers;
            let verdict = |row| {
                let is_read =
                    resolvers.of(self.block, row) == Resolver::Browser && !self.input.is_null(row);
                urlslice_parts::Browser::verdict(field, !self.described().is_null(row))
                    .filter(|_| is_read)
            };
            if let Column::Int32(own) = &column {
                let cell = |(index, row)| {
                    verdict(row).map_or((!own.is_null(index)).then(|| own.values[index]), number_of)
                };
                return Ok(Column::Int32(self.rows().enumerate().map(cell).collect()));
            }
            let without_reason = self.rows().enumerate().filter(|&(_, row)| verdict(row).is_some());
            without_reason.for_each(|(index, _)| column.set_null(index));
        }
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
                    cells.spans[index].append_to(cells.buffer.view(), out);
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
            None => self.derive_once_each(field, urls)?,
        };
        Ok(self.with_nulls(column, urls))
    }

    fn derive_once_each(&self, field: &Field, urls: &Urls<'a>) -> Result<Column<'a>, Error> {
        let may_repeat = self.selected.is_none() && urls.readings.is_empty();
        let Some(Repeats { distinct, places }) =
            may_repeat.then(|| Repeats::find(urls.text, urls.columns)).flatten()
        else {
            return self.derive(field, urls);
        };
        let entries = Urls::new(urls.text, &distinct, urls.usual_reading, &[]);
        let mut column = Rows::new(self.plan, self.block, &entries, None, None)
            .derive(field, &entries)?
            .into_owned();
        column.select(&places);
        Ok(column)
    }

    fn derive(&self, field: &Field, urls: &Urls<'a>) -> Result<Column<'a>, Error> {
        if field.info().value_type == ValueType::Text {
            let mut texts = SlicesBuilder::new(urls.text, self.len());
            self.for_each_value(
                field,
                urls,
                #[inline(always)]
                |value| texts.push(value.as_bytes()),
            );
            return Ok(Column::Text(texts.finish()?));
        }
        let mut numbers = Numbers::without_nulls(Vec::with_capacity(self.len()));
        self.for_each_value(field, urls, |value| numbers.push(number_of(value)));
        Ok(Column::Int32(numbers))
    }

    fn pairs(&self) -> Pairs<'a> {
        let urls = self.described();
        let (mut extractor, mut pairs) = (self.extractor(urls), Pairs::new(urls.text, self.len()));
        extractor.for_each_pair_of_rows(
            urls.text,
            &self.cuts_of(urls),
            #[inline(always)]
            |index, key, value| {
                pairs.push(index as u32, key, value);
            },
        );
        pairs
    }

    fn records(&self) -> Result<Column<'a>, Error> {
        if let Some(edited) = self.edited {
            return Ok(Column::Text(edited.slice(0..self.len())));
        }
        let mut records = TextsBuilder::with_rows(self.len());
        for row in self.rows() {
            let result = self.plan.goal.edits().then(|| self.described().get(row)).flatten();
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

    fn offsets(&self) -> Column<'a> {
        let Some(common) = self.block.common_offset().filter(|_| self.has_places()) else {
            return self.places(Block::offset);
        };
        let offsets =
            self.block.columns().offset().iter().map(|&start| common as i64 + i64::from(start));
        self.only_selected(Column::Int64(Numbers::without_nulls(offsets.collect())))
    }

    /// Counts the offsets by which no URL can be sliced out of the file.
    fn note_unusable(&self, offsets: &Column<'_>) {
        let BoundPlan { goal, notes, .. } = self.plan;
        if goal.rows != RowKind::Offsets || goal.plan.spec.with_url || !self.has_places() {
            return;
        }
        match offsets {
            _ if self.block.is_compressed() => notes.compressed_offsets.add(self.len()),
            Column::Int64(offsets) if offsets.has_nulls() => {
                let is_lost = |&(index, row): &(usize, usize)| {
                    offsets.is_null(index) && !self.input.is_null(row)
                };
                notes.null_offsets.add(self.rows().enumerate().filter(is_lost).count());
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn places(&self, place: impl Fn(&Block<'a>, usize) -> Option<u64>) -> Column<'a> {
        let number = |row| self.has_places().then(|| place(self.block, row)).flatten();
        Column::Int64(self.rows().map(|row| Some(number(row)? as i64)).collect())
    }

    fn has_places(&self) -> bool {
        self.block.has_places()
    }

    /// The cuts of the selected rows.
    fn cuts_of<'u>(&self, urls: &'u Urls<'_>) -> Cow<'u, Columns> {
        match &self.selected {
            Some(rows) => Cow::Owned(urls.columns.select(rows.iter().map(|&row| row as usize))),
            None => Cow::Borrowed(urls.columns),
        }
    }

    fn extractor(&self, urls: &Urls<'_>) -> Extractor {
        let extractor = self.plan.goal.plan.extractor.clone().reading(urls.usual_reading);
        extractor.kernel(self.plan.kernel)
    }

    #[inline(always)]
    fn for_each_value(&self, field: &Field, urls: &Urls<'a>, mut each: impl FnMut(Value<'_>)) {
        let mut extractor = self.extractor(urls);
        // No host depends on the reading, once it has been found.
        let has_one_reading = urls.readings.is_empty() || field.basis() == Basis::Hostname;
        if has_one_reading {
            return extractor.for_each_value(field, urls.text, &self.cuts_of(urls), each);
        }
        let mut reading = urls.usual_reading;
        self.for_each_url(urls, |row, url| {
            if urls.reading(row) != reading {
                reading = urls.reading(row);
                extractor = std::mem::take(&mut extractor).reading(reading);
            }
            each(extractor.get(field, url));
        });
    }

    /// `each` is called in one place only, so that it is inlined.
    #[inline(always)]
    fn for_each_url(&self, urls: &Urls<'a>, mut each: impl FnMut(usize, &Url<'a>)) {
        let (mut all, mut next_row) = (urls.columns.rows(urls.text), 0);
        for row in self.rows() {
            let Some(url) = all.nth(row - next_row) else { break };
            next_row = row + 1;
            each(row, &url);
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

fn number_of(value: Value<'_>) -> Option<i32> {
    match value {
        Value::Integer(number) => Some(number as i32),
        Value::Boolean(truth) => Some(truth.into()),
        Value::Null | Value::Text(_) => None,
    }
}
