//! Where values are written in JSON strings.

use super::reference::text_of;
use crate::format::kit::slot::{Border, Escaping, Slot, json_step};

/// The content of `value`, a slice of `record`, if that is a string.
pub(crate) fn string_slot(record: &[u8], value: &str) -> Option<Slot> {
    let content = value.strip_prefix('"')?.strip_suffix('"')?.as_bytes();
    Some(Slot { is_in_json: true, ..Slot::new(record, content, &text_of(value)?, Escaping::None) })
}

/// Takes a slot in the text of a `string` to the `record` that holds the string.
pub(crate) fn slot_within(string: &Slot, inner: Slot, record: &[u8]) -> Slot {
    let borders = Border::all(&record[string.range.clone()], json_step);
    let place = |at: usize| {
        string.range.start + borders[borders.partition_point(|border| border.read < at)].written
    };
    Slot { range: place(inner.range.start)..place(inner.range.end), is_in_json: true, ..inner }
}
