//! The split URLs of one block.

use urlslice_batch::Block;
use urlslice_core::{Columns, Reading};

/// Split URLs in one buffer. A null one is split as if it were empty.
pub(crate) struct Urls<'a> {
    pub text: &'a [u8],
    pub columns: &'a Columns,
    pub reading: Reading,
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

    pub fn of_block(block: &Block<'a>) -> Self {
        let rows = 0..if block.null_count() > 0 { block.len() } else { 0 };
        let nulls = rows.map(|row| !block.has_url(row)).collect();
        Self { text: block.text(), columns: block.columns(), reading: block.reading(), nulls }
    }

    pub fn has_nulls(&self) -> bool {
        !self.nulls.is_empty()
    }

    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.get(row) == Some(&true)
    }
}
