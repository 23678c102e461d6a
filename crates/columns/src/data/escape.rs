//! Percent escapes for bytes that a line, or a string, cannot hold.

use std::borrow::Cow;

/// Appends a cell with its line ends as `%0A` and `%0D`.
pub(crate) fn line(cell: &[u8], out: &mut Vec<u8>) {
    for &byte in cell {
        match byte {
            b'\n' => out.extend(b"%0A"),
            b'\r' => out.extend(b"%0D"),
            _ => out.push(byte),
        }
    }
}

/// The text, with bytes that are not UTF-8 as `%XX`.
pub(crate) fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| text.push_str(&format!("%{byte:02X}")));
    }
    text.into()
}
