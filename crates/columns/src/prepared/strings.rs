//! Applies a prepared plan to the strings of an engine that has no Arrow arrays.

use std::ops::Range;

use urlslice_batch::decode::Cells;
use urlslice_parts::ValueType;

use super::plan::Prepared;
use crate::bind::RowKind;
use crate::data::{Column, MAX_COLUMN_BYTES, Span, Texts, Type};
use crate::error::Error;
use crate::eval::tabulate;

/// A batch of URLs that are copied side by side, with a base for each or for none.
#[derive(Debug, Default)]
pub struct Strings {
    text: Vec<u8>,
    urls: Vec<Option<Range<u32>>>,
    bases: Vec<Option<Range<u32>>>,
}

impl Strings {
    /// Makes it empty, and keeps its room.
    pub fn clear(&mut self) {
        self.text.clear();
        self.urls.clear();
        self.bases.clear();
    }

    /// The length of all strings together.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Adds a row.
    #[inline]
    pub fn push(&mut self, url: Option<&[u8]>) {
        let range = url.map(|url| self.append(url));
        self.urls.push(range);
    }

    /// Gives the last row its base.
    #[inline]
    pub fn push_base(&mut self, base: Option<&[u8]>) {
        let range = base.map(|base| self.append(base));
        self.bases.push(range);
    }

    /// A position can wrap only in a text that is refused as too large.
    #[inline]
    fn append(&mut self, string: &[u8]) -> Range<u32> {
        let start = self.text.len();
        self.text.extend_from_slice(string);
        start as u32..self.text.len() as u32
    }
}

impl Cells for Strings {
    fn text(&self) -> &[u8] {
        &self.text
    }

    fn urls(&self) -> &[Option<Range<u32>>] {
        &self.urls
    }

    fn kept(&self, row: usize, _index: usize) -> Option<&[u8]> {
        let base = self.bases.get(row)?.as_ref()?;
        Some(&self.text[base.start as usize..base.end as usize])
    }
}

/// One column of a result.
pub enum Values {
    /// Text.
    Texts(TextValues),
    /// Numbers, or booleans as 0 and 1.
    Numbers(Vec<Option<i64>>),
}

/// Cells that lie side by side. Each is UTF-8: other bytes have become `%XX`, as in Arrow.
pub struct TextValues {
    text: Vec<u8>,
    spans: Vec<Span>,
}

impl TextValues {
    /// All cells together.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Where each cell lies in the [`text`](Self::text).
    #[inline]
    pub fn ranges(&self) -> impl ExactSizeIterator<Item = Option<Range<usize>>> {
        self.spans.iter().map(|span| (!span.is_null()).then(|| span.range()))
    }

    fn new(texts: &Texts<'_>) -> Result<Self, Error> {
        let values = Self::as_they_are(texts)?;
        let is_utf8 = |cell: &[u8]| cell.is_ascii() || str::from_utf8(cell).is_ok();
        if values.text.is_ascii() || texts.iter().flatten().all(is_utf8) {
            return Ok(values);
        }
        Self::as_they_are(&texts.escaped_to_utf8()?)
    }

    fn as_they_are(texts: &Texts<'_>) -> Result<Self, Error> {
        if texts.bytes() > MAX_COLUMN_BYTES {
            return Err(Error::TooLarge);
        }
        let Texts { buffer, spans } = texts.gathered();
        Ok(Self { text: buffer.main.into_owned(), spans })
    }
}

impl Prepared {
    /// The name and type of each column that [`values`](Self::values) gives.
    #[doc(hidden)]
    pub fn headings(&self) -> impl ExactSizeIterator<Item = (&str, ValueType)> {
        self.0.plain.headings.iter().map(|heading| {
            let value_type = match heading.cell_type {
                Type::Int32 => ValueType::Int32,
                Type::Int64 => ValueType::Int64,
                Type::Boolean => ValueType::Boolean,
                _ => ValueType::Text,
            };
            (&*heading.name, value_type)
        })
    }

    /// The columns of the rows that pass.
    ///
    /// # Errors
    /// If the plan takes no base but the rows have one, or a column would hold more than 2 GiB.
    #[doc(hidden)]
    pub fn values(&self, strings: &Strings) -> Result<Vec<Values>, Error> {
        self.check_strings(strings)?;
        self.on_cells(strings, !strings.bases.is_empty(), |plan, block| {
            tabulate(plan, block, |rows| rows.table()?.columns.into_iter().map(values).collect())
        })
    }

    /// Whether any row passes the plan's conditions.
    pub(super) fn any_passes(&self, strings: &Strings) -> Result<bool, Error> {
        self.check_strings(strings)?;
        self.on_cells(strings, !strings.bases.is_empty(), |plan, block| {
            tabulate(plan, block, |passing| Ok(passing.rows().len() > 0))
        })
    }

    fn check_strings(&self, strings: &Strings) -> Result<(), Error> {
        match self.0.plain.goal.rows {
            RowKind::Pair => Err(Error::Usage("this call gives one row for each URL".into())),
            _ if strings.bytes() > MAX_COLUMN_BYTES => Err(Error::TooLarge),
            _ => Ok(()),
        }
    }
}

fn values(column: Column<'_>) -> Result<Values, Error> {
    Ok(match column {
        Column::Int32(numbers) => {
            Values::Numbers(numbers.iter().map(|it| it.map(i64::from)).collect())
        }
        Column::Int64(numbers) => Values::Numbers(numbers.iter().collect()),
        other => Values::Texts(TextValues::new(&other.into_texts()?)?),
    })
}
