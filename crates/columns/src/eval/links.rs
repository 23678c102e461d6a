//! What only rows that are links have: their record, and the fields of their page.

use urlslice_core::{Reading, Tokenizer};
use urlslice_parts::Field;

use super::rows::Rows;
use crate::data::{Column, Texts, Urls};
use crate::error::Error;

impl<'a> Rows<'a> {
    /// Keeps one row of each record that still has any.
    pub(super) fn keep_first_of_each_record(&mut self) {
        let mut last = None;
        let is_first = |&row: &usize| {
            let record = self.block.link(row).map(|link| link.record);
            record.is_none() || std::mem::replace(&mut last, record) != record
        };
        self.selected = Some(self.rows().filter(is_first).map(|row| row as u32).collect());
    }

    /// The URL that stands for a row's record: that of a link's page, if it has one.
    pub(super) fn own_url(&self, row: usize) -> Option<&'a [u8]> {
        self.block.link(row).and_then(|link| link.page).or(self.input.get(row))
    }

    /// A field of the URLs in a kept column. It is derived once for all links of a page.
    pub(super) fn of_page(
        &self,
        field: &Field,
        index: usize,
        in_lowercase: bool,
    ) -> Result<Column<'a>, Error> {
        let Texts { buffer, mut spans } = self.kept(index)?.into_texts()?;
        let mut page = 0;
        let page_of = |row: usize| {
            page += u32::from(row > 0 && spans[row] != spans[row - 1]);
            page
        };
        let page_of_each_row: Vec<u32> = (0..spans.len()).map(page_of).collect();
        spans.dedup();
        let pages = Texts { buffer, spans };
        let nulls = pages.nulls();
        let (text, columns) = pages.split(Tokenizer::new().kernel(self.plan.kernel))?;
        let urls = Urls::new(&text, &columns, Reading::Web, &nulls);
        let mut column =
            match Rows::new(self.plan, self.block, &urls, None, None).of_urls(field, &urls)? {
                Column::Text(texts) if in_lowercase => Column::Text(texts.to_lowercase()),
                column => column.into_owned(),
            };
        column.select(&page_of_each_row);
        Ok(column)
    }
}
