//! Several cells as one byte string, by which rows are counted and compared.

use super::texts::{Texts, TextsBuilder};
use crate::error::Error;

/// Joins each row's cells into a key. A single cell is its own key, null or not, which saves a
/// copy. Otherwise each cell is prefixed with its length plus one, or with 0 for null.
pub(crate) fn join(mut columns: Vec<Texts<'_>>) -> Result<Texts<'_>, Error> {
    let rows = columns.first().map_or(0, |column| column.spans.len());
    if columns.len() == 1 {
        return Ok(columns.swap_remove(0));
    }
    let mut keys = TextsBuilder::with_rows(rows);
    for row in 0..rows {
        keys.push_with(|out| {
            for column in &columns {
                let span = column.spans[row];
                out.extend((span.len() as u32 + u32::from(!span.is_null())).to_le_bytes());
                span.append_to(column.buffer.view(), out);
            }
            true
        });
    }
    keys.finish()
}

/// Splits a key back into its `width` cells.
pub(crate) fn cells(key: Option<&[u8]>, width: usize) -> impl Iterator<Item = Option<&[u8]>> {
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
