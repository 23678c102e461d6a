//! Takes the secrets of a record's URLs out of its other cells.

use urlslice_batch::editing::Escapes;
use urlslice_core::Tokenizer;

use super::rows::Rows;
use crate::data::{Texts, TextsBuilder, json};
use crate::error::Error;
use crate::rewrite::SecretScrubber;

impl<'a> Rows<'a> {
    /// `escapes` is [`Escapes::Json`] for cells that are JSON as it is written, and else none.
    pub(super) fn scrubbed(&self, cells: Texts<'a>, escapes: Escapes) -> Result<Texts<'a>, Error> {
        let Some(mut scrubber) = self.plan.rewrites.scrubber() else { return Ok(cells) };
        let (mut scrubbed, mut last_record) = (TextsBuilder::with_rows(self.len()), None);
        for (row, cell) in self.rows().zip(cells.iter()) {
            let record = self.block.link(row).map(|link| link.record);
            if record.is_none() || std::mem::replace(&mut last_record, record) != record {
                self.learn_secrets(row, &mut scrubber);
            }
            scrubbed.push_with(|out| {
                cell.map(|cell| self.scrub_cell(row, cell, escapes, &mut scrubber, out)).is_some()
            });
        }
        scrubbed.finish()
    }

    /// A cell that is one of the row's URLs is redacted as that URL is.
    fn scrub_cell(
        &self,
        row: usize,
        cell: &[u8],
        escapes: Escapes,
        scrubber: &mut SecretScrubber,
        out: &mut Vec<u8>,
    ) {
        let text = match (escapes, cell) {
            (Escapes::Json, [b'"', content @ .., b'"']) => Some(escapes.decode(content).0),
            (Escapes::Json, _) => None,
            _ => Some(cell.into()),
        };
        let text = text.as_deref();
        let as_url = if text.is_some() && text == self.input.get(row) {
            self.redacted.and_then(|urls| urls.get(row))
        } else {
            let url = self.other_urls(row).find(|&url| Some(url) == text);
            url.and_then(|url| scrubber.redact(&self.tokenizer().split(url.trim_ascii())))
        };
        match as_url.filter(|&new| Some(new) != text) {
            Some(new) if escapes == Escapes::Json => json::append_string(new, out),
            Some(new) => out.extend_from_slice(new),
            None => self.plan.notes.other_secrets.add(scrubber.scrub(cell, escapes, out).into()),
        }
    }

    /// Learns those of every URL in the row's record. A page's text has the secrets of all its links.
    pub(super) fn learn_secrets(&self, row: usize, scrubber: &mut SecretScrubber) {
        scrubber.start_record();
        let base = self.plan.goal.rewriting.base.as_deref().map(str::as_bytes);
        for url in self.other_urls(row).chain(base).chain(self.block.links_of_record(row)) {
            scrubber.learn(&self.tokenizer().split(url.trim_ascii()));
        }
        scrubber.learn(&self.input.columns.row(self.input.text, row));

        let record = |row| self.block.link(row).map_or(row as u32, |link| link.record);
        let first = self.uncovered.partition_point(|uncovered| record(uncovered.row) < record(row));
        for uncovered in
            self.uncovered[first..].iter().take_while(|it| record(it.row) == record(row))
        {
            uncovered.teach(self.input, scrubber);
        }
    }

    /// A link's page and its `<base>`, and the cells that a base or a field is taken from.
    fn other_urls(&self, row: usize) -> impl Iterator<Item = &'a [u8]> {
        let columns =
            self.plan.url_columns.iter().filter_map(move |&index| self.block.kept(row, index));
        self.block
            .link(row)
            .into_iter()
            .flat_map(|link| [link.page, link.base])
            .flatten()
            .chain(columns)
    }

    fn tokenizer(&self) -> Tokenizer {
        Tokenizer::new().kernel(self.plan.kernel)
    }
}
