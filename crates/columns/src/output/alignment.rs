//! Pads rows of TSV into columns, for people to read.

use std::iter::repeat_n;

use unicode_width::UnicodeWidthStr;

use super::terminal::fitting_start;

/// A wider cell pushes the rest of its own row aside. Otherwise one long URL would have every
/// later row wrap.
const MAX_WIDTH: usize = 64;
/// A column is not narrowed further than this. Two cells would do for any character.
const LEAST_WIDTH: usize = 4;
/// A chart loses its bars before a text is narrowed further than this.
const READABLE_WIDTH: usize = 16;
/// The place of a chart's column `share`, and the width of a share without its bar: `100.0%`.
const SHARE_COLUMN: usize = 1;
const SHARE_WIDTH: usize = 6;
const GAP: &str = "  ";

/// Output is streamed, so a column fits the cells seen so far and may widen later.
pub(super) struct Aligner {
    /// The header is held back until the first rows, so that it is aligned with them.
    header: String,
    null: String,
    columns: Vec<ColumnStats>,
    /// The most that a line may take. Without it, no cell is wrapped.
    line_width: Option<usize>,
    has_chart: bool,
}

#[derive(Clone, Copy, Default)]
struct ColumnStats {
    width: usize,
    /// The width of its longest number, or 0 if it has none.
    number_width: usize,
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
            has_chart: false,
        }
    }

    pub fn within(self, line_width: Option<usize>, has_chart: bool) -> Self {
        Self { line_width, has_chart, ..self }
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
            if let Some(share) = cells.get_mut(SHARE_COLUMN).filter(|_| self.has_chart) {
                // A bar that has no room is left out, not wrapped.
                *share = fitting_start(share, columns[SHARE_COLUMN].width);
            }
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
                column.number_width = column.number_width.max(width);
            } else {
                column.has_text = true;
            }
        }
    }

    /// The columns, narrowed until all fit the line, or until none can be narrowed further.
    fn narrowed(&self) -> Vec<ColumnStats> {
        let mut columns = self.columns.clone();
        if self.narrow(&mut columns, READABLE_WIDTH) {
            return columns;
        }
        columns.clone_from(&self.columns);
        if let Some(share) = columns.get_mut(SHARE_COLUMN).filter(|_| self.has_chart) {
            share.width = SHARE_WIDTH;
        }
        self.narrow(&mut columns, LEAST_WIDTH);
        columns
    }

    /// Takes from the widest columns, down to `least_width`, and tells whether the line then fits.
    /// A number is never wrapped, though the header above it may be.
    fn narrow(&self, columns: &mut [ColumnStats], least_width: usize) -> bool {
        let can_give = |index: usize, column: &ColumnStats| {
            let is_share = self.has_chart && index == SHARE_COLUMN;
            let numbers = if column.has_text { 0 } else { column.number_width };
            !is_share && column.width > least_width.max(numbers)
        };
        let taken = columns.iter().map(|column| column.width + GAP.len()).sum::<usize>();
        for _ in self.line_width.map_or(taken, |width| width + GAP.len())..taken {
            let givers =
                columns.iter_mut().enumerate().filter(|(index, column)| can_give(*index, column));
            match givers.max_by_key(|(_, column)| column.width) {
                Some((_, widest)) => widest.width -= 1,
                None => return false,
            }
        }
        true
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
            let before = if column.number_width > 0 && !column.has_text { room } else { 0 };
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
