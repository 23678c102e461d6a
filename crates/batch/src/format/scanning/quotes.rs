//! Quotes around a whole cell, in the formats where any other quote is mere text.

use std::borrow::Cow;

/// What a cell in quotes holds, if every quote inside is doubled. Any other cell stays as it is.
#[inline]
pub(crate) fn unquote_whole(cell: &[u8]) -> Cow<'_, [u8]> {
    let [b'"', inside @ .., b'"'] = cell else { return cell.into() };
    let (mut rest, mut content) = (inside, Vec::new());
    while let Some(quote) = memchr::memchr(b'"', rest) {
        let Some(after_pair) = rest[quote..].strip_prefix(b"\"\"") else { return cell.into() };
        content.extend_from_slice(&rest[..=quote]);
        rest = after_pair;
    }
    if content.is_empty() { rest.into() } else { [&content, rest].concat().into() }
}
