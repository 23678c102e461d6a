//! Rows as byte strings, by which they are counted and compared.

use crate::data::{Column, Table, Texts, TextsBuilder};
use crate::error::Error;

/// A row as bytes. A row of one cell is that cell, null or not, which spares a copy.
pub(crate) type Key<'a> = Option<&'a [u8]>;

/// Each row's key. Several cells are each preceded by their length plus one, or 0 for null.
pub(crate) fn keys(table: Table<'_>) -> Result<Texts<'_>, Error> {
    let rows = table.len();
    let mut columns: Vec<_> = table.columns.into_iter().map(Column::into_texts).collect();
    if columns.len() == 1 {
        return Ok(columns.swap_remove(0));
    }
    let mut keys = TextsBuilder::with_rows(rows);
    for row in 0..rows {
        keys.push_with(|out| {
            for column in &columns {
                let span = column.spans[row];
                out.extend((span.len() as u32 + u32::from(!span.is_null())).to_le_bytes());
                span.append_to(&column.buffer, out);
            }
            true
        });
    }
    keys.finish()
}

/// The cells in the key of a row that has `width` of them.
pub(crate) fn cells(key: Key<'_>, width: usize) -> impl Iterator<Item = Option<&[u8]>> {
    let mut rest = key.unwrap_or_default();
    (0..width).map(move |_| {
        if width == 1 {
            return key;
        }
        let (length, after) = rest.split_first_chunk()?;
        rest = after;
        rest.split_off(..(u32::from_le_bytes(*length) as usize).checked_sub(1)?)
    })
}

/// Keeps the rows of `table` whose key passes.
pub(crate) fn retain(
    table: &mut Table<'_>,
    mut passes: impl FnMut(Key<'_>) -> bool,
) -> Result<(), Error> {
    let keys = keys(table.slice(0..table.len()))?;
    let rows: Vec<u32> =
        (0..).zip(keys.iter()).filter(|&(_, key)| passes(key)).map(|(row, _)| row).collect();
    table.select(&rows);
    Ok(())
}
