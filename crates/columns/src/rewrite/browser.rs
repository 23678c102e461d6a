//! Reads URLs as a browser does, against their base: all if that is asked for, and else the links in pages.

use urlslice_batch::{Block, Message};
use urlslice_core::Reading;
use urlslice_parts::Browser;

use super::base::Bases;
use super::step::{Changes, Resolver, Resolvers, Rewrite, Rewriting, Tools};
use crate::data::Urls;

pub(super) fn prepare(settings: &Rewriting, tools: &Tools<'_>) -> Option<Box<dyn Rewrite>> {
    let (resolvers, browser) = (settings.resolvers(), Browser::default().kernel(tools.kernel));
    Some(Box::new(AsBrowser {
        resolvers,
        browser,
        heads_only: tools.heads_only && settings.as_browser,
        bases: Some(Bases::new(settings, tools)),
    }))
}

/// What a redirector held is absolute, so it needs no base.
pub(super) fn prepare_after_unwrapping(
    settings: &Rewriting,
    tools: &Tools<'_>,
) -> Option<Box<dyn Rewrite>> {
    let (resolvers, browser) = (settings.resolvers(), Browser::default().kernel(tools.kernel));
    settings
        .unwrap
        .then(|| Box::new(AsBrowser { resolvers, browser, heads_only: false, bases: None }) as _)
}

struct AsBrowser {
    resolvers: Resolvers,
    browser: Browser,
    heads_only: bool,
    bases: Option<Bases>,
}

impl Rewrite for AsBrowser {
    fn apply(&self, urls: &Urls<'_>, block: &Block<'_>) -> Changes {
        let mut changes = Changes::default();
        if !self.resolvers.any(block, |resolver| resolver == Resolver::Browser) {
            return changes;
        }
        let mut browser = self.browser.clone().reading(urls.usual_reading);
        let of_element = |href: &[u8], outer: Option<&[u8]>| {
            // Browsers heed no such base.
            let is_heeded =
                |base: &&[u8]| !base.starts_with(b"data:") && !base.starts_with(b"javascript:");
            browser.read(href, outer).filter(is_heeded).map(Vec::from)
        };
        let bases = self.bases.as_ref().map(|bases| bases.of(block, of_element));
        let change = |row, text: Option<&[u8]>| {
            if self.resolvers.of(block, row) == Resolver::Browser {
                // A request target without a base stays a path, even if it starts with `//`.
                let is_path = text.is_some_and(|text| text.starts_with(b"/"));
                let reading = if is_path { Reading::Target } else { Reading::Reference };
                changes.push(row, text.filter(|_| !urls.is_null(row)), reading);
            }
        };
        browser.heads_only(self.heads_only).for_each_change(
            urls.text,
            urls.columns,
            |row| bases.as_ref()?.get(row),
            change,
        );
        changes
    }

    fn hint(&self) -> Option<Message> {
        self.bases.as_ref()?.hint()
    }
}
