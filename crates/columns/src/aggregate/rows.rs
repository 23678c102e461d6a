//! Rows as byte strings, by which they are counted and compared.

use crate::data::{Column, Table, Texts, TextsBuilder, Type};
use crate::error::Error;
use crate::keys::Key;

/// Each row's key. A row of one cell is that cell, null or not, which spares a copy.
/// Several cells are each preceded by their length plus one, or 0 for null.
pub(super) fn keys(table: Table<'_>) -> Result<Texts<'_>, Error> {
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
pub(super) fn cells(key: Key<'_>, width: usize) -> impl Iterator<Item = Option<&[u8]>> {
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

/// Keys hold numbers as text.
pub(super) fn typed<'a>(
    cells: impl Iterator<Item = Option<&'a [u8]>>,
    cell_type: Type,
) -> Result<Column<'static>, Error> {
    fn number<N: std::str::FromStr>(cell: Option<&[u8]>) -> Option<N> {
        str::from_utf8(cell?).ok()?.parse().ok()
    }
    Ok(match cell_type {
        Type::Text | Type::Binary => Column::Text(Texts::collect(cells)?),
        Type::Int32 | Type::Boolean => Column::Int32(cells.map(number).collect()),
        Type::Int64 => Column::Int64(cells.map(number).collect()),
    })
}
