//! CSV, quoted as in RFC 4180, and safe to open in a spreadsheet.

use urlslice_core::ByteSet;

use super::options::{Content, Files};
use super::style::{Style, unprintable_or};
use super::text;
use crate::bind::Counter;
use crate::data::escape::utf8;
use crate::error::Error;
use crate::run::Outlet;

pub(super) fn open<'a>(
    content: Content<'a>,
    files: Files<'a>,
) -> Result<Box<dyn Outlet + 'a>, Error> {
    let guarded_cells = &content.plan.notes.guarded_cells;
    text::open(
        content,
        Csv { guards_formulas: content.options.formula_guard, guarded_cells },
        files,
    )
}

struct Csv<'a> {
    guards_formulas: bool,
    guarded_cells: &'a Counter,
}

impl Style for Csv<'_> {
    const SPECIAL: &'static ByteSet = &unprintable_or(*b"\",");

    fn separator(&self, column: usize, _name: &str) -> Vec<u8> {
        if column > 0 { vec![b','] } else { Vec::new() }
    }

    fn has_header(&self, wanted: Option<bool>, _columns: usize) -> bool {
        wanted.unwrap_or(true)
    }

    fn null(&self, wanted: &str) -> Vec<u8> {
        let mut cell = Vec::new();
        quote(wanted.as_bytes(), false, &mut cell);
        cell
    }

    #[inline]
    fn needs_escape(&self, cell: &[u8]) -> bool {
        self.guards_formulas && is_formula(cell)
    }

    fn escape(&self, cell: &[u8], out: &mut Vec<u8>) {
        let is_guarded = self.needs_escape(cell);
        if is_guarded {
            self.guarded_cells.add(1);
        }
        quote(cell, is_guarded, out);
    }

    #[inline]
    fn row_end(&self, is_empty: bool) -> &'static [u8] {
        // Readers skip a blank line.
        if is_empty { b"\"\"\n" } else { b"\n" }
    }
}

fn quote(cell: &[u8], is_guarded: bool, out: &mut Vec<u8>) {
    let needs_quotes = cell.iter().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r'));
    out.extend(needs_quotes.then_some(b'"'));
    out.extend(is_guarded.then_some(b'\''));
    for byte in utf8(cell).bytes() {
        out.extend((byte == b'"').then_some(b'"'));
        out.push(byte);
    }
    out.extend(needs_quotes.then_some(b'"'));
}

/// Whether a spreadsheet would run the cell.
#[inline]
fn is_formula(cell: &[u8]) -> bool {
    let is_digits = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
    match cell {
        [b'+' | b'-', rest @ ..] => !rest.splitn(2, |&byte| byte == b'.').all(is_digits),
        _ => matches!(cell, [b'=' | b'@' | b'\t' | b'\r', ..]),
    }
}
