//! Converts rows to keys, and the cells of keys back to columns.

use crate::data::{Column, Table, Texts, Type, joined};
use crate::error::Error;

pub(super) fn keys(table: Table<'_>) -> Result<Texts<'_>, Error> {
    joined::join(table.columns.into_iter().map(Column::into_keys).collect::<Result<_, _>>()?)
}

/// Builds a column of the given type from the cells of keys, which hold numbers as text.
pub(super) fn typed<'a>(
    cells: impl Iterator<Item = Option<&'a [u8]>>,
    cell_type: &Type,
) -> Result<Column<'static>, Error> {
    fn number<N: std::str::FromStr>(cell: Option<&[u8]>) -> Option<N> {
        str::from_utf8(cell?).ok()?.parse().ok()
    }
    Ok(match cell_type {
        Type::Text | Type::Binary | Type::Number => Column::Text(Texts::collect(cells)?),
        Type::Json => Column::Json(Texts::collect(cells)?),
        #[cfg(feature = "arrays")]
        Type::Arrow(field) => Column::Arrow(crate::data::arrays::of_texts(
            &Texts::collect(cells)?,
            field.data_type(),
        )?),
        Type::Int32 | Type::Boolean => Column::Int32(cells.map(number).collect()),
        Type::Int64 => Column::Int64(cells.map(number).collect()),
    })
}
