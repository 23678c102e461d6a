//! Cells that are JSON values, to and from text.

use super::escape::utf8;
use super::texts::{Texts, TextsBuilder};
use crate::error::Error;

pub(crate) fn append_string(text: &[u8], out: &mut Vec<u8>) {
    serde_json::to_writer(out, &utf8(text)).expect("writing a string to memory cannot fail");
}

/// Each cell as a JSON string.
pub(super) fn of_texts(texts: &Texts<'_>) -> Result<Texts<'static>, Error> {
    each_cell(texts, append_string)
}

/// A string's content, and any other value as it is written.
pub(super) fn to_texts(values: &Texts<'_>) -> Result<Texts<'static>, Error> {
    each_cell(values, |value, out| match value {
        [b'"', content @ .., b'"'] => {
            match memchr::memchr(b'\\', content).map(|_| string_in(value)) {
                Some(Some(decoded)) => out.extend_from_slice(decoded.as_bytes()),
                // A lone surrogate cannot be decoded, so the escapes are kept.
                _ => out.extend_from_slice(content),
            }
        }
        _ => append_on_one_line(value, out),
    })
}

/// Removes the line ends from any values that have them.
pub(super) fn on_one_line(values: Texts<'_>) -> Result<Texts<'_>, Error> {
    if values.iter().flatten().any(has_line_end) {
        each_cell(&values, append_on_one_line)
    } else {
        Ok(values)
    }
}

/// Normalizes escapes, so that equal strings have equal bytes.
pub(super) fn comparable(values: &Texts<'_>) -> Result<Texts<'static>, Error> {
    each_cell(values, |value, out| {
        match memchr::memchr(b'\\', value).and_then(|_| string_in(value)) {
            Some(decoded) => append_string(decoded.as_bytes(), out),
            None => append_on_one_line(value, out),
        }
    })
}

/// Appends a value without its line ends and indentation, which JSON allows only between tokens.
pub(crate) fn append_on_one_line(value: &[u8], out: &mut Vec<u8>) {
    if !has_line_end(value) {
        return out.extend_from_slice(value);
    }
    value
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .for_each(|line| out.extend_from_slice(line.trim_ascii()));
}

fn has_line_end(value: &[u8]) -> bool {
    !value.starts_with(b"\"") && memchr::memchr2(b'\n', b'\r', value).is_some()
}

fn string_in(value: &[u8]) -> Option<String> {
    serde_json::from_slice(value).ok()
}

fn each_cell(
    cells: &Texts<'_>,
    append: impl Fn(&[u8], &mut Vec<u8>),
) -> Result<Texts<'static>, Error> {
    let mut changed = TextsBuilder::with_rows(cells.spans.len());
    for cell in cells.iter() {
        changed.push_with(|out| cell.map(|cell| append(cell, out)).is_some());
    }
    changed.finish()
}
