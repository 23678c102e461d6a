//! Resolves a block's links, and splits the results.

use urlslice_core::{Columns, Reading, Tokenizer};

use crate::column::{Texts, TextsBuilder};
use crate::rows::Urls;
use crate::{Error, Plan};

pub(crate) struct Resolved {
    texts: Texts<'static>,
    columns: Columns,
}

impl Resolved {
    /// `base_of` gives a row's own base, if it has one.
    pub fn new<'b>(
        plan: &Plan,
        links: &Urls<'_>,
        base_of: impl Fn(usize) -> Option<&'b [u8]>,
    ) -> Result<Self, Error> {
        // In this reading, the `example.com:80` of a base is no scheme.
        let tokenizer = Tokenizer::new().kernel(plan.kernel.unwrap_or_default());
        let common = tokenizer.split(plan.base.as_deref().unwrap_or_default().as_bytes());
        let mut resolved = TextsBuilder::with_rows(links.columns.len());
        for (row, link) in links.columns.rows(links.text).enumerate() {
            let own = base_of(row).map(|base| tokenizer.split(base));
            let base = own.as_ref().filter(|base| base.scheme().is_some()).unwrap_or(&common);
            resolved
                .push_with(|out| !links.is_null(row) && urlslice_parts::resolve(base, &link, out));
        }

        let texts = resolved.finish()?;
        let columns = texts.split(tokenizer.reading(Reading::Reference))?;
        Ok(Self { texts, columns })
    }

    pub fn urls(&self) -> Urls<'_> {
        let is_null = |row: usize| self.texts.spans[row].is_null();
        Urls::new(&self.texts.buffer, &self.columns, Reading::Reference, is_null)
    }
}
