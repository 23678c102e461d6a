//! Pads rows of TSV into columns, for people to read.

use std::iter::repeat_n;

use unicode_width::UnicodeWidthStr;

use super::terminal::fitting_start;

/// A wider cell pushes the rest of its own row aside. Otherwise one long URL would have every
/// later row wrap.
const MAX_WIDTH: usize = 64;
/// A column is not narrowed further than this. Two cells would do for any character.
const LEAST_WIDTH: usize = 4;
const GAP: &str = "  ";

/// Output is streamed, so a column fits the cells seen so far and may widen later.
pub(super) struct Aligner {
    /// The header is held back until the first rows, so that it is aligned with them.
    header: String,
    null: String,
    columns: Vec<ColumnStats>,
    /// The most that a line may take. Without it, no cell is wrapped.
    line_width: Option<usize>,
    /// So many columns at the start are never narrowed.
    fixed_columns: usize,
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
        Self {
            header,
            null: null.to_owned(),
            columns: Vec::new(),
            line_width: None,
            fixed_columns: 0,
        }
    }

    pub fn within(self, line_width: Option<usize>, fixed_columns: usize) -> Self {
        Self { line_width, fixed_columns, ..self }
    }

    /// Takes whole lines. The first result starts with the header.
    pub fn align(&mut self, rows: &str) -> String {
        let header = std::mem::take(&mut self.header);
        let lines = || header.split_terminator('\n').chain(rows.split_terminator('\n'));
        for (number, line) in lines().enumerate() {
            self.measure(line, number == 0 && !header.is_empty());
        }
        let (columns, mut out) = (self.narrowed(), String::new());
        for line in lines() {
            let mut cells = Vec::from_iter(line.split('\t'));
            self.pad(&mut cells, &columns, &mut out);
            while cells.iter().any(|rest| !rest.is_empty()) {
                self.pad(&mut cells, &columns, &mut out);
            }
        }
        out
    }

    fn measure(&mut self, line: &str, is_header: bool) {
        for (index, cell) in line.split('\t').enumerate() {
            if index == self.columns.len() {
                self.columns.push(ColumnStats::default());
            }
            let (column, width) = (&mut self.columns[index], cell.width());
            if let Some(most) = self.line_width {
                column.width = column.width.max(width.min(most.max(LEAST_WIDTH)));
            } else if width <= MAX_WIDTH {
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

    /// The columns, with the widest texts narrowed until all fit the line.
    fn narrowed(&self) -> Vec<ColumnStats> {
        let mut columns = self.columns.clone();
        let taken = columns.iter().map(|column| column.width + GAP.len()).sum::<usize>();
        for _ in self.line_width.map_or(taken, |width| width + GAP.len())..taken {
            let texts =
                columns.iter_mut().skip(self.fixed_columns).filter(|column| column.has_text);
            match texts.max_by_key(|column| column.width) {
                Some(widest) if widest.width > LEAST_WIDTH => widest.width -= 1,
                _ => break,
            }
        }
        columns
    }

    /// Writes one line, and leaves in `cells` what has not fitted.
    fn pad(&self, cells: &mut [&str], columns: &[ColumnStats], out: &mut String) {
        // Blanks are written only before a cell, so that no line ends in padding.
        let mut blanks = 0;
        for (rest, column) in cells.iter_mut().zip(columns) {
            let is_too_wide = self.line_width.is_some() && rest.width() > column.width;
            let cell = if is_too_wide { fitting_start(rest, column.width) } else { *rest };
            *rest = &rest[cell.len()..];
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
