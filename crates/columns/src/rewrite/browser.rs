//! Reads URLs as a browser does, against their base: all if that is asked for, and else the links in pages.

use urlslice_batch::{Block, Message};
use urlslice_core::Reading;
use urlslice_parts::Browser;

use super::base::Bases;
use super::step::{Changes, Needs, Rewrite, Rewriting, is_for_browser};
use crate::data::Urls;

pub(super) fn prepare(settings: &Rewriting, needs: &mut Needs<'_>) -> Option<Box<dyn Rewrite>> {
    let (reads_all, browser) = (settings.as_browser, Browser::default().kernel(needs.kernel));
    Some(Box::new(AsBrowser { reads_all, browser, bases: Some(Bases::new(settings, needs)) }))
}

/// What a redirector held is absolute, so it needs no base.
pub(super) fn prepare_after_unwrapping(
    settings: &Rewriting,
    needs: &mut Needs<'_>,
) -> Option<Box<dyn Rewrite>> {
    let (reads_all, browser) = (settings.as_browser, Browser::default().kernel(needs.kernel));
    settings.unwrap.then(|| Box::new(AsBrowser { reads_all, browser, bases: None }) as _)
}

struct AsBrowser {
    reads_all: bool,
    browser: Browser,
    bases: Option<Bases>,
}

impl Rewrite for AsBrowser {
    fn apply(&self, urls: &Urls<'_>, block: &Block<'_>) -> Changes {
        // A request target without a base stays a path, even if it starts with `//`.
        let keeps_reading = urls.reading == Reading::Target || !self.reads_all;
        let mut changes =
            Changes::new(if keeps_reading { urls.reading } else { Reading::Reference });
        let is_concerned = |row| self.reads_all || is_for_browser(block, row);
        if !(self.reads_all || block.has_links()) || !(0..block.len()).any(is_concerned) {
            return changes;
        }
        let mut browser = self.browser.clone().reading(urls.reading);
        let of_element = |href: &[u8], outer: Option<&[u8]>| {
            // Browsers heed no such base.
            let is_heeded =
                |base: &&[u8]| !base.starts_with(b"data:") && !base.starts_with(b"javascript:");
            browser.read(href, outer).filter(is_heeded).map(Vec::from)
        };
        let bases = self.bases.as_ref().map(|bases| bases.of(block, of_element));
        let change = |row, text: Option<&[u8]>| {
            if is_concerned(row) {
                changes.push(row, text.filter(|_| !urls.is_null(row)));
            }
        };
        browser.for_each_change(urls.text, urls.columns, |row| bases.as_ref()?.get(row), change);
        changes
    }

    fn hint(&self) -> Option<Message> {
        self.bases.as_ref()?.hint()
    }
}
