//! The rows that a caller's closure sees.

use std::any::Any;
use std::cell::OnceCell;

use urlslice_core::{Columns, Reading, Url};

use crate::decode::Cells;
use crate::description::BoundInput;
use crate::format::{Format, Parser, without_line_end};
use crate::records::{Cell, Records};

/// Consecutive rows of one input, already split. Methods that take a row panic if there is none.
pub struct Block<'a> {
    pub(crate) input: &'a BoundInput,
    /// What the columns point into. In a run, that is `source` and then `values`.
    pub(crate) text: &'a [u8],
    /// The input's own text.
    pub(crate) source: &'a [u8],
    /// Cells that had to be unescaped or joined. Their positions go on from the end of `source`.
    pub(crate) values: &'a [u8],
    /// Where `source` starts in the file, if it stands there as it is.
    pub(crate) offset: Option<u64>,
    pub(crate) columns: &'a Columns,
    pub(crate) rows: Rows<'a>,
    /// If the rows are only some of a job's links, all of those.
    pub(crate) all_links: Option<&'a Records>,
    pub(crate) null_count: usize,
    pub(crate) header: Option<&'a [u8]>,
    /// What a section has decoded, also where the rows are its links.
    pub(crate) cells: Option<&'a dyn Cells>,
    pub(crate) has_places: bool,
    pub(crate) is_reading_fixed: bool,
    pub(crate) parser: Option<&'a dyn Parser>,
    pub(crate) reading: Reading,
    pub(crate) lines_before: u64,
    /// For a plain list with blank lines, the lines before each row.
    pub(crate) row_lines: OnceCell<Vec<u64>>,
}

/// What is known of a block's rows, beside their cuts.
#[derive(Clone, Copy)]
pub(crate) enum Rows<'a> {
    /// Each is a line that holds just a URL.
    List,
    Records(&'a Records),
    Decoded(&'a dyn Cells),
}

/// Where a link was found. This serves `urlslice-columns`, and is no stable API.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    /// The same for the links of one record. Where there are [`cells`](Block::cells), it is their row.
    pub record: u32,
    /// The record's own URL.
    pub page: Option<&'a [u8]>,
    /// The page's `<base>`, as it is written.
    pub base: Option<&'a [u8]>,
    /// The link is from HTML, and not from a text or a sitemap.
    pub is_in_page: bool,
    /// An HTML link, to be parsed by the WHATWG rules because no reading was set.
    pub is_for_browser: bool,
    /// The row is no link, but stands for a record that has none.
    pub is_placeholder: bool,
}

impl<'a> Block<'a> {
    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    /// The input's name.
    pub fn source(&self) -> &'a str {
        &self.input.profile.name
    }

    /// The input's place among those of the run.
    #[doc(hidden)]
    pub fn input_index(&self) -> usize {
        self.input.index
    }

    /// Whether the input is compressed.
    #[doc(hidden)]
    pub fn is_compressed(&self) -> bool {
        self.input.profile.description.compression.is_some()
    }

    /// The input's format, as it was given or detected.
    pub fn format(&self) -> Format {
        self.input.profile.description.format
    }

    /// The reading in which the URLs were split.
    pub fn reading(&self) -> Reading {
        self.reading
    }

    /// The buffer that [`columns`](Self::columns) point into.
    pub fn text(&self) -> &'a [u8] {
        self.text
    }

    /// The cuts of every row. A row without a URL has length 0.
    pub fn columns(&self) -> &'a Columns {
        self.columns
    }

    /// Whether a row has a URL. A malformed record has none.
    #[inline]
    pub fn has_url(&self, row: usize) -> bool {
        match self.rows {
            Rows::List => true,
            Rows::Records(records) => records.cells[row * records.width].range().is_some(),
            Rows::Decoded(cells) => cells.urls()[row].is_some(),
        }
    }

    /// How many rows have no URL.
    pub fn null_count(&self) -> usize {
        self.null_count
    }

    /// Each row's URL.
    #[inline]
    pub fn urls(&self) -> impl ExactSizeIterator<Item = Option<Url<'a>>> {
        self.columns.rows(self.text).enumerate().map(|(row, url)| self.has_url(row).then_some(url))
    }

    /// A row's value in the kept column with this index, in the order of
    /// [`Reader::keep`](crate::Reader::keep).
    #[inline]
    pub fn kept(&self, row: usize, index: usize) -> Option<&'a [u8]> {
        match self.rows {
            Rows::List => None,
            Rows::Records(records) => {
                let cells = &records.cells[row * records.width..][1..records.width];
                self.cell(*cells.get(index)?)
            }
            Rows::Decoded(cells) => cells.kept(row, index),
        }
    }

    /// Whether the values of a kept column are JSON as it is written.
    #[doc(hidden)]
    pub fn is_json(&self, index: usize) -> bool {
        self.input.is_json.get(index) == Some(&true)
    }

    /// What a [`Section`](crate::decode::Section) has decoded, if that is of this type.
    #[doc(hidden)]
    pub fn cells<T: Cells>(&self) -> Option<&'a T> {
        (self.cells? as &dyn Any).downcast_ref()
    }

    /// Whether the rows have a source, a line and an offset. Those of an array have not.
    #[doc(hidden)]
    pub fn has_places(&self) -> bool {
        self.has_places
    }

    /// Whether the rows are links, of which a record may have any number.
    pub fn has_links(&self) -> bool {
        self.input.profile.description.has_links
    }

    #[doc(hidden)]
    #[inline]
    pub fn link(&self, row: usize) -> Option<Link<'a>> {
        let Rows::Records(records) = self.rows else { return None };
        let place = records.links.get(row)?;
        Some(Link {
            record: place.record,
            page: self.cell(place.page),
            base: self.cell(place.base),
            is_in_page: place.is_in_page,
            is_placeholder: place.is_placeholder,
            is_for_browser: place.is_in_page && !self.is_reading_fixed,
        })
    }

    /// Every link of the record that a row's link is from, even if another block has its row.
    #[doc(hidden)]
    pub fn links_of_record(&self, row: usize) -> impl Iterator<Item = &'a [u8]> {
        let own = if let Rows::Records(records) = self.rows { Some(records) } else { None };
        let found = self.all_links.or(own).zip(self.link(row));
        found.into_iter().flat_map(|(all, Link { record, .. })| {
            let first = all.links.partition_point(|link| link.record < record);
            let rows =
                (first..all.links.len()).take_while(move |&row| all.links[row].record == record);
            rows.filter_map(|row| self.cell(all.cells[row * all.width]))
        })
    }

    /// Where a row's URL starts in its file's decompressed text, if it stands there as it is.
    /// A link may have entities there.
    #[inline]
    pub fn offset(&self, row: usize) -> Option<u64> {
        let start = match self.rows {
            Rows::Records(records) => {
                if let Some(link) = records.links.get(row) {
                    return Some(self.offset? + link.position?);
                } else if let Some(&offset) = records.offsets.get(row) {
                    return offset;
                }
                records.cells[row * records.width].range()?.start
            }
            Rows::List | Rows::Decoded(_) => self.columns.offset()[row] as usize,
        };
        self.offset.filter(|_| start < self.source.len()).map(|offset| offset + start as u64)
    }

    /// What to add to each offset of the [`columns`](Self::columns), if that gives every row's
    /// [`offset`](Self::offset).
    #[doc(hidden)]
    pub fn common_offset(&self) -> Option<u64> {
        let last = self.columns.offset().iter().fold(0, |last, &start| last.max(start));
        self.offset
            .filter(|_| matches!(self.rows, Rows::List) && (last as usize) < self.source.len())
    }

    /// The line on which a row starts, or its record's number in a binary format, from 1.
    pub fn line(&self, row: usize) -> u64 {
        let before_row = match self.rows {
            Rows::Records(records) => records.lines[row],
            Rows::Decoded(_) => row as u64,
            Rows::List if self.columns.line_count() == self.len() => row as u64,
            Rows::List => self.row_lines.get_or_init(|| self.count_row_lines())[row],
        };
        self.lines_before + before_row + 1
    }

    /// A row's record as written, without its line end. Binary formats and WARC have none.
    pub fn record(&self, row: usize) -> Option<&'a [u8]> {
        match self.rows {
            Rows::Records(records) => return self.cell(*records.raw.get(row)?),
            Rows::Decoded(_) => return None,
            Rows::List => {}
        }
        let (before, rest) = self.text.split_at(self.columns.offset()[row] as usize);
        let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let end = before.len() + memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        Some(without_line_end(&self.text[start..end]))
    }

    /// The line that names these rows' columns, if the input has one.
    pub fn header(&self) -> Option<&'a [u8]> {
        self.header
    }

    #[inline]
    fn cell(&self, cell: Cell) -> Option<&'a [u8]> {
        cell.bytes(self.source, self.values)
    }

    fn count_row_lines(&self) -> Vec<u64> {
        let mut ends = memchr::memchr_iter(b'\n', self.text).peekable();
        let mut lines = 0;
        let lines_before = |&offset: &u32| {
            while ends.next_if(|&end| end < offset as usize).is_some() {
                lines += 1;
            }
            lines
        };
        self.columns.offset().iter().map(lines_before).collect()
    }
}
