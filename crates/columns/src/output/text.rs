//! TSV, CSV, JSON Lines and plain lines.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use urlslice_core::{ByteSet, Kernel};

use super::{Output, OutputFormat, escape};
use crate::column::{COPY_BYTES, Column, Span, Texts, Type};
use crate::plan::Shape;
use crate::run::Run;
use crate::table::Table;
use crate::{Error, Report};

/// How many rows are written on the guess that none needs escaping, before that is checked.
const ROWS_PER_GUESS: usize = 128;

/// A container for text whose pieces are packed on the workers.
pub(super) trait Packing: Default + Send {
    type Piece: Send;

    fn pack(text: Vec<u8>) -> io::Result<Self::Piece>;

    fn write(&mut self, piece: Self::Piece, sink: &mut dyn Write) -> io::Result<()>;

    fn finish(self, _sink: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Plain;

impl Packing for Plain {
    type Piece = Vec<u8>;

    fn pack(text: Vec<u8>) -> io::Result<Vec<u8>> {
        Ok(text)
    }

    fn write(&mut self, text: Vec<u8>, sink: &mut dyn Write) -> io::Result<()> {
        sink.write_all(&text)
    }
}

pub(super) fn write<P: Packing>(
    run: Run<'_>,
    output: &Output,
    sink: &mut (dyn Write + Send),
) -> Result<Report, Error> {
    let encoder = Encoder::new(&run, output);
    let pack = |text: Vec<u8>| {
        P::pack(if output.is_terminal { escape::for_terminal(&text)? } else { text })
    };
    let mut packing = P::default();
    // It waits for the first rows, so that an input that cannot be read leaves no output.
    let mut own_header = Some(encoder.header(&run));
    let mut last_input_header = None;

    let report = run.drive(
        |mut table| {
            let input_header = table.header.take().filter(|_| output.header != Some(false));
            Ok((input_header, pack(encoder.encode(table))?))
        },
        |(input_header, rows)| {
            if let Some(header) = own_header.take() {
                packing.write(pack(header)?, sink)?;
            }
            if let Some(header) = input_header.filter(|it| Some(it) != last_input_header.as_ref()) {
                packing.write(pack([&header[..], b"\n"].concat())?, sink)?;
                last_input_header = Some(header);
            }
            packing.write(rows, sink)?;
            Ok(sink.flush()?)
        },
    )?;
    if let Some(header) = own_header {
        packing.write(pack(header)?, sink)?;
    }
    packing.finish(sink)?;
    sink.flush()?;
    Ok(Report { guarded_cells: encoder.guarded_cells.into_inner(), ..report })
}

struct Encoder<'a> {
    output: &'a Output,
    kernel: Kernel,
    /// The bytes that keep a cell from being copied as it is. Records always are.
    special: Option<&'static ByteSet>,
    /// For each column, its type and what precedes its cell.
    columns: Vec<(Type, Vec<u8>)>,
    guarded_cells: AtomicU64,
}

/// A column's buffer and spans.
type Cells<'a> = (&'a [u8], &'a [Span]);

impl<'a> Encoder<'a> {
    fn new(run: &Run<'_>, output: &'a Output) -> Self {
        let (special, separator) = match output.format {
            OutputFormat::Csv => (&escape::IN_CSV, b','),
            OutputFormat::Jsonl => (&escape::IN_JSON, b','),
            OutputFormat::Lines => (&escape::IN_LINES, b'\t'),
            _ => (&escape::IN_TSV, b'\t'),
        };
        let columns = run.headings.iter().enumerate().map(|(index, heading)| {
            let mut before = if index > 0 { vec![separator] } else { Vec::new() };
            if output.format == OutputFormat::Jsonl {
                before.extend((index == 0).then_some(b'{'));
                escape::json(heading.name.as_bytes(), &mut before);
                before.push(b':');
            }
            (heading.cell_type, before)
        });
        Self {
            output,
            kernel: run.plan.kernel.unwrap_or_default(),
            special: (run.plan.shape != Shape::Records).then_some(special),
            columns: columns.collect(),
            guarded_cells: 0.into(),
        }
    }

    fn header(&self, run: &Run<'_>) -> Vec<u8> {
        let format = self.output.format;
        let is_wanted =
            self.output.header.unwrap_or(format == OutputFormat::Csv || self.columns.len() > 1);
        let mut out = Vec::new();
        if is_wanted && format != OutputFormat::Jsonl && self.special.is_some() {
            for (heading, (_, before)) in run.headings.iter().zip(&self.columns) {
                out.extend_from_slice(before);
                self.write_escaped(heading.name.as_bytes(), &mut out);
            }
            out.push(b'\n');
        }
        out
    }

    fn encode(&self, table: Table<'_>) -> Vec<u8> {
        let rows = table.len();
        let texts: Vec<Texts<'_>> = table.columns.into_iter().map(Column::into_texts).collect();
        let columns: Vec<Cells<'_>> = texts.iter().map(|it| (&*it.buffer, &it.spans[..])).collect();
        let frame: usize = self.columns.iter().map(|(_, before)| before.len() + 1).sum();
        let cell_bytes: usize = texts.iter().map(Texts::bytes).sum();
        let mut out = Vec::with_capacity(cell_bytes + rows * frame + COPY_BYTES);

        let may_guess = matches!(self.output.format, OutputFormat::Tsv | OutputFormat::Lines)
            && self.output.null.is_empty();
        for start in (0..rows).step_by(ROWS_PER_GUESS) {
            let (rows, mark) = (start..rows.min(start + ROWS_PER_GUESS), out.len());
            if may_guess {
                write_unescaped(&columns, rows.clone(), &mut out);
                // If the only special bytes are those after each cell, the guess was right.
                let cells = rows.len() * columns.len();
                if self.special.is_none_or(|set| self.kernel.count(set, &out[mark..]) == cells) {
                    continue;
                }
                out.truncate(mark);
            }
            rows.for_each(|row| self.write_row(&columns, row, &mut out));
        }
        out
    }

    fn write_row(&self, columns: &[Cells<'_>], row: usize, out: &mut Vec<u8>) {
        let (format, row_start) = (self.output.format, out.len());
        let is_json = format == OutputFormat::Jsonl;
        for (&(buffer, spans), (cell_type, before)) in columns.iter().zip(&self.columns) {
            out.extend_from_slice(before);
            match (spans[row].get(buffer), cell_type) {
                (None, _) if is_json => out.extend(b"null"),
                (None, _) if format == OutputFormat::Csv && !self.output.null.is_empty() => {
                    escape::csv(self.output.null.as_bytes(), false, out);
                }
                (None, _) => out.extend(self.output.null.as_bytes()),
                (Some(b"0"), Type::Boolean) if is_json => out.extend(b"false"),
                (Some(_), Type::Boolean) if is_json => out.extend(b"true"),
                (Some(cell), Type::Text | Type::Binary) if !self.is_plain(cell) => {
                    self.write_escaped(cell, out)
                }
                (Some(_), _) => {
                    let quote =
                        (is_json && matches!(cell_type, Type::Text | Type::Binary)).then_some(b'"');
                    out.extend(quote);
                    spans[row].append_to(buffer, out);
                    out.extend(quote);
                }
            }
        }
        match format {
            OutputFormat::Jsonl => out.push(b'}'),
            // Readers skip a blank line.
            OutputFormat::Csv if out.len() == row_start => out.extend(b"\"\""),
            _ => {}
        }
        out.push(b'\n');
    }

    #[inline]
    fn is_plain(&self, cell: &[u8]) -> bool {
        self.special.is_none_or(|set| self.kernel.find(set, cell).is_none())
            && !self.needs_guard(cell)
    }

    #[inline]
    fn needs_guard(&self, cell: &[u8]) -> bool {
        self.output.format == OutputFormat::Csv
            && self.output.formula_guard
            && escape::is_formula(cell)
    }

    fn write_escaped(&self, cell: &[u8], out: &mut Vec<u8>) {
        match self.output.format {
            OutputFormat::Csv => {
                let is_guarded = self.needs_guard(cell);
                if is_guarded {
                    self.guarded_cells.fetch_add(1, Relaxed);
                }
                escape::csv(cell, is_guarded, out);
            }
            OutputFormat::Jsonl => escape::json(cell, out),
            OutputFormat::Lines => escape::line(cell, out),
            _ => escape::tsv(cell, out),
        }
    }
}

fn write_unescaped(columns: &[Cells<'_>], rows: Range<usize>, out: &mut Vec<u8>) {
    let Some((&(last_buffer, last_spans), others)) = columns.split_last() else { return };
    for row in rows {
        for &(buffer, spans) in others {
            spans[row].append_to(buffer, out);
            out.push(b'\t');
        }
        last_spans[row].append_to(last_buffer, out);
        out.push(b'\n');
    }
}
