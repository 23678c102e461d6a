//! Unquotes cells in formats where quotes count only around a whole cell.

use std::borrow::Cow;

/// Strips the outer quotes and undoes doubled ones. A cell quoted any other way is unchanged.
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
