//! The columns of one block, ready to be encoded.

use std::ops::Range;

use urlslice_batch::{Block, Format};

use super::column::Column;
use super::texts::Texts;

/// About the most text that is encoded in one piece, unless one row alone has more.
const PIECE_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Table<'a> {
    pub columns: Vec<Column<'a>>,
    /// Cells that are not written: the key of each limit, or the values of each measure.
    pub aside: Vec<Texts<'a>>,
    /// The members of JSON records that no column has, each after a comma.
    pub rest: Option<Texts<'a>>,
    /// In a partition, the number of each row's part.
    pub parts: Vec<u16>,
    /// There if the one column holds an input's own records.
    pub origin: Option<RecordSource>,
}

/// The input that some records are from.
#[derive(Clone)]
pub(crate) struct RecordSource {
    pub name: String,
    /// [`Format::Lines`] if its records are no lines, so that their URLs stand for them.
    pub format: Format,
    pub header: Option<Vec<u8>>,
}

impl RecordSource {
    pub fn of(block: &Block<'_>) -> Self {
        let has_records = block.is_empty() || block.record(0).is_some();
        Self {
            name: block.source().to_owned(),
            format: if has_records { block.format() } else { Format::Lines },
            header: block.header().map(<[u8]>::to_vec),
        }
    }
}

impl<'a> Table<'a> {
    pub fn new(columns: Vec<Column<'a>>) -> Self {
        Self { columns, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, Column::len)
    }

    pub fn select(&mut self, rows: &[u32]) {
        self.columns.iter_mut().for_each(|column| column.select(rows));
        self.aside.iter_mut().chain(&mut self.rest).for_each(|texts| texts.select(rows));
        if !self.parts.is_empty() {
            self.parts = rows.iter().map(|&row| self.parts[row as usize]).collect();
        }
    }

    /// Leaves out what is aside.
    pub fn slice(&self, rows: Range<usize>) -> Table<'_> {
        let columns = self.columns.iter().map(|column| column.slice(rows.clone())).collect();
        let parts = self.parts.get(rows.clone()).unwrap_or_default().into();
        let rest = self.rest.as_ref().map(|rest| rest.slice(rows));
        Table { columns, aside: Vec::new(), rest, parts, origin: self.origin.clone() }
    }

    pub fn into_owned(self) -> Table<'static> {
        let columns = self.columns.into_iter().map(Column::into_owned).collect();
        let aside = self.aside.into_iter().map(Texts::into_owned).collect();
        Table {
            columns,
            aside,
            rest: self.rest.map(Texts::into_owned),
            parts: self.parts,
            origin: self.origin,
        }
    }

    /// Whether the rows are too large to encode at once, and far larger than the text that they
    /// are from. A long URL beside each of its many pairs, or a long file name beside each short
    /// URL, is small as spans but huge when written out.
    pub fn outgrows(&self, text: &[u8]) -> bool {
        self.texts().map(Texts::bytes).sum::<usize>() > PIECE_BYTES + 2 * text.len()
    }

    /// Cuts the table into pieces that can be encoded in little memory. There is at least one,
    /// since even a table without rows may have a header.
    pub fn pieces(&self) -> impl Iterator<Item = Table<'_>> {
        let mut next_start = Some(0);
        std::iter::from_fn(move || {
            let (start, mut end, mut bytes) = (next_start?, next_start?, 0);
            while end < self.len() && bytes < PIECE_BYTES {
                bytes += self.texts().map(|texts| texts.spans[end].len()).sum::<usize>();
                end += 1;
            }
            next_start = (end < self.len()).then_some(end);
            Some(self.slice(start..end))
        })
    }

    fn texts(&self) -> impl Iterator<Item = &Texts<'a>> {
        self.columns.iter().filter_map(|column| match column {
            Column::Text(texts) | Column::Json(texts) => Some(texts),
            _ => None,
        })
    }
}
