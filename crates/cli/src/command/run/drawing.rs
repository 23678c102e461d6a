//! Draws a URL with a labelled bracket under each part.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;
use urlslice_columns::fitting_start;
use urlslice_core::{Part, Url};

use crate::command::screen::{self, shown};

const PARTS: [(Part, &str, AnsiColor); 7] = [
    (Part::Scheme, "scheme", AnsiColor::Blue),
    (Part::Userinfo, "userinfo", AnsiColor::Red),
    (Part::Host, "host", AnsiColor::Green),
    (Part::Port, "port", AnsiColor::Yellow),
    (Part::Path, "path", AnsiColor::Cyan),
    (Part::Query, "query", AnsiColor::Magenta),
    (Part::Fragment, "fragment", AnsiColor::BrightBlue),
];

/// A label may reach this far past the end of its line.
const LABEL_ROOM: usize = " fragment".len();

/// A part, or the delimiters between two, as far as it lies on one line.
struct Stretch {
    text: String,
    label: Option<(&'static str, Style)>,
}

/// A URL that is wider than the terminal goes on in further lines, each with its own labels.
pub fn draw(url: &Url<'_>, out: &mut impl Write) -> io::Result<()> {
    let width = screen::width()
        .map_or(usize::MAX, |width| width.saturating_sub(LABEL_ROOM).max(LABEL_ROOM));
    let (mut line, mut used) = (Vec::new(), 0);
    for Stretch { mut text, label } in stretches(url) {
        while used + text.width() > width {
            let rest = text.split_off(fitting_start(&text, width - used).len());
            line.push(Stretch { text, label });
            draw_line(&std::mem::take(&mut line), out)?;
            (text, used) = (rest, 0);
        }
        used += text.width();
        line.push(Stretch { text, label });
    }
    draw_line(&line, out)
}

fn stretches(url: &Url<'_>) -> Vec<Stretch> {
    let (text, mut all, mut end) = (url.text(), Vec::new(), 0);
    for (part, name, color) in PARTS {
        let Some(range) = url.cuts().range(part).filter(|range| !range.is_empty()) else {
            continue;
        };
        all.push(Stretch { text: shown(&text[end..range.start]), label: None });
        end = range.end;
        all.push(Stretch { text: shown(&text[range]), label: Some((name, color.on_default())) });
    }
    all.push(Stretch { text: shown(&text[end..]), label: None });
    all
}

fn draw_line(line: &[Stretch], out: &mut impl Write) -> io::Result<()> {
    let (mut top, mut brackets, mut stems) = (String::new(), String::new(), Vec::new());
    let (mut column, mut drawn) = (0, 0);
    for Stretch { text, label } in line.iter().filter(|stretch| !stretch.text.is_empty()) {
        let Some((name, style)) = *label else {
            top += text;
            column += text.width();
            continue;
        };
        let width = text.width().max(1);
        let bracket = match width {
            1 => "┬".to_owned(),
            2 => "┬─".to_owned(),
            _ => format!("└{}┬{}┘", "─".repeat((width - 3) / 2), "─".repeat((width - 2) / 2)),
        };
        top += &format!("{style}{text}{style:#}");
        brackets += &format!("{}{style}{bracket}{style:#}", " ".repeat(column - drawn));
        stems.push((column + (width - 1) / 2, name, style));
        column += width;
        drawn = column;
    }
    writeln!(out, "{top}\n{brackets}")?;

    for last in (0..stems.len()).rev() {
        let mut column = 0;
        for (index, &(at, name, style)) in stems[..=last].iter().enumerate() {
            let mark = if index == last { format!("└ {name}") } else { "│".to_owned() };
            write!(out, "{}{style}{mark}{style:#}", " ".repeat(at - column))?;
            column = at + 1;
        }
        writeln!(out)?;
    }
    Ok(())
}
