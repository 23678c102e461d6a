//! Hides what is redacted also in the URL as it was read.

use urlslice_core::{Reading, Tokenizer, Url};

use super::edit::Edit;
use super::secrets::SecretScrubber;
use super::step::Changes;
use crate::data::Urls;

pub(super) struct Redaction(pub Edit);

/// A row whose secrets only a rewrite has brought to light, as `--unwrap` does.
pub(crate) struct Uncovered {
    pub row: usize,
    /// The URL after that rewrite, with its secrets and without them.
    meant: Vec<u8>,
    redacted: Vec<u8>,
}

impl Uncovered {
    /// `input` has the URLs as they were read.
    pub fn teach(&self, input: &Urls<'_>, scrubber: &mut SecretScrubber) {
        scrubber.learn(&Tokenizer::new().reading(Reading::Reference).split(&self.meant[..]));
        scrubber.learn_whole(input.get(self.row).unwrap_or_default(), &self.redacted);
    }
}

impl Redaction {
    /// `meant` has the URLs after the rewrites that precede the edits, if those changed any.
    ///
    /// A secret that such a rewrite has uncovered cannot be found in the input, so the redacted
    /// result stands in for that.
    pub fn of_input(
        &self,
        input: &Urls<'_>,
        meant: Option<&Urls<'_>>,
    ) -> (Changes, Vec<Uncovered>) {
        let (mut changes, mut uncovered, mut editors) =
            (Changes::default(), Vec::new(), self.0.editors());
        input.for_each(|row, url| {
            let result = meant.map(|urls| (urls.columns.row(urls.text, row), urls.reading(row)));
            if let Some((result, reading)) = result.filter(|(result, _)| has_new_parts(url, result))
                && let Some(redacted) = editors.of(reading).edit(&result)
            {
                changes.push(row, Some(redacted), reading);
                uncovered.push(Uncovered {
                    row,
                    meant: result.text().into(),
                    redacted: redacted.into(),
                });
            } else if let Some(redacted) = editors.of(input.reading(row)).edit(url) {
                changes.push(row, Some(redacted), input.reading(row));
            }
        });
        (changes, uncovered)
    }
}

/// Whether `result` has a userinfo, query or fragment that `url` holds in some other form. What a
/// relative link inherits from its base is not in the link at all.
fn has_new_parts(url: &Url<'_>, result: &Url<'_>) -> bool {
    let is_relative = url.scheme().is_none() && url.authority().is_none();
    let inherits_userinfo = is_relative && !url.path().contains(&b'@');
    let inherits_query = is_relative && url.path().trim_ascii().is_empty() && url.query().is_none();
    (result.userinfo() != url.userinfo() && !inherits_userinfo)
        || (result.query() != url.query() && !inherits_query)
        || result.fragment() != url.fragment()
}
