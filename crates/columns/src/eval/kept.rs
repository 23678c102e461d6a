//! The input's own columns, and hiding in them what is redacted in the URL.

use super::rows::Rows;
use crate::data::{Column, Texts, TextsBuilder};
use crate::error::Error;
use crate::rewrite::scrub;

impl<'a> Rows<'a> {
    pub(super) fn kept(&self, index: usize) -> Result<Column<'a>, Error> {
        let column = self.as_read(index)?;
        if !self.plan.rewrites.redacts() || self.plan.edits {
            return Ok(column);
        }
        Ok(match column {
            Column::Text(cells) => Column::Text(self.scrubbed(cells)?),
            Column::Json(cells) => Column::Json(self.scrubbed(cells)?),
            // It is made anew in any case: a dictionary or a view has the cells of other rows too.
            #[cfg(feature = "arrow")]
            Column::Arrow(array) if crate::input::is_text(&array) => {
                let (data_type, cells) =
                    (array.data_type().clone(), Column::Arrow(array).into_texts()?);
                Column::Arrow(crate::data::arrays::of_texts(&self.scrubbed(cells)?, &data_type)?)
            }
            other => other,
        })
    }

    pub(super) fn scrubbed(&self, cells: Texts<'a>) -> Result<Texts<'a>, Error> {
        let Some(redacted) = self.redacted else { return Ok(cells) };
        let mut scrubbed = TextsBuilder::with_rows(self.len());
        for (row, cell) in self.rows().zip(cells.iter()) {
            let [old, new] = [self.input, redacted].map(|urls| urls.columns.row(urls.text, row));
            match cell {
                Some(cell) if old.text() != new.text() => scrubbed.push_with(|out| {
                    scrub(cell, &old, &new, out);
                    true
                }),
                _ => scrubbed.push(cell),
            }
        }
        scrubbed.finish()
    }

    fn as_read(&self, index: usize) -> Result<Column<'a>, Error> {
        #[cfg(feature = "arrow")]
        if let Some(array) =
            self.block.cells::<crate::input::ArrowCells>().and_then(|cells| cells.typed(index))
        {
            return Ok(self.only_selected(Column::Arrow(array.clone())));
        }
        let cells =
            Texts::within(self.block.text(), self.rows().map(|row| self.block.kept(row, index)))?;
        Ok(if self.block.is_json(index) { Column::Json(cells) } else { Column::Text(cells) })
    }
}
