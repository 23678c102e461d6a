//! Resolves links by RFC 3986: all that have a base, but for those that a browser reads.

use urlslice_batch::{Block, Message};
use urlslice_core::{Reading, Tokenizer};
use urlslice_parts::resolve;

use super::base::Bases;
use super::step::{Changes, Resolver, Resolvers, Rewrite, Rewriting, Tools};
use crate::data::Urls;

pub(super) fn prepare(settings: &Rewriting, tools: &Tools<'_>) -> Option<Box<dyn Rewrite>> {
    let (resolvers, tokenizer) = (settings.resolvers(), Tokenizer::new().kernel(tools.kernel));
    (!settings.as_browser).then(|| {
        Box::new(Resolve { resolvers, tokenizer, bases: Bases::new(settings, tools) }) as _
    })
}

struct Resolve {
    resolvers: Resolvers,
    tokenizer: Tokenizer,
    bases: Bases,
}

impl Rewrite for Resolve {
    fn apply(&self, links: &Urls<'_>, block: &Block<'_>) -> Changes {
        let mut changes = Changes::default();
        if !self.resolvers.any(block, |resolver| resolver == Resolver::Rfc3986) {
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
            if self.resolvers.of(block, row) == Resolver::Rfc3986 {
                changes.push_with(row, Reading::Reference, |out| resolve(&base, link, out));
            }
        });
        changes
    }

    fn hint(&self) -> Option<Message> {
        self.bases.hint()
    }
}
