//! Hides what is redacted also in the URL as it was read.

use urlslice_core::Url;

use super::edit::Edit;
use super::step::Changes;
use crate::data::Urls;

pub(super) struct Redaction(pub Edit);

impl Redaction {
    /// `meant` has the URLs after the rewrites that precede the edits, if those changed any.
    ///
    /// Such a rewrite may bring a secret to light, as `--unwrap` does. It cannot be found in the
    /// input then, so the redacted result stands in for that.
    pub fn of_input(&self, input: &Urls<'_>, meant: Option<&Urls<'_>>) -> Changes {
        let (mut changes, mut editors) = (Changes::default(), self.0.editors());
        let mut meant = meant.map(|urls| (urls, self.0.editors()));
        input.for_each(|row, url| {
            let in_place = meant.as_mut().and_then(|(urls, editors)| {
                let result = urls.columns.row(urls.text, row);
                (secret_parts(&result) != secret_parts(url))
                    .then(|| editors.of(urls.reading(row)).edit(&result))?
            });
            if let Some(text) = in_place.or_else(|| editors.of(input.reading(row)).edit(url)) {
                changes.push(row, Some(text), input.reading(row));
            }
        });
        changes
    }
}

fn secret_parts<'a>(url: &Url<'a>) -> [Option<&'a [u8]>; 3] {
    [url.userinfo(), url.query(), url.fragment()]
}
