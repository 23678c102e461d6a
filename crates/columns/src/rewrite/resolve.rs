//! Resolves links by RFC 3986: all that have a base, but for those that a browser reads.

use urlslice_batch::{Block, Message};
use urlslice_core::{Reading, Tokenizer};
use urlslice_parts::resolve;

use super::base::Bases;
use super::step::{Changes, Needs, Rewrite, Rewriting, is_for_browser};
use crate::data::Urls;

pub(super) fn prepare(settings: &Rewriting, needs: &mut Needs<'_>) -> Option<Box<dyn Rewrite>> {
    let (has_base, tokenizer) = (settings.has_base(), Tokenizer::new().kernel(needs.kernel));
    (!settings.as_browser)
        .then(|| Box::new(Resolve { has_base, tokenizer, bases: Bases::new(settings, needs) }) as _)
}

struct Resolve {
    /// Otherwise only the links in pages have one.
    has_base: bool,
    tokenizer: Tokenizer,
    bases: Bases,
}

impl Rewrite for Resolve {
    fn apply(&self, links: &Urls<'_>, block: &Block<'_>) -> Changes {
        let mut changes =
            Changes::new(if block.has_links() { links.reading } else { Reading::Reference });
        let is_concerned = |row| {
            !is_for_browser(block, row)
                && (self.has_base || block.link(row).is_some_and(|link| link.is_in_page))
        };
        if !(self.has_base || block.has_links()) || !(0..block.len()).any(is_concerned) {
            return changes;
        }
        let bases = self.bases.of(block, |href, outer| {
            let (href, mut out) =
                (self.tokenizer.reading(Reading::Reference).split(href), Vec::new());
            resolve(&self.tokenizer.split(outer.unwrap_or_default()), &href, &mut out)
                .then_some(out)
        });
        let mut base = self.tokenizer.split(&[][..]);
        links.for_each(|row, link| {
            let text = bases.get(row).unwrap_or_default();
            if !std::ptr::eq(text, base.text()) {
                base = self.tokenizer.split(text);
            }
            if is_concerned(row) {
                changes.rows.push(row as u32);
                changes.texts.push_with(|out| resolve(&base, link, out));
            }
        });
        changes
    }

    fn hint(&self) -> Option<Message> {
        self.bases.hint()
    }
}
