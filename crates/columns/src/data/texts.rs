//! A column of text.

use std::borrow::Cow;

use urlslice_core::{Columns, Tokenizer};

use super::buffer::TextBuffer;
use super::escape;
use super::span::{COPY_BYTES, MAX_COLUMN_BYTES, Span};
use crate::error::Error;

/// Cells that point into one buffer: for a raw field, the input itself.
#[derive(Default)]
pub(crate) struct Texts<'a> {
    pub buffer: TextBuffer<'a>,
    pub spans: Vec<Span>,
}

/// Builds a column by copying cells into a new buffer.
#[derive(Default)]
pub(crate) struct TextsBuilder {
    buffer: Vec<u8>,
    spans: Vec<Span>,
}

impl TextsBuilder {
    pub fn with_rows(rows: usize) -> Self {
        Self { buffer: Vec::with_capacity(16 * rows), spans: Vec::with_capacity(rows) }
    }

    #[inline]
    pub fn push(&mut self, cell: Option<&[u8]>) {
        self.push_with(|out| cell.map(|cell| out.extend_from_slice(cell)).is_some());
    }

    /// Adds what `write` appends, or null if it returns false.
    #[inline(always)]
    pub fn push_with(&mut self, write: impl FnOnce(&mut Vec<u8>) -> bool) {
        let start = self.buffer.len();
        let is_present = write(&mut self.buffer);
        self.spans.push(Span::new(is_present.then_some(start..self.buffer.len())));
    }

    pub fn finish(self) -> Result<Texts<'static>, Error> {
        if self.buffer.len() > MAX_COLUMN_BYTES {
            return Err(Error::TooLarge);
        }
        Ok(Texts { buffer: TextBuffer::new(self.buffer), spans: self.spans })
    }
}

/// Builds a column of cells that are mostly slices of one text, and copies only the others.
pub(crate) struct SlicesBuilder<'a> {
    text: &'a [u8],
    added: Vec<u8>,
    spans: Vec<Span>,
}

impl<'a> SlicesBuilder<'a> {
    pub fn new(text: &'a [u8], rows: usize) -> Self {
        Self { text, added: Vec::new(), spans: Vec::with_capacity(rows) }
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Option<&[u8]>) {
        let span = cell.map_or(Span::NULL, |cell| {
            Span::within(self.text, cell).unwrap_or_else(|| self.add(cell))
        });
        self.spans.push(span);
    }

    fn add(&mut self, cell: &[u8]) -> Span {
        let start = self.text.len() + self.added.len();
        self.added.extend_from_slice(cell);
        Span::new(Some(start..start + cell.len()))
    }

    pub fn finish(self) -> Result<Texts<'a>, Error> {
        let Self { text, added, spans } = self;
        if added.len() > MAX_COLUMN_BYTES || u32::try_from(text.len() + added.len()).is_err() {
            return Err(Error::TooLarge);
        }

        Ok(Texts { buffer: TextBuffer { main: text.into(), added: added.into() }, spans })
    }
}

impl<'a> Texts<'a> {
    pub fn borrowing(buffer: &'a [u8], spans: Vec<Span>) -> Self {
        Self { buffer: TextBuffer::new(buffer), spans }
    }

    pub fn collect<'c>(
        cells: impl Iterator<Item = Option<&'c [u8]>>,
    ) -> Result<Texts<'static>, Error> {
        let mut builder = TextsBuilder::with_rows(cells.size_hint().0);
        cells.for_each(|cell| builder.push(cell));
        builder.finish()
    }

    /// Points into `text` for each cell that is a slice of it, and copies the others.
    pub fn within<'c>(
        text: &'a [u8],
        cells: impl Iterator<Item = Option<&'c [u8]>>,
    ) -> Result<Self, Error> {
        let mut builder = SlicesBuilder::new(text, cells.size_hint().0);
        cells.for_each(|cell| builder.push(cell));
        builder.finish()
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        self.spans[row].get(self.buffer.view())
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&[u8]>> {
        let buffer = self.buffer.view();
        self.spans.iter().map(move |span| span.get(buffer))
    }

    /// A copy in which the bytes that are not UTF-8 have become `%XX`.
    pub fn escaped_to_utf8(&self) -> Result<Texts<'static>, Error> {
        let mut escaped = TextsBuilder::with_rows(self.spans.len());
        for cell in self.iter() {
            escaped.push(cell.map(escape::utf8).as_deref().map(str::as_bytes));
        }
        escaped.finish()
    }

    /// Keeps these rows, each as often as it is listed.
    pub fn select(&mut self, rows: &[u32]) {
        self.spans = rows.iter().map(|&row| self.spans[row as usize]).collect();
    }

    pub fn slice(&self, rows: std::ops::Range<usize>) -> Texts<'_> {
        Texts { buffer: self.buffer.borrowed(), spans: self.spans[rows].to_vec() }
    }

    /// Splits each cell as a URL, and a null one as if it were empty. Gives the text of the cuts too.
    pub fn split(self, tokenizer: Tokenizer) -> Result<(Cow<'a, [u8]>, Columns), Error> {
        let (text, mut columns) = (self.buffer.into_whole(), Columns::new());
        let ranges = self.spans.iter().map(|span| span.range());
        tokenizer.split_ranges(&text, ranges, &mut columns).map_err(|_| Error::TooLarge)?;
        Ok((text, columns))
    }

    /// Whether each cell is null. The vector is empty if none is.
    pub fn nulls(&self) -> Vec<bool> {
        let nulls = self.spans.iter().map(|span| span.is_null());
        if nulls.clone().any(|is_null| is_null) { nulls.collect() } else { Vec::new() }
    }

    /// The length of all cells together.
    pub fn bytes(&self) -> usize {
        self.spans.iter().map(|span| span.len()).sum()
    }

    /// Concatenates the cells, and calls `ended` with each one's span and its end in the result.
    #[inline]
    pub fn concat(&self, mut ended: impl FnMut(Span, usize)) -> Vec<u8> {
        let (buffer, mut out) = (self.buffer.view(), Vec::with_capacity(self.bytes() + COPY_BYTES));
        for &span in &self.spans {
            span.append_to(buffer, &mut out);
            ended(span, out.len());
        }
        out
    }

    pub fn to_lowercase(&self) -> Texts<'static> {
        let mut copy = self.gathered();
        copy.buffer.main.to_mut().make_ascii_lowercase();
        copy
    }

    /// Copies the cells or the buffer, whichever is less: a block may point into a whole array.
    pub fn into_owned(self) -> Texts<'static> {
        if matches!(self.buffer.main, Cow::Borrowed(_)) && self.bytes() < self.buffer.len() {
            return self.gathered();
        }
        Texts { buffer: self.buffer.into_owned(), spans: self.spans }
    }

    /// A copy whose cells lie side by side, in order.
    pub fn gathered(&self) -> Texts<'static> {
        let mut spans = Vec::with_capacity(self.spans.len());
        let buffer = self.concat(|span, end| spans.push(span.moved_to(end - span.len())));
        Texts { buffer: TextBuffer::new(buffer), spans }
    }
}
