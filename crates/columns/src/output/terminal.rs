//! Keeps cells from steering a terminal.

use std::io::Write;

/// Rows with control characters other than tab and LF, and bytes that are not UTF-8, as `\xHH`.
pub(super) fn for_terminal(rows: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut out = Vec::with_capacity(rows.len());
    for chunk in rows.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() && !matches!(character, '\t' | '\n') {
                write!(out, "\\x{:02x}", u32::from(character))?;
            } else {
                out.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        chunk.invalid().iter().try_for_each(|byte| write!(out, "\\x{byte:02x}"))?;
    }
    Ok(out)
}
