//! Where values are written in JSON strings.

use super::reference::text_of;
use super::strings::unescape;
use crate::format::kit::slot::{Escaping, Slot};

/// The content of `value`, a slice of `record`, if that is a string.
pub(crate) fn string_slot(record: &[u8], value: &str) -> Option<Slot> {
    let content = value.strip_prefix('"')?.strip_suffix('"')?.as_bytes();
    Some(Slot { is_in_json: true, ..Slot::new(record, content, &text_of(value)?, Escaping::None) })
}

/// Takes a slot in the text of a `string` to the `record` that holds the string.
pub(crate) fn slot_within(string: &Slot, inner: Slot, record: &[u8]) -> Slot {
    let content = &record[string.range.clone()];
    let place = |at: usize| string.range.start + written_length(content, at);
    Slot { range: place(inner.range.start)..place(inner.range.end), is_in_json: true, ..inner }
}

/// How much of a valid string's content stands for its first `length` bytes.
fn written_length(content: &[u8], length: usize) -> usize {
    let (mut written, mut text) = (0, Vec::new());
    while text.len() < length && written < content.len() {
        let step = match content[written..] {
            // A surrogate pair.
            [
                b'\\',
                b'u',
                b'd' | b'D',
                b'8' | b'9' | b'a' | b'b' | b'A' | b'B',
                _,
                _,
                b'\\',
                b'u',
                ..,
            ] => 12,
            [b'\\', b'u', ..] => 6,
            [b'\\', ..] => 2,
            _ => 1,
        };
        unescape(&content[written..written + step], &mut text);
        written += step;
    }
    written
}
