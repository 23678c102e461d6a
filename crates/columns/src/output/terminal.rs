//! Text for a terminal: cut to a width, and with its control characters escaped, so that a cell can send no command.

use unicode_width::UnicodeWidthChar;

/// The text as it is safe to show. Control characters other than tab and LF, and bytes that are not
/// UTF-8, become `\xHH`. Characters that reorder a line become `\u{HHHH}`.
///
/// ```
/// let shown = urlslice_columns::for_terminal("\x1b[2J/a\u{202e}fdp.exe".as_bytes());
/// assert_eq!(shown, r"\x1b[2J/a\u{202e}fdp.exe");
/// ```
pub fn for_terminal(text: &[u8]) -> String {
    let mut shown = String::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\t' | '\n' => shown.push(character),
                _ if character.is_control() => shown += &format!("\\x{:02x}", u32::from(character)),
                _ if is_bidi_control(character) => shown.extend(character.escape_unicode()),
                _ => shown.push(character),
            }
        }
        shown.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    shown
}

/// The longest start of the text that takes at most `width` cells of a terminal.
pub fn fitting_start(text: &str, width: usize) -> &str {
    let mut used = 0;
    let is_beyond = |character: char| {
        // This mark turns the narrow character before it into a wide emoji.
        used += if character == '\u{fe0f}' { 1 } else { character.width().unwrap_or(1) };
        used > width
    };
    text.split(is_beyond).next().unwrap_or_default()
}

/// Unicode's property `Bidi_Control`.
fn is_bidi_control(character: char) -> bool {
    matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
