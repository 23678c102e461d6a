//! The cells that a format's parser has found in one block.

use std::ops::Range;

use crate::error::Fault;

/// Bytes of a block's text, or of the values that follow it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell {
    start: u32,
    end: u32,
}

impl Cell {
    pub const NULL: Self = Self { start: u32::MAX, end: 0 };

    #[inline]
    pub fn range(self) -> Option<Range<usize>> {
        (self != Self::NULL).then_some(self.start as usize..self.end as usize)
    }

    /// Its bytes. The positions of `values` go on from the end of `text`.
    #[inline]
    pub fn bytes<'a>(self, text: &'a [u8], values: &'a [u8]) -> Option<&'a [u8]> {
        let Range { start, end } = self.range()?;
        match start.checked_sub(text.len()) {
            Some(start) => values.get(start..end - text.len()),
            None => text.get(start..end),
        }
    }
}

/// A row whose record does not fit its format.
#[derive(Clone, Copy)]
pub(crate) struct Malformed {
    pub row: usize,
    pub cause: &'static str,
}

/// What a row that is a link knows beside its cells.
#[derive(Clone, Copy)]
pub(crate) struct LinkPlace {
    /// The same for the links of one record. In decoded rows, it is that row's index.
    pub record: u32,
    /// The record's own URL, and its `<base>` as written.
    pub page: Cell,
    pub base: Cell,
    /// It is from HTML, and not from a text or a sitemap.
    pub is_in_page: bool,
    /// The row stands for a record that has no link.
    pub is_placeholder: bool,
    /// From the frame's offset.
    pub position: Option<u64>,
}

impl LinkPlace {
    pub const NONE: Self = Self {
        record: 0,
        page: Cell::NULL,
        base: Cell::NULL,
        is_in_page: false,
        is_placeholder: false,
        position: None,
    };
}

/// The content of an archive's record, which is to be searched for links.
#[derive(Clone, Copy)]
pub(crate) struct Page {
    pub kind: PageKind,
    pub is_cut: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PageKind {
    /// With its HTTP headers.
    Response,
    Html {
        is_xml: bool,
    },
    Text,
    Wat,
}

/// How much [`Records`] held before a row was started.
pub(crate) struct Attempt {
    values: usize,
}

/// Rows of cells: the URL, then the kept columns. A record may give any number of rows.
#[derive(Default)]
pub(crate) struct Records {
    /// Cells in a row.
    pub width: usize,
    pub cells: Vec<Cell>,
    /// For each row, the lines before it in the block.
    pub lines: Vec<u64>,
    /// For each row of a text format, the record as written.
    pub raw: Vec<Cell>,
    /// For each row of a WARC, where its URL is in the file.
    pub offsets: Vec<Option<u64>>,
    /// For each row of an archive whose content is wanted.
    pub pages: Vec<Option<Page>>,
    /// For each row, if the rows are links.
    pub links: Vec<LinkPlace>,
    /// For each page that may have had more links, the lines before its record, if it has one.
    pub damaged_pages: Vec<Option<u64>>,
    /// Values that are no slice of the text. They are appended to it after parsing.
    pub values: Vec<u8>,
    /// The addresses of the text, by which its slices are recognised.
    text: Range<usize>,
    pub line_count: u64,
    pub malformed: Vec<Malformed>,
    /// In a filter list, the rules that give no row.
    pub partial_rules: u64,
    /// How many rows have more cells than the header, and the lines before the first.
    pub surplus_rows: u64,
    pub first_surplus: Option<u64>,
    /// What ends the input after these rows.
    pub fault: Option<Fault>,
}

impl Records {
    /// Starts on a block, with `width` cells in each row.
    pub fn reset(&mut self, text: &[u8], width: usize) {
        self.width = width;
        self.text = text.as_ptr().addr()..text.as_ptr().addr() + text.len();
        self.line_count = 0;
        self.partial_rules = 0;
        (self.surplus_rows, self.first_surplus) = (0, None);
        self.fault = None;
        self.values.clear();
        self.damaged_pages.clear();
        self.truncate(0);
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn truncate(&mut self, rows: usize) {
        self.cells.truncate(rows * self.width);
        self.lines.truncate(rows);
        self.raw.truncate(rows);
        self.offsets.truncate(rows);
        self.pages.truncate(rows);
        self.links.truncate(rows);
        self.malformed.retain(|malformed| malformed.row < rows);
    }

    /// A copy of some rows that are links. Their cells still point into the same text and values.
    pub fn links_in(&self, rows: Range<usize>) -> Self {
        Self {
            width: self.width,
            cells: self.cells[rows.start * self.width..rows.end * self.width].to_vec(),
            lines: self.lines[rows.clone()].to_vec(),
            raw: self.raw.get(rows.clone()).unwrap_or_default().to_vec(),
            links: self.links[rows].to_vec(),
            ..Self::default()
        }
    }

    /// Adds a row of nulls, on the current line.
    #[inline]
    pub fn start_row(&mut self) {
        self.lines.push(self.line_count);
        self.cells.extend(std::iter::repeat_n(Cell::NULL, self.width));
    }

    /// Adds a row for `record`, a slice of the text. If `parse` refuses it, its cells are null.
    #[inline]
    pub fn parse_row(&mut self, record: &[u8], parse: impl FnOnce(&mut Self) -> Verdict) {
        self.start_row();
        self.set_record(record);
        if let Err(cause) = parse(self) {
            self.reject_row(cause);
        }
    }

    /// Starts a row that may be [taken back](Self::take_back).
    #[inline]
    pub fn attempt_row(&mut self) -> Attempt {
        self.start_row();
        Attempt { values: self.values.len() }
    }

    pub fn take_back(&mut self, attempt: Attempt) {
        self.lines.pop();
        self.cells.truncate(self.cells.len() - self.width);
        self.values.truncate(attempt.values);
    }

    /// Gives the last row its record as written.
    #[inline]
    pub fn set_record(&mut self, record: &[u8]) {
        let raw = self.cell_of(record);
        self.raw.push(raw);
    }

    /// Whether a cell of the last row is not null.
    #[inline]
    pub fn is_set(&self, column: usize) -> bool {
        self.cells[self.cells.len() - self.width + column] != Cell::NULL
    }

    /// A cell's bytes, before the values are appended to `text`.
    #[inline]
    pub fn bytes<'a>(&'a self, cell: Cell, text: &'a [u8]) -> Option<&'a [u8]> {
        cell.bytes(text, &self.values)
    }

    /// Notes that the current record has cells beyond the header, though all cells are wanted.
    #[cold]
    pub fn note_surplus(&mut self) {
        self.surplus_rows += 1;
        self.first_surplus.get_or_insert(self.line_count);
    }

    pub fn reject_row(&mut self, cause: &'static str) {
        let row = self.len() - 1;
        self.cells[row * self.width..].fill(Cell::NULL);
        self.malformed.push(Malformed { row, cause });
    }

    /// Sets a cell of the last row. A slice of the text is not copied.
    #[inline]
    pub fn set(&mut self, column: usize, value: Option<&[u8]>) {
        let index = self.cells.len() - self.width + column;
        self.cells[index] = self.cell(value);
    }

    /// A cell that any number of rows can have.
    #[inline]
    pub fn cell(&mut self, value: Option<&[u8]>) -> Cell {
        value.map_or(Cell::NULL, |value| self.cell_of(value))
    }

    /// Sets a cell of the last row to what `write` appends.
    pub fn set_with(&mut self, column: usize, write: impl FnOnce(&mut Vec<u8>)) {
        let index = self.cells.len() - self.width + column;
        self.cells[index] = self.append(write);
    }

    #[inline]
    fn cell_of(&mut self, value: &[u8]) -> Cell {
        let address = value.as_ptr().addr();
        if !self.text.contains(&address) {
            return self.append(|values| values.extend_from_slice(value));
        }
        let start = address - self.text.start;
        Cell { start: start as u32, end: (start + value.len()) as u32 }
    }

    /// A position past 4 GiB wraps here, but such a block is refused before it is split.
    fn append(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Cell {
        let start = self.text.len() + self.values.len();
        write(&mut self.values);
        Cell { start: start as u32, end: (self.text.len() + self.values.len()) as u32 }
    }
}

/// Whether a record fits its format, or why not.
pub(crate) type Verdict = Result<(), &'static str>;
