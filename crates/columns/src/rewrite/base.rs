//! Resolves links against their base.

use urlslice_batch::Block;
use urlslice_core::{Reading, Tokenizer};

use super::step::{Needs, Rewrite, Rewriting};
use crate::data::{Texts, TextsBuilder, Urls};
use crate::error::Error;

pub(super) fn prepare(settings: &Rewriting, needs: &mut Needs<'_>) -> Option<Box<dyn Rewrite>> {
    let Rewriting { base, base_column, .. } = settings;
    base.as_ref().or(base_column.as_ref())?;
    Some(Box::new(Resolve {
        common: base.clone().unwrap_or_default(),
        column: base_column.as_ref().map(|name| needs.column(name)),
        tokenizer: Tokenizer::new().kernel(needs.kernel),
    }))
}

struct Resolve {
    /// For rows without a base of their own. It may be empty.
    common: String,
    column: Option<usize>,
    /// In the web reading, where the `example.com:80` of a base is no scheme.
    tokenizer: Tokenizer,
}

impl Rewrite for Resolve {
    fn apply(&self, links: &Urls<'_>, block: &Block<'_>) -> Result<Texts<'static>, Error> {
        let common = self.tokenizer.split(self.common.as_bytes());
        let mut resolved = TextsBuilder::with_rows(links.columns.len());
        for (row, link) in links.columns.rows(links.text).enumerate() {
            let own = self.column.and_then(|index| block.kept(row, index));
            let own = own.map(|base| self.tokenizer.split(base));
            let base = own.as_ref().filter(|base| base.scheme().is_some()).unwrap_or(&common);
            resolved
                .push_with(|out| !links.is_null(row) && urlslice_parts::resolve(base, &link, out));
        }
        resolved.finish()
    }

    fn reading_after(&self, _: Reading) -> Reading {
        Reading::Reference
    }
}
