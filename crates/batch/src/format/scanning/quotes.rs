//! Unquotes cells in formats where quotes count only around a whole cell.

use std::borrow::Cow;

/// Strips the outer quotes and undoes doubled ones. A cell quoted any other way is unchanged.
#[inline]
pub(crate) fn unquote_whole(cell: &[u8]) -> Cow<'_, [u8]> {
    let [b'"', inside @ .., b'"'] = cell else { return cell.into() };
    let mut content = Vec::new();
    let (rest, None) = undouble_quotes(inside, &mut content) else { return cell.into() };
    if content.is_empty() { rest.into() } else { [&content, rest].concat().into() }
}

/// Appends `text` up to its last doubled quote, with each pair as one quote. Returns the uncopied
/// text before the closing quote, and what follows that quote if there is one.
#[inline]
pub(crate) fn undouble_quotes<'t>(
    mut text: &'t [u8],
    out: &mut Vec<u8>,
) -> (&'t [u8], Option<&'t [u8]>) {
    while let Some(quote) = memchr::memchr(b'"', text) {
        let after = &text[quote + 1..];
        let [b'"', after_pair @ ..] = after else { return (&text[..quote], Some(after)) };
        out.extend_from_slice(&text[..=quote]);
        text = after_pair;
    }
    (text, None)
}
