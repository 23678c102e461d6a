//! The members of JSON records that were not among the first ones, and so have no column.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use urlslice_batch::Block;

use crate::bind::{Heading, Rest, unused_name};
use crate::data::{Texts, TextsBuilder, json};
use crate::error::Error;

/// For each of these rows, its members as they follow the columns in JSON Lines. `None` if no row
/// has any.
pub(super) fn late_members(
    rest: &Rest,
    headings: &[Heading],
    block: &Block<'_>,
    rows: impl ExactSizeIterator<Item = usize> + Clone,
) -> Result<Option<Texts<'static>>, Error> {
    if rows.clone().all(|row| block.kept(row, rest.index).is_none()) {
        return Ok(None);
    }
    let mut texts = TextsBuilder::with_rows(rows.len());
    for row in rows {
        let object = [b"{", block.kept(row, rest.index).unwrap_or_default(), b"}"].concat();
        let mut members: BTreeMap<String, &RawValue> =
            serde_json::from_slice(&object).unwrap_or_default();
        members.retain(|name, _| !rest.named.contains(name));
        if let Some(name) = members.keys().next().filter(|_| !rest.is_written) {
            return Err(Error::LateMember {
                input: block.source().into(),
                line: block.line(row),
                name: name.clone(),
            });
        }
        texts.push_with(|out| {
            for (own, value) in &members {
                let name = unused_name(own, |name| {
                    headings.iter().any(|heading| heading.name == name)
                        || (name != own && members.contains_key(name))
                });
                out.push(b',');
                json::append_string(name.as_bytes(), out);
                out.push(b':');
                json::append_on_one_line(value.get().as_bytes(), out);
            }
            true
        });
    }
    texts.finish().map(Some)
}
