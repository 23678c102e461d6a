//! Hides what is redacted also in the URL as it was read, and in the cells that hold a copy.

use memchr::memmem;
use urlslice_core::Url;

use super::edit::Edit;
use super::step::Changes;
use crate::data::{Urls, json};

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

/// Appends a cell of a row whose URL has been redacted. Wherever it repeats that URL's userinfo,
/// query or fragment, it gets the redacted one.
pub(crate) fn scrub(cell: &[u8], url: &Url<'_>, redacted: &Url<'_>, out: &mut Vec<u8>) {
    let scrubbed = |text: &[u8]| {
        let mut text = replaced(text, url.text(), redacted.text());
        for (old, new) in secret_parts(url).into_iter().zip(secret_parts(redacted)) {
            if let Some(old) = old.filter(|old| !old.is_empty() && Some(*old) != new) {
                text = replaced(&text, old, new.unwrap_or_default());
            }
        }
        text
    };
    if !matches!(cell, [b'{' | b'[' | b'"', ..]) || !cell.contains(&b'\\') {
        return out.extend(scrubbed(cell));
    }
    // JSON may spell `&` as `\u0026`, so each string is looked at on its own.
    let mut rest = cell;
    while let Some(start) = memchr::memchr(b'"', rest) {
        let mut strings =
            serde_json::Deserializer::from_slice(&rest[start..]).into_iter::<String>();
        let Some(Ok(text)) = strings.next() else { break };
        let (end, new) = (start + strings.byte_offset(), scrubbed(text.as_bytes()));
        if new == text.as_bytes() {
            out.extend_from_slice(&rest[..end]);
        } else {
            out.extend_from_slice(&rest[..start]);
            json::append_string(&new, out);
        }
        rest = &rest[end..];
    }
    out.extend(scrubbed(rest));
}

fn replaced(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
    for at in memmem::find_iter(text, old) {
        // `token=` is also the start of `token=REDACTED`.
        let is_done = new.len() > old.len() && text[at..].starts_with(new);
        if !is_done {
            out.extend([&text[copied..at], new].into_iter().flatten());
            copied = at + old.len();
        }
    }
    out.extend_from_slice(&text[copied..]);
    out
}
