//! The cells that a format's parser has found in one block.

use std::fs::File;
use std::io;
use std::ops::Range;

use crate::Monitor;
use crate::error::Fault;

/// A format that must be read from start to end, such as WARC or Parquet.
pub trait RecordSource: Send {
    /// Adds about `bytes` of records. Returns whether more may follow.
    fn fill(&mut self, records: &mut Records, bytes: usize) -> io::Result<bool>;
}

/// Opens a Parquet or Arrow file for these columns, of which the first holds the URL.
pub type ColumnarOpener = fn(File, &[&str], Monitor) -> io::Result<Box<dyn RecordSource>>;

/// Finds a column as the text formats do: by its name, in any case, or by its number from 1.
pub fn find_column(name: &str, names: &[impl AsRef<str>]) -> io::Result<usize> {
    crate::format::column_index(name, names)
        .map_err(|fault| io::Error::new(io::ErrorKind::InvalidInput, fault.locate("", 0)))
}

/// Bytes of a block's text, or of the values that follow it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span(u32, u32);

impl Span {
    const NULL: Self = Self(u32::MAX, 0);

    #[inline]
    pub fn range(self) -> Option<Range<usize>> {
        (self != Self::NULL).then_some(self.0 as usize..self.1 as usize)
    }
}

/// Rows of cells: the URL, then the kept columns.
#[derive(Default)]
pub struct Records {
    /// Cells in a row.
    pub(crate) width: usize,
    pub(crate) cells: Vec<Span>,
    /// For each row, the lines before it in the block.
    pub(crate) lines: Vec<u64>,
    /// For each row of a text format, the record as written.
    pub(crate) raw: Vec<Span>,
    /// For each row of a WARC, where its URL is in the file.
    pub(crate) offsets: Vec<Option<u64>>,
    /// Values that are no slice of the text. They are appended to it after parsing.
    pub(crate) values: Vec<u8>,
    /// The addresses of the text, by which its slices are recognised.
    text: Range<usize>,
    pub(crate) line_count: u64,
    pub(crate) malformed: Vec<(usize, &'static str)>,
    /// What ends the input after these rows.
    pub(crate) fault: Option<Fault>,
}

impl Records {
    /// Adds one record of a format that has no lines.
    pub fn push<'a>(&mut self, cells: impl IntoIterator<Item = Option<&'a [u8]>>) {
        self.start_row();
        for (column, cell) in cells.into_iter().enumerate() {
            self.set(column, cell);
        }
        self.line_count += 1;
    }

    /// How much text has been pushed.
    pub fn bytes(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn reset(&mut self, width: usize) {
        self.width = width;
        self.text = 0..0;
        self.line_count = 0;
        self.fault = None;
        self.values.clear();
        self.truncate(0);
    }

    pub(crate) fn bind(&mut self, text: &[u8]) {
        self.text = text.as_ptr().addr()..text.as_ptr().addr() + text.len();
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        self.cells.truncate(rows * self.width);
        self.lines.truncate(rows);
        self.raw.truncate(rows);
        self.offsets.truncate(rows);
        self.malformed.retain(|&(row, _)| row < rows);
    }

    #[inline]
    fn start_row(&mut self) {
        self.lines.push(self.line_count);
        self.cells.extend(std::iter::repeat_n(Span::NULL, self.width));
    }

    /// Adds a row for `record`, a slice of the text. If `parse` refuses it, its cells are null.
    #[inline]
    pub(crate) fn parse_row(&mut self, record: &[u8], parse: impl FnOnce(&mut Self) -> Parsed) {
        self.start_row();
        let raw = self.span(record);
        self.raw.push(raw);
        if let Err(cause) = parse(self) {
            self.reject_row(cause);
        }
    }

    pub(crate) fn reject_row(&mut self, cause: &'static str) {
        let row = self.len() - 1;
        self.cells[row * self.width..].fill(Span::NULL);
        self.malformed.push((row, cause));
    }

    /// Sets a cell of the last row. A slice of the text is not copied.
    #[inline]
    pub(crate) fn set(&mut self, column: usize, value: Option<&[u8]>) {
        let index = self.cells.len() - self.width + column;
        self.cells[index] = value.map_or(Span::NULL, |value| self.span(value));
    }

    /// Sets a cell of the last row to what `write` appends.
    pub(crate) fn set_with(&mut self, column: usize, write: impl FnOnce(&mut Vec<u8>)) {
        let index = self.cells.len() - self.width + column;
        self.cells[index] = self.append(write);
    }

    #[inline]
    fn span(&mut self, value: &[u8]) -> Span {
        let address = value.as_ptr().addr();
        if !self.text.contains(&address) {
            return self.append(|values| values.extend_from_slice(value));
        }
        let start = address - self.text.start;
        Span(start as u32, (start + value.len()) as u32)
    }

    /// A position past 4 GiB wraps here, but such a block is refused before it is split.
    fn append(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Span {
        let start = self.text.len() + self.values.len();
        write(&mut self.values);
        Span(start as u32, (self.text.len() + self.values.len()) as u32)
    }
}

/// Whether a record fits its format, or why not.
pub(crate) type Parsed = Result<(), &'static str>;
