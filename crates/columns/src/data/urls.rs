//! The split URLs of one block.

use std::borrow::Cow;

use urlslice_batch::Block;
use urlslice_core::{Columns, Reading, Url};

/// Split URLs in one buffer. A null one is split as if it were empty.
pub(crate) struct Urls<'a> {
    pub text: &'a [u8],
    pub columns: &'a Columns,
    /// The reading of every row, unless `readings` has one for each.
    pub usual_reading: Reading,
    pub readings: Cow<'a, [Reading]>,
    /// How much of `text` is a copy of the input's.
    pub untouched_bytes: usize,
    /// Empty if no row is null.
    nulls: Cow<'a, [bool]>,
}

impl<'a> Urls<'a> {
    pub fn new(text: &'a [u8], columns: &'a Columns, reading: Reading, nulls: &'a [bool]) -> Self {
        let (readings, nulls) = (Cow::default(), nulls.into());
        Self { text, columns, usual_reading: reading, readings, untouched_bytes: 0, nulls }
    }

    pub fn of_block(block: &Block<'a>) -> Self {
        let rows = 0..if block.null_count() > 0 { block.len() } else { 0 };
        let nulls = rows.map(|row| !block.has_url(row)).collect();
        // A link in a page is a reference, whereas one in a text may be a bare host.
        let reading = |row| match block.link(row).is_some_and(|link| link.is_for_browser) {
            true => Reading::Reference,
            false => block.reading(),
        };
        Self {
            text: block.text(),
            columns: block.columns(),
            usual_reading: block.reading(),
            readings: (0..if block.has_links() { block.len() } else { 0 }).map(reading).collect(),
            untouched_bytes: 0,
            nulls,
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<&'a [u8]> {
        let (start, length) =
            (self.columns.offset()[row] as usize, self.columns.length()[row] as usize);
        (!self.is_null(row)).then(|| &self.text[start..start + length])
    }

    /// The reading in which a row was split.
    #[inline]
    pub fn reading(&self, row: usize) -> Reading {
        self.readings.get(row).copied().unwrap_or(self.usual_reading)
    }

    /// Calls `each` with every URL that is not null, after its row.
    #[inline(always)]
    pub fn for_each(&self, mut each: impl FnMut(usize, &Url<'a>)) {
        let mut urls = self.columns.rows(self.text);
        for row in 0..self.columns.len() {
            if let Some(url) = urls.next()
                && !self.is_null(row)
            {
                each(row, &url);
            }
        }
    }

    /// Whether a row is known to have the text that it had in the input.
    #[inline]
    pub fn is_untouched(&self, row: usize) -> bool {
        (self.columns.offset()[row] as usize) < self.untouched_bytes
    }

    pub fn nulls(&self) -> &[bool] {
        &self.nulls
    }

    pub fn has_nulls(&self) -> bool {
        !self.nulls.is_empty()
    }

    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.get(row) == Some(&true)
    }
}
