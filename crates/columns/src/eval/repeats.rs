//! Finds the rows that point at the very same bytes, as those of one entry in a dictionary do.

use foldhash::HashMap;
use urlslice_core::Columns;

/// Looking each row up pays only if a URL has at least this many rows on average.
const MIN_ROWS_PER_URL: usize = 3;

pub(super) struct Repeats {
    /// The cuts of each URL, once.
    pub distinct: Columns,
    /// For each row, its place among those.
    pub places: Vec<u32>,
}

impl Repeats {
    /// `None` unless the rows together are much longer than the `text` that they lie in.
    pub fn find(text: &[u8], columns: &Columns) -> Option<Self> {
        let bytes: usize = columns.length().iter().map(|&length| length as usize).sum();
        if bytes <= MIN_ROWS_PER_URL * text.len() {
            return None;
        }
        let (mut known, mut first_rows) = (HashMap::default(), Vec::new());
        let ranges = columns.offset().iter().zip(columns.length()).enumerate();
        let places = ranges.map(|(row, (&offset, &length))| {
            *known.entry((offset, length)).or_insert_with(|| {
                first_rows.push(row);
                first_rows.len() as u32 - 1
            })
        });
        let places = places.collect();
        Some(Self { distinct: columns.select(first_rows.into_iter()), places })
    }
}
