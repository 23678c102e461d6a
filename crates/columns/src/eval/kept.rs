//! The input's own columns.

use urlslice_batch::editing::Escapes;

use super::rows::Rows;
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
            #[cfg(feature = "arrow")]
            Column::Arrow(array) if crate::input::is_text(&array) => {
                let (data_type, cells) =
                    (array.data_type().clone(), Column::Arrow(array).into_texts()?);
                Column::Arrow(crate::data::arrays::of_texts(
                    &self.scrubbed(cells, Escapes::None)?,
                    &data_type,
                )?)
            }
            other => other,
        })
    }

    fn as_read(&self, index: usize) -> Result<Column<'a>, Error> {
        #[cfg(feature = "arrow")]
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
