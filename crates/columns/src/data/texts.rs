//! A column of text.

use std::borrow::Cow;

use urlslice_core::{Columns, Tokenizer};

use super::span::{COPY_BYTES, MAX_COLUMN_BYTES, Span};
use crate::error::Error;

/// Cells that point into one buffer: for a raw field, the input itself.
#[derive(Default)]
pub(crate) struct Texts<'a> {
    pub buffer: Cow<'a, [u8]>,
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

    /// As `push`, but quicker for a cell that is a slice of `text`.
    #[inline(always)]
    pub fn push_from(&mut self, text: &[u8], cell: Option<&[u8]>) {
        match cell.and_then(|cell| Span::within(text, cell)) {
            Some(span) => self.push_with(|out| {
                span.append_to(text, out);
                true
            }),
            None => self.push(cell),
        }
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
        Ok(Texts { buffer: self.buffer.into(), spans: self.spans })
    }
}

impl<'a> Texts<'a> {
    pub fn borrowing(buffer: &'a [u8], spans: Vec<Span>) -> Self {
        Self { buffer: buffer.into(), spans }
    }

    pub fn collect<'c>(
        cells: impl Iterator<Item = Option<&'c [u8]>>,
    ) -> Result<Texts<'static>, Error> {
        let mut builder = TextsBuilder::with_rows(cells.size_hint().0);
        cells.for_each(|cell| builder.push(cell));
        builder.finish()
    }

    /// Points into `text` if every cell is a slice of it, and copies the cells otherwise.
    pub fn within<'c>(
        text: &'a [u8],
        cells: impl Iterator<Item = Option<&'c [u8]>> + Clone,
    ) -> Result<Self, Error> {
        let mut spans = Vec::with_capacity(cells.size_hint().0);
        for cell in cells.clone() {
            match cell.map_or(Some(Span::NULL), |cell| Span::within(text, cell)) {
                Some(span) => spans.push(span),
                None => return Self::collect(cells),
            }
        }
        Ok(Self::borrowing(text, spans))
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&[u8]>> {
        let buffer = &*self.buffer;
        self.spans.iter().map(|span| span.get(buffer))
    }

    /// Keeps these rows, each as often as it is listed.
    pub fn select(&mut self, rows: &[u32]) {
        self.spans = rows.iter().map(|&row| self.spans[row as usize]).collect();
    }

    pub fn slice(&self, rows: std::ops::Range<usize>) -> Texts<'_> {
        Texts::borrowing(&self.buffer, self.spans[rows].to_vec())
    }

    /// Splits each cell as a URL, and a null one as if it were empty.
    pub fn split(&self, tokenizer: Tokenizer) -> Result<Columns, Error> {
        let (ranges, mut columns) = (self.spans.iter().map(|span| span.range()), Columns::new());
        tokenizer.split_ranges(&self.buffer, ranges, &mut columns).map_err(|_| Error::TooLarge)?;
        Ok(columns)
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
        let (buffer, mut out) = (&*self.buffer, Vec::with_capacity(self.bytes() + COPY_BYTES));
        for &span in &self.spans {
            span.append_to(buffer, &mut out);
            ended(span, out.len());
        }
        out
    }

    pub fn to_lowercase(&self) -> Texts<'static> {
        let mut copy = self.gathered();
        copy.buffer.to_mut().make_ascii_lowercase();
        copy
    }

    /// Copies the cells or the buffer, whichever is less: a block may point into a whole array.
    pub fn into_owned(self) -> Texts<'static> {
        if matches!(self.buffer, Cow::Borrowed(buffer) if self.bytes() < buffer.len()) {
            return self.gathered();
        }
        Texts { buffer: self.buffer.into_owned().into(), spans: self.spans }
    }

    fn gathered(&self) -> Texts<'static> {
        let mut spans = Vec::with_capacity(self.spans.len());
        let buffer = self.concat(|span, end| spans.push(span.moved_to(end - span.len())));
        Texts { buffer: buffer.into(), spans }
    }
}
