//! String views that point into the input, so that a raw field is not copied.

use std::hint::select_unpredictable;
use std::ops::Range;

use arrow_array::StringViewArray;
use arrow_array::builder::make_view;
use arrow_buffer::{Buffer, NullBuffer};

use crate::data::{Span, Texts};
use crate::input::TextColumn;

/// A view holds a cell of up to this many bytes itself.
const MAX_INLINE: usize = 12;

/// By their number, the mask of a word's first bytes.
static FIRST_BYTES: [u128; MAX_INLINE + 1] = {
    let (mut masks, mut count) = ([0; MAX_INLINE + 1], 0);
    while count <= MAX_INLINE {
        masks[count] = (1 << (8 * count)) - 1;
        count += 1;
    }
    masks
};

/// A view holds a cell's length and offset as signed 32-bit numbers.
const MAX_SHARED_BYTES: usize = i32::MAX as usize;

/// Text is shared only if the URLs fill at least one in this many of its bytes.
const MAX_SPREAD: usize = 4;

/// The stretch of the input that holds the URLs, as a buffer that results can keep.
pub(crate) struct SharedText<'a> {
    input: &'a [u8],
    start: usize,
    /// `input` from `start` on, and also the content of `buffer`.
    text: &'a str,
    buffer: Buffer,
}

impl<'a> SharedText<'a> {
    /// `None` if the stretch is too long or not UTF-8, or is mostly something else than these URLs.
    pub fn new(urls: &'a TextColumn) -> Option<Self> {
        let filled = urls.cells.iter().flatten().filter(|cell| !cell.is_empty()).cloned();
        let stretch = filled.clone().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
        let (start, length) = (stretch.start as usize, stretch.len());
        if length > MAX_SHARED_BYTES || length / MAX_SPREAD > filled.map(|cell| cell.len()).sum() {
            return None;
        }
        let text = simdutf8::basic::from_utf8(&urls.text[start..][..length]).ok()?;
        Some(Self {
            input: &urls.text,
            start,
            text,
            buffer: urls.text.slice_with_length(start, length),
        })
    }

    /// `None` unless every cell is a slice of this text.
    pub fn views(&self, cells: &Texts<'_>, nulls: Option<NullBuffer>) -> Option<StringViewArray> {
        if !std::ptr::eq(self.input, &*cells.buffer.main) || !cells.buffer.added.is_empty() {
            return None;
        }
        let mut are_slices = true;
        let view = |span: &Span| {
            self.view(span.range()).unwrap_or_else(|| {
                are_slices = false;
                0
            })
        };
        let views: Vec<u128> = cells.spans.iter().map(view).collect();
        if !are_slices {
            return None;
        }
        assert!(nulls.as_ref().is_none_or(|nulls| nulls.len() == views.len()));
        // Checking each cell again would take longer than all the rest.
        #[expect(unsafe_code)]
        // SAFETY: each view is that of a slice which `str::get` found in `text`, and so
        // is UTF-8. Buffer 0 has the bytes of `text`, and `new` has checked that any length or offset
        // in them fits a view. There is a null bit for each view, or none.
        Some(unsafe {
            StringViewArray::new_unchecked(views.into(), [self.buffer.clone()].into(), nulls)
        })
    }

    /// As `make_view`, but with no branch on the length. A view's four 32-bit words are:
    ///
    /// ```text
    /// up to 12 bytes   length | the cell, then zeros
    /// more             length | its first 4 bytes | buffer 0 | offset
    /// ```
    #[inline(always)]
    fn view(&self, in_input: Range<usize>) -> Option<u128> {
        // An empty cell may lie anywhere, and whether a URL has a query is hard to predict.
        let start = select_unpredictable(in_input.is_empty(), self.start, in_input.start);
        let offset = start.checked_sub(self.start)?;
        let cell = self.text.get(offset..offset + in_input.len())?.as_bytes();
        let Some(&bytes) = self.text.as_bytes()[offset..].first_chunk() else {
            return Some(make_view(cell, 0, offset as u32));
        };
        let is_inline = cell.len() <= MAX_INLINE;
        let (kept, offset) = select_unpredictable(is_inline, (cell.len(), 0), (4, offset));
        let start = u128::from_le_bytes(bytes) & FIRST_BYTES[kept];
        Some(cell.len() as u128 | start << 32 | (offset as u128) << 96)
    }
}
