//! The columns of one block, ready to be encoded.

use std::ops::Range;

use super::column::Column;
use super::texts::Texts;

/// About the most text that is encoded in one piece, unless one row alone has more.
const PIECE_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Table<'a> {
    pub columns: Vec<Column<'a>>,
    /// The input's own header, if the one column holds its records.
    pub header: Option<Vec<u8>>,
}

impl<'a> Table<'a> {
    pub fn new(columns: Vec<Column<'a>>) -> Self {
        Self { columns, header: None }
    }

    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, Column::len)
    }

    pub fn select(&mut self, rows: &[u32]) {
        self.columns.iter_mut().for_each(|column| column.select(rows));
    }

    pub fn slice(&self, rows: Range<usize>) -> Table<'_> {
        let columns = self.columns.iter().map(|column| column.slice(rows.clone())).collect();
        Table { columns, header: self.header.clone() }
    }

    pub fn into_owned(self) -> Table<'static> {
        let columns = self.columns.into_iter().map(Column::into_owned).collect();
        Table { columns, header: self.header }
    }

    /// A long URL beside each of its many pairs is small as spans, but huge when written out.
    pub fn is_oversized(&self) -> bool {
        self.texts().map(Texts::bytes).sum::<usize>() > PIECE_BYTES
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
            Column::Text(texts) => Some(texts),
            _ => None,
        })
    }
}
