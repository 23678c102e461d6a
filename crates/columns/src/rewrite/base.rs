//! Finds each link's base, and resolves the link against it by RFC 3986.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use urlslice_batch::{Block, Message};
use urlslice_core::{Reading, Tokenizer};

use super::step::{Changes, Needs, Rewrite, Rewriting};
use crate::data::{Texts, TextsBuilder, Urls};

/// The column of a log that has each request's host, which stands for an `http` base.
const VIRTUAL_HOST: &str = "vhost";

pub(super) struct Bases {
    /// For rows without a base of their own.
    common: Option<String>,
    /// Its index and name.
    column: Option<(usize, String)>,
    /// In the web reading, where the `example.com:80` of a base is no scheme.
    tokenizer: Tokenizer,
    rows: AtomicU64,
    /// How many of those had a usable value in the column.
    own_bases: AtomicU64,
}

impl Bases {
    pub fn new(settings: &Rewriting, needs: &mut Needs<'_>) -> Self {
        Self {
            common: settings.base.clone(),
            column: settings.base_column.clone().map(|name| (needs.column(&name), name)),
            tokenizer: Tokenizer::new().kernel(needs.kernel),
            rows: 0.into(),
            own_bases: 0.into(),
        }
    }

    /// The bases of a block's rows.
    pub fn of<'a>(&'a self, block: &Block<'a>) -> BlockBases<'a> {
        let mut own = Vec::new();
        let mut of_hosts = TextsBuilder::default();
        if let Some((index, name)) = &self.column {
            let has_hosts = name.eq_ignore_ascii_case(VIRTUAL_HOST);
            let mut last = (&[][..], false);
            for cell in (0..block.len()).map(|row| block.kept(row, *index)) {
                // The links of a page come together.
                if let Some(cell) = cell.filter(|cell| *cell != last.0) {
                    last = (cell, self.tokenizer.split(cell).scheme().is_some());
                }
                own.push(cell.filter(|_| last.1));
                let host = cell.filter(|_| has_hosts && !last.1);
                of_hosts.push_with(|out| {
                    host.map(|host| out.extend([b"http://", host].concat())).is_some()
                });
            }
        }
        let (common, of_hosts) =
            (self.common.as_deref().map(str::as_bytes), of_hosts.finish().unwrap_or_default());
        let count = own.iter().flatten().count() + of_hosts.iter().flatten().count();
        self.rows.fetch_add(block.len() as u64, Relaxed);
        self.own_bases.fetch_add(count as u64, Relaxed);
        BlockBases { own, of_hosts, common }
    }

    pub fn hint(&self) -> Option<Message> {
        let is_useless = self.rows.load(Relaxed) > 0 && self.own_bases.load(Relaxed) == 0;
        let (_, name) = self.column.as_ref().filter(|_| is_useless)?;
        let text = format!(
            "the column '{name}' gave no base, since no value has a scheme such as https://"
        );
        Some(Message::new(text).with_advice("; {base} gives one for all rows"))
    }
}

pub(super) struct BlockBases<'a> {
    /// Both are empty if there is no column.
    own: Vec<Option<&'a [u8]>>,
    of_hosts: Texts<'static>,
    common: Option<&'a [u8]>,
}

impl BlockBases<'_> {
    #[inline]
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        let of_host = || self.of_hosts.spans.get(row)?.get(&self.of_hosts.buffer);
        self.own.get(row).copied().flatten().or_else(of_host).or(self.common)
    }
}

pub(super) fn prepare(settings: &Rewriting, needs: &mut Needs<'_>) -> Option<Box<dyn Rewrite>> {
    (settings.has_base() && !settings.as_browser)
        .then(|| Box::new(Resolve(Bases::new(settings, needs))) as _)
}

struct Resolve(Bases);

impl Rewrite for Resolve {
    fn apply(&self, links: &Urls<'_>, block: &Block<'_>) -> Changes {
        let (bases, rows) = (self.0.of(block), links.columns.len());
        let mut base = self.0.tokenizer.split(&[][..]);
        let mut texts = TextsBuilder::with_rows(rows);
        for (row, link) in links.columns.rows(links.text).enumerate() {
            let text = bases.get(row).unwrap_or_default();
            if !std::ptr::eq(text, base.text()) {
                base = self.0.tokenizer.split(text);
            }
            texts
                .push_with(|out| !links.is_null(row) && urlslice_parts::resolve(&base, &link, out));
        }
        Changes { rows: (0..rows as u32).collect(), texts, reading: Reading::Reference }
    }

    fn hint(&self) -> Option<Message> {
        self.0.hint()
    }
}
