//! Resolves links against their base.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use urlslice_batch::{Block, Message};
use urlslice_core::{Reading, Tokenizer};

use super::step::{Needs, Rewrite, Rewriting};
use crate::data::{Texts, TextsBuilder, Urls};
use crate::error::Error;

/// The column of a log that has each request's host, which stands for an `http` base.
const VIRTUAL_HOST: &str = "vhost";

pub(super) fn prepare(settings: &Rewriting, needs: &mut Needs<'_>) -> Option<Box<dyn Rewrite>> {
    let Rewriting { base, base_column, .. } = settings;
    base.as_ref().or(base_column.as_ref())?;
    Some(Box::new(Resolve {
        common: base.clone().unwrap_or_default(),
        column: base_column.as_ref().map(|name| needs.column(name)),
        tokenizer: Tokenizer::new().kernel(needs.kernel),
        column_name: base_column.clone(),
        rows: 0.into(),
        own_bases: 0.into(),
    }))
}

struct Resolve {
    /// For rows without a base of their own. It may be empty.
    common: String,
    column: Option<usize>,
    /// In the web reading, where the `example.com:80` of a base is no scheme.
    tokenizer: Tokenizer,
    column_name: Option<String>,
    rows: AtomicU64,
    /// How many of those had a usable value in the column.
    own_bases: AtomicU64,
}

impl Rewrite for Resolve {
    fn apply(&self, links: &Urls<'_>, block: &Block<'_>) -> Result<Texts<'static>, Error> {
        let common = self.tokenizer.split(self.common.as_bytes());
        let mut resolved = TextsBuilder::with_rows(links.columns.len());
        let (mut own_bases, mut of_host) = (0, Vec::new());
        let has_hosts =
            self.column_name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(VIRTUAL_HOST));
        for (row, link) in links.columns.rows(links.text).enumerate() {
            let own = self.column.and_then(|index| block.kept(row, index));
            let mut own = own.map(|base| self.tokenizer.split(base));
            if let Some(host) = own.take_if(|base| has_hosts && base.scheme().is_none()) {
                of_host.clear();
                of_host.extend([b"http://", host.text()].into_iter().flatten());
                own = Some(self.tokenizer.split(&of_host[..]));
            }
            let own = own.as_ref().filter(|base| base.scheme().is_some());
            own_bases += own.iter().len() as u64;
            let base = own.unwrap_or(&common);
            resolved
                .push_with(|out| !links.is_null(row) && urlslice_parts::resolve(base, &link, out));
        }
        self.rows.fetch_add(links.columns.len() as u64, Relaxed);
        self.own_bases.fetch_add(own_bases, Relaxed);
        resolved.finish()
    }

    fn reading_after(&self, _: Reading) -> Reading {
        Reading::Reference
    }

    fn hint(&self) -> Option<Message> {
        let is_useless = self.rows.load(Relaxed) > 0 && self.own_bases.load(Relaxed) == 0;
        let name = self.column_name.as_ref().filter(|_| is_useless)?;
        let text = format!(
            "the column '{name}' gave no base, since no value has a scheme such as https://"
        );
        Some(Message::new(text).with_advice("; {base} gives one for all rows"))
    }
}
