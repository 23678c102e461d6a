//! Cells that hold other URLs than the row's own, such as a referrer or a link's page.

use urlslice_core::{Reading, Tokenizer};
use urlslice_parts::Field;

use super::rows::Rows;
use crate::data::{Column, Span, Texts, Urls};
use crate::error::Error;

impl<'a> Rows<'a> {
    /// The URL that stands for a row's record: that of a link's page, if it has one.
    pub(super) fn own_url(&self, row: usize) -> Option<&'a [u8]> {
        self.block.link(row).and_then(|link| link.page).or(self.input.get(row))
    }

    /// A field of the URLs in a kept column. It is derived once for all links of a page.
    pub(super) fn of_column(
        &self,
        field: &Field,
        index: usize,
        in_lowercase: bool,
    ) -> Result<Column<'a>, Error> {
        let Texts { buffer, mut spans } = self.kept(index)?.into_texts()?;
        let mut distinct = 0;
        let place_of = |row: usize| {
            distinct += u32::from(row > 0 && spans[row] != spans[row - 1]);
            distinct
        };
        let places: Vec<u32> = (0..spans.len()).map(place_of).collect();
        spans.dedup();
        let mut column = self.split_cells(Texts { buffer, spans }, |rows, urls| {
            Ok(match rows.of_urls(field, urls)? {
                Column::Text(texts) if in_lowercase => Column::Text(texts.to_lowercase()),
                column => column.into_owned(),
            })
        })?;
        column.select(&places);
        Ok(column)
    }

    /// Splits each cell in the web reading, without the blanks around it. `with` gets a row for each.
    pub(super) fn split_cells<T>(
        &self,
        mut cells: Texts<'_>,
        with: impl FnOnce(&Rows<'_>, &Urls<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        for span in &mut cells.spans {
            if let Some(cell) = span.get(cells.buffer.view()) {
                let start = span.range().end - cell.trim_ascii_start().len();
                *span = Span::new(Some(start..start + cell.trim_ascii().len()));
            }
        }
        let nulls = cells.nulls();
        let (text, columns) = cells.split(Tokenizer::new().kernel(self.plan.kernel))?;
        let urls = Urls::new(&text, &columns, Reading::Web, &nulls);
        with(&Rows::new(self.plan, self.block, &urls, None, None), &urls)
    }
}
