//! The cuts of many URLs, stored as one column for each cut.

use std::ops::Range;

use crate::cuts::{Head, Tail};
use crate::{Cuts, Part, Text, Url};

/// Columns grow by a multiple of this, so that adding rows one by one seldom resizes them.
const GROWTH_ROWS: usize = 256;

/// The [`Cuts`] of many URLs, one slice per cut. Each split replaces the rows and keeps the memory.
#[derive(Clone, Default)]
pub struct Columns {
    pub(crate) len: usize,
    pub(crate) line_count: usize,
    // Every vector has the same length, at least `len`, so kernels write rows without pushing.
    pub(crate) offset: Vec<u32>,
    pub(crate) scheme_end: Vec<u32>,
    pub(crate) authority_start: Vec<u32>,
    pub(crate) host_start: Vec<u32>,
    pub(crate) host_end: Vec<u32>,
    pub(crate) path_start: Vec<u32>,
    pub(crate) path_end: Vec<u32>,
    pub(crate) query_end: Vec<u32>,
    pub(crate) length: Vec<u32>,
    pub(crate) escaped: Vec<bool>,
}

macro_rules! cut_columns {
    ($($name:ident),*) => {$(
        #[doc = concat!("[`Cuts::", stringify!($name), "`] of each row.")]
        #[inline]
        pub fn $name(&self) -> &[u32] {
            &self.$name[..self.len]
        }
    )*};
}

impl Columns {
    /// Columns with no rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// How many lines the last split read, blank ones included. It is 0 after splitting ranges.
    pub fn line_count(&self) -> usize {
        self.line_count
    }

    /// Where each URL starts in the buffer that was split.
    #[inline]
    pub fn offset(&self) -> &[u32] {
        &self.offset[..self.len]
    }

    cut_columns!(scheme_end, authority_start, host_start, host_end);
    cut_columns!(path_start, path_end, query_end, length);

    /// Whether each URL holds a `%`.
    #[inline]
    pub fn escaped(&self) -> &[bool] {
        &self.escaped[..self.len]
    }

    /// The cuts of one row.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn cuts(&self, row: usize) -> Cuts {
        self.view().cuts(row)
    }

    /// One row as a URL in `text`, the buffer that was split.
    ///
    /// # Panics
    /// If there is no such row, or its bytes are not in `text`.
    #[inline]
    pub fn row<'t, T: Text + ?Sized>(&self, text: &'t T, row: usize) -> Url<'t, T::Slice> {
        let (start, cuts) = (self.offset()[row] as usize, self.cuts(row));
        Url::new(&text.as_text()[start..start + cuts.length], cuts)
    }

    /// Every row as a URL in `text`, the buffer that was split.
    ///
    /// # Panics
    /// If a row's bytes are not in `text`.
    #[inline]
    pub fn rows<'t, T: Text + ?Sized>(
        &self,
        text: &'t T,
    ) -> impl ExactSizeIterator<Item = Url<'t, T::Slice>> {
        let text = text.as_text();
        self.each(
            #[inline(always)]
            move |start, cuts| Url::new(&text[start..start + cuts.length], cuts),
        )
    }

    /// Where `part` of each row lies in the buffer that was split, or `None` if it is absent.
    #[inline]
    pub fn ranges(&self, part: Part) -> impl ExactSizeIterator<Item = Option<Range<usize>>> {
        self.each(
            #[inline(always)]
            move |start, cuts| cuts.range(part).map(|range| start + range.start..start + range.end),
        )
    }

    /// A copy of these `rows`.
    ///
    /// # Panics
    /// If there are no such rows.
    #[doc(hidden)]
    pub fn select(&self, rows: impl ExactSizeIterator<Item = usize> + Clone) -> Self {
        let copy = |column: &[u32]| rows.clone().map(|row| column[row]).collect();
        Self {
            len: rows.len(),
            line_count: self.line_count,
            offset: copy(self.offset()),
            scheme_end: copy(self.scheme_end()),
            authority_start: copy(self.authority_start()),
            host_start: copy(self.host_start()),
            host_end: copy(self.host_end()),
            path_start: copy(self.path_start()),
            path_end: copy(self.path_end()),
            query_end: copy(self.query_end()),
            length: copy(self.length()),
            escaped: rows.clone().map(|row| self.escaped()[row]).collect(),
        }
    }

    /// Gives each of these `rows` the offset and cuts of the next row of `others`, which were split
    /// from the same buffer.
    ///
    /// # Panics
    /// If there is no such row.
    #[doc(hidden)]
    pub fn replace_rows(&mut self, rows: impl IntoIterator<Item = usize>, others: &Self) {
        for (row, (&offset, cuts)) in
            rows.into_iter().zip(others.offset().iter().zip(others.each(|_, cuts| cuts)))
        {
            assert!(row < self.len, "there is no row {row}");
            let Cuts { scheme_end, authority_start, host_start, host_end, path_start, .. } = cuts;
            let Cuts { path_end, query_end, length, escaped, .. } = cuts;
            self.set_head(
                row,
                Head { scheme_end, authority_start, host_start, host_end, path_start },
            );
            self.set_tail(row, Tail { path_end, query_end, escaped });
            (self.offset[row], self.length[row]) = (offset, length as u32);
        }
    }

    /// Copies the URLs out of `text`, back to back, and makes the rows those of the copy.
    ///
    /// # Panics
    /// If a row's bytes are not in `text`, or the copy has over 4 GiB.
    #[must_use]
    #[doc(hidden)]
    pub fn gather(&mut self, text: &[u8]) -> Vec<u8> {
        let mut copy =
            Vec::with_capacity(self.length().iter().map(|&length| length as usize).sum());
        for row in 0..self.len {
            let url = &text[self.url_range(row)];
            self.offset[row] = copy.len().try_into().expect("offsets have 32 bits");
            copy.extend_from_slice(url);
        }
        copy
    }

    #[inline(always)]
    fn each<T>(&self, make: impl Fn(usize, Cuts) -> T) -> impl ExactSizeIterator<Item = T> {
        Rows { view: self.view(), rows: 0..self.len, make }
    }

    /// Slicing every column to one length leaves a loop with a single bounds check.
    #[inline(always)]
    fn view(&self) -> View<'_> {
        View {
            offset: self.offset(),
            scheme_end: self.scheme_end(),
            authority_start: self.authority_start(),
            host_start: self.host_start(),
            host_end: self.host_end(),
            path_start: self.path_start(),
            path_end: self.path_end(),
            query_end: self.query_end(),
            length: self.length(),
            escaped: self.escaped(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
        self.line_count = 0;
    }

    /// Makes rows `0..rows` writable.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, rows: usize) {
        if rows > self.offset.len() {
            self.grow(rows);
        }
    }

    #[cold]
    fn grow(&mut self, rows: usize) {
        let rows = rows.next_multiple_of(GROWTH_ROWS);
        for column in [
            &mut self.offset,
            &mut self.scheme_end,
            &mut self.authority_start,
            &mut self.host_start,
            &mut self.host_end,
            &mut self.path_start,
            &mut self.path_end,
            &mut self.query_end,
            &mut self.length,
        ] {
            column.resize(rows, 0);
        }
        self.escaped.resize(rows, false);
    }

    /// Adds so many `rows`, each with the offset 0.
    #[inline(always)]
    pub(crate) fn append(&mut self, rows: usize, mut cuts_of: impl FnMut(usize) -> Cuts) {
        let first = self.len;
        self.make_room(first + rows);
        self.len += rows;
        self.offset[first..][..rows].fill(0);
        let [
            scheme_end,
            authority_start,
            host_start,
            host_end,
            path_start,
            path_end,
            query_end,
            length,
        ] = [
            &mut self.scheme_end[first..][..rows],
            &mut self.authority_start[first..][..rows],
            &mut self.host_start[first..][..rows],
            &mut self.host_end[first..][..rows],
            &mut self.path_start[first..][..rows],
            &mut self.path_end[first..][..rows],
            &mut self.query_end[first..][..rows],
            &mut self.length[first..][..rows],
        ];
        for (row, escaped) in self.escaped[first..][..rows].iter_mut().enumerate() {
            let cuts = cuts_of(row);
            scheme_end[row] = cuts.scheme_end as u32;
            authority_start[row] = cuts.authority_start as u32;
            host_start[row] = cuts.host_start as u32;
            host_end[row] = cuts.host_end as u32;
            path_start[row] = cuts.path_start as u32;
            path_end[row] = cuts.path_end as u32;
            query_end[row] = cuts.query_end as u32;
            length[row] = cuts.length as u32;
            *escaped = cuts.escaped;
        }
    }

    #[inline(always)]
    pub(crate) fn url_range(&self, row: usize) -> Range<usize> {
        let start = self.offset[row] as usize;
        start..start + self.length[row] as usize
    }

    #[inline(always)]
    pub(crate) fn set_head(&mut self, row: usize, head: Head) {
        self.scheme_end[row] = head.scheme_end as u32;
        self.authority_start[row] = head.authority_start as u32;
        self.host_start[row] = head.host_start as u32;
        self.host_end[row] = head.host_end as u32;
        self.path_start[row] = head.path_start as u32;
    }

    #[inline(always)]
    pub(crate) fn set_tail(&mut self, row: usize, tail: Tail) {
        self.path_end[row] = tail.path_end as u32;
        self.query_end[row] = tail.query_end as u32;
        self.escaped[row] = tail.escaped;
    }
}

#[derive(Clone, Copy, PartialEq)]
struct View<'a> {
    offset: &'a [u32],
    scheme_end: &'a [u32],
    authority_start: &'a [u32],
    host_start: &'a [u32],
    host_end: &'a [u32],
    path_start: &'a [u32],
    path_end: &'a [u32],
    query_end: &'a [u32],
    length: &'a [u32],
    escaped: &'a [bool],
}

impl View<'_> {
    #[inline(always)]
    fn cuts(&self, row: usize) -> Cuts {
        Cuts {
            scheme_end: self.scheme_end[row] as usize,
            authority_start: self.authority_start[row] as usize,
            host_start: self.host_start[row] as usize,
            host_end: self.host_end[row] as usize,
            path_start: self.path_start[row] as usize,
            path_end: self.path_end[row] as usize,
            query_end: self.query_end[row] as usize,
            length: self.length[row] as usize,
            escaped: self.escaped[row],
        }
    }
}

/// Like `map`, but always inlined: passing a row through memory costs more than splitting it.
struct Rows<'a, F> {
    view: View<'a>,
    rows: Range<usize>,
    make: F,
}

impl<T, F: Fn(usize, Cuts) -> T> Iterator for Rows<'_, F> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        self.nth(0)
    }

    #[inline(always)]
    fn nth(&mut self, skipped: usize) -> Option<T> {
        let row = self.rows.nth(skipped)?;
        Some((self.make)(self.view.offset[row] as usize, self.view.cuts(row)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rows.size_hint()
    }
}

impl<T, F: Fn(usize, Cuts) -> T> ExactSizeIterator for Rows<'_, F> {}

/// Columns are equal when their rows are.
impl PartialEq for Columns {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl Eq for Columns {}

impl std::fmt::Debug for Columns {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.each(|offset, cuts| (offset, cuts))).finish()
    }
}
