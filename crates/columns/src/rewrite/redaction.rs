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
        let (mut changes, mut editor) = (Changes::new(input.reading), self.0.editor_for(input));
        let mut meant = meant.map(|urls| (urls, self.0.editor_for(urls)));
        input.for_each(|row, url| {
            let in_place = meant.as_mut().and_then(|(urls, editor)| {
                let result = urls.columns.row(urls.text, row);
                (secret_parts(&result) != secret_parts(url)).then(|| editor.edit(&result))?
            });
            if let Some(text) = in_place.or_else(|| editor.edit(url)) {
                changes.push(row, Some(text));
            }
        });
        changes
    }
}

fn secret_parts<'a>(url: &Url<'a>) -> [Option<&'a [u8]>; 3] {
    [url.userinfo(), url.query(), url.fragment()]
}
