//! The input's own columns.

use urlslice_batch::editing::Escapes;

use super::rows::Rows;
#[cfg(feature = "arrays")]
use crate::bind::{CellSource, Heading};
use crate::data::{Column, Texts};
use crate::error::Error;

impl<'a> Rows<'a> {
    pub(super) fn kept(&self, index: usize) -> Result<Column<'a>, Error> {
        let column = self.as_read(index)?;
        if !self.plan.rewrites.redacts() {
            return Ok(column);
        }
        Ok(match column {
            Column::Text(cells) => Column::Text(self.scrubbed(cells, Escapes::None)?),
            Column::Json(cells) => Column::Json(self.scrubbed(cells, Escapes::Json)?),
            // It is made anew in any case: a dictionary or a view has the cells of other rows too.
            #[cfg(feature = "arrays")]
            Column::Arrow(array) if crate::input::is_text(&array) => {
                let (data_type, cells) =
                    (array.data_type().clone(), Column::Arrow(array).into_texts()?);
                Column::Arrow(crate::data::arrays::of_texts(
                    &self.scrubbed(cells, Escapes::None)?,
                    &data_type,
                )?)
            }
            #[cfg(feature = "arrays")]
            Column::Arrow(array) => {
                self.check_for_secrets(&array, index)?;
                Column::Arrow(array)
            }
            other => other,
        })
    }

    /// A list, a struct or bytes of a fixed size cannot be made again from redacted text.
    #[cfg(feature = "arrays")]
    fn check_for_secrets(&self, array: &arrow_array::ArrayRef, index: usize) -> Result<(), Error> {
        use arrow_array::cast::AsArray;
        let cells = match array.as_fixed_size_binary_opt() {
            Some(bytes) => Texts::collect(bytes.iter())?,
            None if array.data_type().is_nested() => Column::Arrow(array.clone()).into_texts()?,
            None => return Ok(()),
        };
        let scrubbed = self.scrubbed(cells.slice(0..self.len()), Escapes::None)?;
        let mut rows = self.rows().zip(cells.iter().zip(scrubbed.iter()));
        let Some(row) = rows.find_map(|(row, (cell, clean))| (cell != clean).then_some(row)) else {
            return Ok(());
        };
        let holds_it =
            |heading: &&Heading| matches!(heading.content, CellSource::Typed(own) if own == index);
        let name = self.plan.headings.iter().find(holds_it).map_or("", |heading| &heading.name);
        Err(Error::BadColumn(format!(
            "{}: row {}: the column '{name}' repeats a secret, and its type cannot be redacted; leave it out, or keep it as text",
            self.block.source(),
            self.block.line(row)
        )))
    }

    fn as_read(&self, index: usize) -> Result<Column<'a>, Error> {
        #[cfg(feature = "arrays")]
        if let Some(array) =
            self.block.cells::<crate::input::ArrowCells>().and_then(|cells| cells.typed(index))
        {
            let mut column = Column::Arrow(array.clone());
            if !self.block.has_links() {
                return Ok(self.only_selected(column));
            }
            column.select(&Vec::from_iter(
                self.rows().filter_map(|row| Some(self.block.link(row)?.record)),
            ));
            return Ok(column);
        }
        let cells =
            Texts::within(self.block.text(), self.rows().map(|row| self.block.kept(row, index)))?;
        Ok(if self.block.is_json(index) { Column::Json(cells) } else { Column::Text(cells) })
    }
}
