//! Reads each URL as a browser does, against its base.

use urlslice_batch::{Block, Message};
use urlslice_core::Reading;
use urlslice_parts::Browser;

use super::base::Bases;
use super::step::{Changes, Needs, Rewrite, Rewriting};
use crate::data::Urls;

pub(super) fn prepare(settings: &Rewriting, needs: &mut Needs<'_>) -> Option<Box<dyn Rewrite>> {
    settings.as_browser.then(|| AsBrowser::boxed(settings, needs))
}

/// What a redirector held is absolute, so it needs no base.
pub(super) fn prepare_after_unwrapping(
    settings: &Rewriting,
    needs: &mut Needs<'_>,
) -> Option<Box<dyn Rewrite>> {
    (settings.as_browser && settings.unwrap).then(|| AsBrowser::boxed(&Rewriting::default(), needs))
}

struct AsBrowser {
    browser: Browser,
    bases: Bases,
}

impl AsBrowser {
    fn boxed(settings: &Rewriting, needs: &mut Needs<'_>) -> Box<dyn Rewrite> {
        Box::new(Self {
            browser: Browser::default().kernel(needs.kernel),
            bases: Bases::new(settings, needs),
        })
    }
}

impl Rewrite for AsBrowser {
    fn apply(&self, urls: &Urls<'_>, block: &Block<'_>) -> Changes {
        // A request target without a base stays a path, even if it starts with `//`.
        let is_target = urls.reading == Reading::Target;
        let mut changes =
            Changes::new(if is_target { Reading::Target } else { Reading::Reference });
        let (mut browser, bases) =
            (self.browser.clone().reading(urls.reading), self.bases.of(block));
        let change =
            |row, text: Option<&[u8]>| changes.push(row, text.filter(|_| !urls.is_null(row)));
        browser.for_each_change(urls.text, urls.columns, |row| bases.get(row), change);
        changes
    }

    fn hint(&self) -> Option<Message> {
        self.bases.hint()
    }
}
