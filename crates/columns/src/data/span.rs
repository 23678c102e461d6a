//! Where a text cell lies in its column's buffer.

use std::ops::Range;

use super::buffer::BufferView;

/// The most bytes that a column may hold, which is also Arrow's limit for strings.
pub(crate) const MAX_COLUMN_BYTES: usize = i32::MAX as usize;

/// A null span is also empty, so that writing it as nothing needs no branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    length_and_null: u32,
}

impl Span {
    pub const NULL: Self = Self { start: 0, length_and_null: 1 << 31 };

    #[inline(always)]
    pub fn new(range: Option<Range<usize>>) -> Self {
        range.map_or(Self::NULL, |range| Self {
            start: range.start as u32,
            length_and_null: (range.end - range.start) as u32,
        })
    }

    /// Where `cell` is in `buffer`, if it is a slice of the part that a span can reach.
    #[inline(always)]
    pub fn within(buffer: &[u8], cell: &[u8]) -> Option<Self> {
        let start = cell.as_ptr().addr().checked_sub(buffer.as_ptr().addr())?;
        let end = start + cell.len();
        (end <= buffer.len().min(MAX_COLUMN_BYTES)).then(|| Self::new(Some(start..end)))
    }

    /// A span that is null unless `is_present`. It is branchless, since presence is unpredictable.
    #[inline(always)]
    pub fn when(is_present: bool, start: u32, length: u32) -> Self {
        let mask = u32::from(is_present).wrapping_neg();
        Self {
            start: start & mask,
            length_and_null: length & mask | Self::NULL.length_and_null & !mask,
        }
    }

    /// The same cell, at another place.
    #[inline(always)]
    pub fn moved_to(self, start: usize) -> Self {
        Self { start: start as u32, ..self }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.length_and_null as usize & MAX_COLUMN_BYTES
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.length_and_null == Self::NULL.length_and_null
    }

    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }

    #[inline(always)]
    pub fn get(self, buffer: BufferView<'_>) -> Option<&[u8]> {
        (!self.is_null()).then(|| &self.and_rest(buffer)[..self.len()])
    }

    /// The cell and whatever follows it.
    #[inline(always)]
    pub fn and_rest(self, buffer: BufferView<'_>) -> &[u8] {
        buffer.starting_at(self.start as usize)
    }

    /// Appends the cell. A fixed-size copy and a truncation beat a `memcpy` of variable length.
    #[inline(always)]
    pub fn append_to(self, buffer: BufferView<'_>, out: &mut Vec<u8>) {
        let bytes = self.and_rest(buffer);
        match bytes.first_chunk::<COPY_BYTES>() {
            Some(chunk) if self.len() <= COPY_BYTES => {
                let end = out.len() + self.len();
                out.extend_from_slice(chunk);
                out.truncate(end);
            }
            _ => out.extend_from_slice(&bytes[..self.len()]),
        }
    }

    /// Writes the cell at the start of `out`, and perhaps rubbish up to [`COPY_BYTES`].
    #[inline(always)]
    pub fn write_to(self, buffer: BufferView<'_>, out: &mut [u8]) {
        let bytes = self.and_rest(buffer);
        match (bytes.first_chunk::<COPY_BYTES>(), out.first_chunk_mut()) {
            (Some(chunk), Some(out)) if self.len() <= COPY_BYTES => *out = *chunk,
            _ => out[..self.len()].copy_from_slice(&bytes[..self.len()]),
        }
    }
}

/// The size of the fixed copy in [`Span::append_to`]. Reserve this much spare capacity for it.
pub(crate) const COPY_BYTES: usize = 64;
