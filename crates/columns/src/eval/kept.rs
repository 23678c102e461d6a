//! The input's own columns, and hiding in them what is redacted in the URL.

use super::rows::Rows;
use crate::data::{Column, Texts, TextsBuilder};
use crate::error::Error;
use crate::rewrite::SecretScrubber;

impl<'a> Rows<'a> {
    pub(super) fn kept(&self, index: usize) -> Result<Column<'a>, Error> {
        let column = self.as_read(index)?;
        if !self.plan.rewrites.redacts() {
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
        let Some(mut scrubber) = self.plan.rewrites.scrubber() else { return Ok(cells) };
        let mut swept = TextsBuilder::with_rows(self.len());
        for (row, cell) in self.rows().zip(cells.iter()) {
            self.learn_secrets(row, &mut scrubber);
            let shown = self.redacted.unwrap_or(self.input).get(row);
            match cell {
                _ if cell == self.input.get(row) => swept.push(shown),
                Some(cell) => swept.push_with(|out| {
                    self.plan.notes.other_secrets.add(scrubber.apply(cell, out).into());
                    true
                }),
                None => swept.push(None),
            }
        }
        swept.finish()
    }

    pub(super) fn learn_secrets(&self, row: usize, scrubber: &mut SecretScrubber) {
        scrubber.start_row();
        let url = self.input.columns.row(self.input.text, row);
        if let Some(redacted) =
            self.redacted.and_then(|urls| urls.get(row)).filter(|new| *new != url.text())
        {
            scrubber.learn(&url, redacted);
            scrubber.learn_whole(url.text(), redacted);
        }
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
