//! Fits text to the terminal on standard output.

use std::io::{self, Write};

use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};
use urlslice_columns::for_terminal;

/// A narrower terminal has no room for bars beside their labels.
const LEAST_FOR_BARS: usize = 60;

/// The terminal's width in characters. A file or a pipe has none.
pub fn width() -> Option<usize> {
    terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into())
}

pub fn has_room_for_bars() -> bool {
    width().is_none_or(|width| width >= LEAST_FOR_BARS)
}

/// A tab or line end would break a drawing, so those are escaped too.
pub fn shown(bytes: &[u8]) -> String {
    for_terminal(bytes).replace('\t', "\\x09").replace('\n', "\\x0a")
}

/// Writes a label and a text. What does not fit goes on below, under the text's start.
pub fn write_wrapped(out: &mut impl Write, label: &str, text: &str) -> io::Result<()> {
    let Some(width) = width().filter(|&width| display_width(label) + display_width(text) > width)
    else {
        return writeln!(out, "{label}{text}");
    };
    let indent = " ".repeat(display_width(label));
    let options =
        Options::new(width.saturating_sub(indent.len())).word_splitter(WordSplitter::NoHyphenation);
    for (index, line) in textwrap::wrap(text, options).iter().enumerate() {
        writeln!(out, "{}{line}", if index == 0 { label } else { &indent })?;
    }
    Ok(())
}
