//! Writes the rows of a table in a text format's style.

use std::ops::Range;

use urlslice_core::{Kernel, Scan, Vectors};

use super::options::Options;
use super::style::Style;
use crate::bind::BoundPlan;
use crate::data::{BufferView, COPY_BYTES, Column, Span, Table, Texts, Type};
use crate::error::Error;

/// The fast path writes this many rows unescaped, and then checks that none needed escaping.
const ROWS_PER_GUESS: usize = 128;

pub(super) struct RowEncoder<S> {
    style: S,
    kernel: Kernel,
    /// The cells are the input's own records, which are never escaped.
    is_verbatim: bool,
    null: Vec<u8>,
    /// For each column, its cell format and the separator before its cell.
    columns: Vec<(CellFormat, Vec<u8>)>,
    /// The header line, or empty if there is none.
    pub header: Vec<u8>,
}

/// How a column's cells are written.
#[derive(Clone, Copy)]
enum CellFormat {
    Text,
    Boolean,
    /// Written verbatim: a number needs no quotes, escapes or formula guard.
    Number,
    Json,
}

impl CellFormat {
    fn of<S: Style>(cell_type: &Type) -> Self {
        match cell_type {
            Type::Boolean => Self::Boolean,
            Type::Int32 | Type::Int64 | Type::Number => Self::Number,
            Type::Text | Type::Binary => Self::Text,
            _ if S::HAS_JSON_VALUES => Self::Json,
            #[cfg(feature = "arrays")]
            Type::Arrow(field) if field.data_type().is_numeric() => Self::Number,
            _ => Self::Text,
        }
    }
}

/// A column's buffer and spans.
type Cells<'a> = (BufferView<'a>, &'a [Span]);

impl<S: Style> RowEncoder<S> {
    pub fn new(plan: &BoundPlan, style: S, options: &Options) -> Self {
        let (mut columns, mut header) = (Vec::new(), Vec::new());
        let has_header =
            !plan.is_verbatim() && style.has_header(options.header, plan.headings.len());
        for (index, heading) in plan.headings.iter().enumerate() {
            let separator = style.separator(index, &heading.name);
            if has_header {
                header.extend_from_slice(&separator);
                style.escape(heading.name.as_bytes(), &mut header);
            }
            columns.push((CellFormat::of::<S>(&heading.cell_type), separator));
        }
        header.extend(has_header.then_some(b'\n'));
        let null = style.null(&options.null);
        Self { style, kernel: plan.kernel, is_verbatim: plan.is_verbatim(), null, columns, header }
    }

    pub fn encode(&self, table: Table<'_>) -> Result<Vec<u8>, Error> {
        let rows = table.len();
        Ok(self.encode_runs(table, &[rows])?.0)
    }

    /// Also gives where the text of each run of rows ends. `run_ends` has where its rows end.
    pub fn encode_runs(
        &self,
        table: Table<'_>,
        run_ends: &[usize],
    ) -> Result<(Vec<u8>, Vec<usize>), Error> {
        let rows = table.len();
        let text_of = |(column, (format, _)): (_, &(CellFormat, _))| match format {
            CellFormat::Json => Column::into_json(column),
            _ => Column::into_texts(column),
        };
        let texts: Vec<Texts<'_>> =
            table.columns.into_iter().zip(&self.columns).map(text_of).collect::<Result<_, _>>()?;
        let columns: Vec<Cells<'_>> =
            texts.iter().map(|column| (column.buffer.view(), &column.spans[..])).collect();
        let frame: usize = self.columns.iter().map(|(_, before)| before.len() + 1).sum();
        let cell_bytes: usize = texts.iter().map(Texts::bytes).sum();
        let mut out = Vec::with_capacity(cell_bytes + rows * frame + COPY_BYTES);

        let (mut start, mut text_ends) = (0, Vec::with_capacity(run_ends.len()));
        for &end in run_ends {
            self.write_rows(
                &columns,
                table.rest.as_ref(),
                std::mem::replace(&mut start, end)..end,
                &mut out,
            );
            text_ends.push(out.len());
        }
        Ok((out, text_ends))
    }

    fn write_rows(
        &self,
        columns: &[Cells<'_>],
        rest: Option<&Texts<'_>>,
        all: Range<usize>,
        out: &mut Vec<u8>,
    ) {
        let may_guess = S::IS_TAB_SEPARATED && self.null.is_empty();
        for start in all.clone().step_by(ROWS_PER_GUESS) {
            let (rows, mark) = (start..all.end.min(start + ROWS_PER_GUESS), out.len());
            if may_guess {
                self.kernel.scan(Unescaped { columns, rows: rows.clone(), out });
                // If the only special bytes are those after each cell, the guess was right.
                let cells = rows.len() * columns.len();
                if self.is_verbatim || self.kernel.count(S::SPECIAL, &out[mark..]) == cells {
                    continue;
                }
                out.truncate(mark);
            }
            for row in rows {
                self.write_row(columns, row, rest.and_then(|rest| rest.get(row)), out);
            }
        }
    }

    fn write_row(&self, columns: &[Cells<'_>], row: usize, rest: Option<&[u8]>, out: &mut Vec<u8>) {
        let row_start = out.len();
        for (&(buffer, spans), (format, before)) in columns.iter().zip(&self.columns) {
            out.extend_from_slice(before);
            match (spans[row].get(buffer), format) {
                (None, _) => out.extend_from_slice(&self.null),
                (Some(cell), CellFormat::Boolean) => {
                    out.extend(S::BOOLEANS[usize::from(cell != b"0")])
                }
                (Some(_), CellFormat::Number | CellFormat::Json) => {
                    spans[row].append_to(buffer, out)
                }
                (Some(cell), CellFormat::Text) if self.is_plain(cell) => {
                    out.extend(S::QUOTE);
                    spans[row].append_to(buffer, out);
                    out.extend(S::QUOTE);
                }
                (Some(cell), CellFormat::Text) => self.style.escape(cell, out),
            }
        }
        if let Some(rest) = rest {
            out.extend_from_slice(rest);
        }
        out.extend_from_slice(self.style.row_end(out.len() == row_start));
    }

    #[inline]
    fn is_plain(&self, cell: &[u8]) -> bool {
        self.is_verbatim
            || (self.kernel.find(S::SPECIAL, cell).is_none() && !self.style.needs_escape(cell))
    }
}

/// Rows to append as they are. This runs on the kernel, whose registers copy more bytes at a time.
struct Unescaped<'a> {
    columns: &'a [Cells<'a>],
    rows: Range<usize>,
    out: &'a mut Vec<u8>,
}

impl Scan for Unescaped<'_> {
    type Output = ();

    fn scalar(self) {
        write_unescaped(self.columns, self.rows, self.out);
    }

    #[inline(always)]
    fn vector(self, _: impl Vectors) {
        write_unescaped(self.columns, self.rows, self.out);
    }
}

/// A position in a slice stays in a register, which the length of a growing vector does not.
#[inline(always)]
fn write_unescaped(columns: &[Cells<'_>], rows: Range<usize>, out: &mut Vec<u8>) {
    let (mut at, mut bytes) = (out.len(), rows.len() * columns.len());
    for (_, spans) in columns {
        bytes += spans[rows.clone()].iter().map(|span| span.len()).sum::<usize>();
    }
    out.resize(at + bytes + COPY_BYTES, 0);
    let room = &mut out[..];
    for row in rows {
        for &(buffer, spans) in columns {
            let span = spans[row];
            span.write_to(buffer, &mut room[at..]);
            room[at + span.len()] = b'\t';
            at += span.len() + 1;
        }
        room[at - 1] = b'\n';
    }
    out.truncate(at);
}
