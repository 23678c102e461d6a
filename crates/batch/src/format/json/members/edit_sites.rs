//! Where values are written in JSON strings.

use super::reference::text_of;
use crate::format::interface::edit_site::{Border, EditSite, Escaping, json_step};

/// The content of `value`, a slice of `record`, if that is a string.
pub(crate) fn string_site(record: &[u8], value: &str) -> Option<EditSite> {
    let content = value.strip_prefix('"')?.strip_suffix('"')?.as_bytes();
    Some(EditSite {
        is_in_json: true,
        ..EditSite::new(record, content, &text_of(value)?, Escaping::None)
    })
}

/// Takes a site in the text of a `string` to the `record` that holds the string.
pub(crate) fn site_within(string: &EditSite, inner: EditSite, record: &[u8]) -> EditSite {
    let borders = Border::all(&record[string.range.clone()], json_step);
    let place = |at: usize| {
        string.range.start + borders[borders.partition_point(|border| border.read < at)].written
    };
    EditSite { range: place(inner.range.start)..place(inner.range.end), is_in_json: true, ..inner }
}
