//! Cuts a column, and its bases, into slices that fit a core's cache.

use arrow_array::ArrayRef;
use pyo3::prelude::*;

use crate::error::value_error;

/// About what a core's cache holds, with the columns made of it.
const SLICE_ROWS: usize = 8192;

pub struct Slice {
    pub urls: ArrayRef,
    pub bases: Option<ArrayRef>,
}

impl Slice {
    pub fn halves(&self) -> [Self; 2] {
        let rows = self.urls.len();
        [(0, rows / 2), (rows / 2, rows - rows / 2)].map(|(start, rows)| Self {
            urls: self.urls.slice(start, rows),
            bases: self.bases.as_ref().map(|bases| bases.slice(start, rows)),
        })
    }
}

/// Cuts both columns at the same rows. There is at least one slice, so that types are checked.
pub fn slices(urls: Vec<ArrayRef>, bases: Option<Vec<ArrayRef>>) -> PyResult<Vec<Slice>> {
    let rows = |chunks: &[ArrayRef]| chunks.iter().map(|chunk| chunk.len()).sum::<usize>();
    let mut left = rows(&urls);
    if let Some(count) = bases.as_deref().map(rows).filter(|&count| count != left) {
        return Err(value_error(format!("there are {left} URLs but {count} bases")));
    }
    let (mut urls, mut bases) = (Cursor::new(urls), bases.map(Cursor::new));
    let mut slices = Vec::new();
    while left > 0 || slices.is_empty() {
        let rows =
            urls.contiguous().min(bases.as_mut().map_or(left, Cursor::contiguous)).min(SLICE_ROWS);
        slices.push(Slice {
            urls: urls.take(rows),
            bases: bases.as_mut().map(|bases| bases.take(rows)),
        });
        left -= rows;
    }
    Ok(slices)
}

/// A position in a chunked column.
struct Cursor {
    chunks: Vec<ArrayRef>,
    chunk: usize,
    row: usize,
}

impl Cursor {
    fn new(chunks: Vec<ArrayRef>) -> Self {
        Self { chunks, chunk: 0, row: 0 }
    }

    /// How many of the next rows lie in one chunk.
    fn contiguous(&mut self) -> usize {
        while self.row == self.chunks[self.chunk].len() && self.chunk + 1 < self.chunks.len() {
            (self.chunk, self.row) = (self.chunk + 1, 0);
        }
        self.chunks[self.chunk].len() - self.row
    }

    fn take(&mut self, rows: usize) -> ArrayRef {
        self.row += rows;
        self.chunks[self.chunk].slice(self.row - rows, rows)
    }
}
