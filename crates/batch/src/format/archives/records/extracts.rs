//! Collects the wanted cells of an archive's records into frames, and turns those into rows.

use std::mem;
use std::ops::Range;

use super::http::Response;
use super::pages::{Stored, is_compressed};
use crate::error::Unit;
use crate::format::interface::Parser;
use crate::io::Buffer;
use crate::records::{Malformed, Page, Records};
use crate::settings::Parsing;

/// Why a record is malformed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Flaw {
    cause: &'static str,
    /// The record's headers are intact, so a capture still gives its row.
    pub spares_head: bool,
}

impl Flaw {
    pub const fn in_head(cause: &'static str) -> Self {
        Self { cause, spares_head: false }
    }

    pub const fn in_length(cause: &'static str) -> Self {
        Self { cause, spares_head: true }
    }
}

/// Builds the next frame, record by record.
#[derive(Default)]
pub(crate) struct Keeper {
    text: Buffer,
    extracts: Extracts,
    has_compressed_page: bool,
}

/// The records of one frame, as ranges in the frame's text.
#[derive(Default)]
pub(crate) struct Extracts {
    records: Vec<Extract>,
    cells: Vec<Range<usize>>,
    /// How many records the frame covers, including those that give no row.
    record_count: u64,
}

/// A record that may give a row.
struct Extract {
    records_before: u64,
    /// The indices of its URL and kept columns in `cells`. Empty if only its flaw is reported.
    cells: Range<usize>,
    url_offset: Option<u64>,
    flaw: Option<Flaw>,
    page: Option<Page>,
}

impl Keeper {
    /// How many of the frame's records have been added.
    pub fn record_count(&self) -> u64 {
        self.extracts.record_count
    }

    pub fn frame_bytes(&self) -> Option<usize> {
        let bytes = if self.has_compressed_page {
            usize::MAX
        } else {
            self.text.len() + self.extracts.records.len()
        };
        (self.record_count() > 0).then_some(bytes)
    }

    /// Adds bytes to the frame's text.
    pub fn keep(&mut self, bytes: &[u8]) -> Range<usize> {
        self.text.extend(bytes);
        self.text.len() - bytes.len()..self.text.len()
    }

    /// Adds a record with its URL and kept columns. An empty cell is null.
    pub fn add_capture<'a>(
        &mut self,
        cells: impl Iterator<Item = &'a [u8]>,
        url_offset: Option<u64>,
        flaw: Option<Flaw>,
    ) {
        let first = self.extracts.cells.len();
        for cell in cells {
            let cell = self.keep(cell);
            self.extracts.cells.push(cell);
        }
        let (records_before, cells) = (self.record_count(), first..self.extracts.cells.len());
        self.extracts.records.push(Extract { records_before, cells, url_offset, flaw, page: None });
        self.extracts.record_count += 1;
    }

    /// Adds a record with its content in the URL's place, if that is a page. `cells` start with the URL.
    pub fn add_page<'a>(
        &mut self,
        page: Option<Page>,
        content: Stored<'a>,
        response: &Response<'_>,
        cells: impl Iterator<Item = &'a [u8]>,
        flaw: Option<Flaw>,
    ) {
        if page.is_none() {
            return self.add_other(flaw);
        }
        let cells = [content.bytes].into_iter().chain(cells.skip(1));
        self.add_capture(cells, Some(content.position), flaw);
        if let Some(added) = self.extracts.records.last_mut() {
            added.page = page;
        }
        self.has_compressed_page |= is_compressed(response);
    }

    /// Adds a record that gives no row, or one of nulls if it is malformed.
    pub fn add_other(&mut self, flaw: Option<Flaw>) {
        match flaw {
            Some(_) => self.add_capture([].into_iter(), None, flaw),
            None => self.extracts.record_count += 1,
        }
    }

    /// Returns the frame built so far, and starts an empty one.
    pub fn take(&mut self) -> (Buffer, Extracts) {
        self.has_compressed_page = false;
        (mem::take(&mut self.text), mem::take(&mut self.extracts))
    }
}

impl Extracts {
    /// Adds the rows. `is_capture` filters the records that have cells, by index in the frame.
    pub fn add_rows(
        &self,
        text: &[u8],
        records: &mut Records,
        mut is_capture: impl FnMut(u64) -> bool,
    ) {
        for extract in &self.records {
            let has_cells = !extract.cells.is_empty() && is_capture(extract.records_before);
            if !has_cells && extract.flaw.is_none() {
                continue;
            }
            records.line_count = extract.records_before;
            records.start_row();
            let cells = if has_cells { &self.cells[extract.cells.clone()] } else { &[] };
            for (column, cell) in cells.iter().enumerate() {
                records.set(column, (!cell.is_empty()).then(|| &text[cell.clone()]));
            }
            records.pages.push(extract.page);
            records.offsets.push(extract.url_offset.filter(|_| records.is_set(0)));
            if let Some(Flaw { cause, .. }) = extract.flaw {
                // Unlike a rejected row, this one keeps any cells that it has.
                records.malformed.push(Malformed { row: records.len() - 1, cause });
            }
        }
        records.line_count = self.record_count;
    }
}

impl Parser for Extracts {
    fn parse(&self, text: &[u8], _: &Parsing, records: &mut Records) {
        self.add_rows(text, records, |_| true);
    }

    fn unit(&self) -> Unit {
        Unit::Record
    }
}
