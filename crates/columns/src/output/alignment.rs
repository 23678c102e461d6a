//! Pads rows of TSV into columns, for people to read.

use std::iter::repeat_n;

use unicode_width::UnicodeWidthStr;

/// A wider cell pushes the rest of its own row aside. Otherwise one long URL would have every
/// later row wrap.
const MAX_WIDTH: usize = 64;
const GAP: &str = "  ";

/// Output is streamed, so a column fits the cells seen so far and may widen later.
pub(super) struct Aligner {
    /// The header is held back until the first rows, so that it is aligned with them.
    header: String,
    null: String,
    columns: Vec<ColumnStats>,
}

#[derive(Clone, Copy, Default)]
struct ColumnStats {
    width: usize,
    has_numbers: bool,
    has_text: bool,
}

impl Aligner {
    /// `header` is a line, or empty.
    pub fn new(header: String, null: &str) -> Self {
        Self { header, null: null.to_owned(), columns: Vec::new() }
    }

    /// Takes whole lines. The first result starts with the header.
    pub fn align(&mut self, rows: &str) -> String {
        let header = std::mem::take(&mut self.header);
        let lines = || header.split_terminator('\n').chain(rows.split_terminator('\n'));
        for (number, line) in lines().enumerate() {
            self.measure(line, number == 0 && !header.is_empty());
        }
        let mut out = String::new();
        lines().for_each(|line| self.pad(line, &mut out));
        out
    }

    fn measure(&mut self, line: &str, is_header: bool) {
        for (index, cell) in line.split('\t').enumerate() {
            if index == self.columns.len() {
                self.columns.push(ColumnStats::default());
            }
            let (column, width) = (&mut self.columns[index], cell.width());
            if width <= MAX_WIDTH {
                column.width = column.width.max(width);
            }
            if is_header || cell.is_empty() || cell == self.null {
                continue;
            }
            if is_number(cell) {
                column.has_numbers = true;
            } else {
                column.has_text = true;
            }
        }
    }

    fn pad(&self, line: &str, out: &mut String) {
        // Blanks are written only before a cell, so that no line ends in padding.
        let mut blanks = 0;
        for (cell, column) in line.split('\t').zip(&self.columns) {
            let room = column.width.saturating_sub(cell.width());
            let before = if column.has_numbers && !column.has_text { room } else { 0 };
            blanks += before;
            if !cell.is_empty() {
                out.extend(repeat_n(' ', std::mem::take(&mut blanks)));
                out.push_str(cell);
            }
            blanks += room - before + GAP.len();
        }
        out.push('\n');
    }
}

/// `parse` alone would take the words `inf` and `nan`.
fn is_number(cell: &str) -> bool {
    cell.ends_with(|last: char| last.is_ascii_digit()) && cell.trim_start().parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::Aligner;

    #[test]
    fn columns_only_grow_and_an_outlier_widens_none() {
        let mut aligner = Aligner::new("name\tn\tend\n".into(), "-");
        assert_eq!(
            aligner.align("日本語\t10\t\na\t-\tz\n"),
            "name     n  end\n日本語  10\na        -  z\n"
        );
        assert_eq!(aligner.align("b\t-1.5\tz\n"), "b       -1.5  z\n");
        let long = "x".repeat(100);
        assert_eq!(
            aligner.align(&format!("{long}\t1\tz\nc\t2\tz\n")),
            format!("{long}     1  z\nc          2  z\n")
        );
    }
}
