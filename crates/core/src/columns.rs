use std::ops::Range;

use crate::cuts::{Head, Tail};
use crate::{Cuts, Part, Text, Url};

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
        assert!(row < self.len, "row {row} of {}", self.len);
        self.all_cuts(row..row + 1).next().unwrap_or_default().1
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
        self.all_cuts(0..self.len)
            .map(move |(start, cuts)| Url::new(&text[start..start + cuts.length], cuts))
    }

    /// Where `part` of each row lies in the buffer that was split, or `None` if it is absent.
    #[inline]
    pub fn ranges(&self, part: Part) -> impl ExactSizeIterator<Item = Option<Range<usize>>> {
        self.all_cuts(0..self.len).map(move |(start, cuts)| {
            cuts.range(part).map(|range| start + range.start..start + range.end)
        })
    }

    /// Slicing every column first leaves the loop without bounds checks.
    #[inline(always)]
    fn all_cuts(&self, rows: Range<usize>) -> impl ExactSizeIterator<Item = (usize, Cuts)> {
        let offset = &self.offset[rows.clone()];
        let scheme_end = &self.scheme_end[rows.clone()];
        let authority_start = &self.authority_start[rows.clone()];
        let host_start = &self.host_start[rows.clone()];
        let host_end = &self.host_end[rows.clone()];
        let path_start = &self.path_start[rows.clone()];
        let path_end = &self.path_end[rows.clone()];
        let query_end = &self.query_end[rows.clone()];
        let length = &self.length[rows.clone()];
        let escaped = &self.escaped[rows];
        (0..offset.len()).map(
            #[inline(always)]
            move |row| {
                let cuts = Cuts {
                    scheme_end: scheme_end[row] as usize,
                    authority_start: authority_start[row] as usize,
                    host_start: host_start[row] as usize,
                    host_end: host_end[row] as usize,
                    path_start: path_start[row] as usize,
                    path_end: path_end[row] as usize,
                    query_end: query_end[row] as usize,
                    length: length[row] as usize,
                    escaped: escaped[row],
                };
                (offset[row] as usize, cuts)
            },
        )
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
        let rows = rows.next_multiple_of(256);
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

/// Columns are equal when their rows are.
impl PartialEq for Columns {
    fn eq(&self, other: &Self) -> bool {
        self.all_cuts(0..self.len).eq(other.all_cuts(0..other.len))
    }
}

impl Eq for Columns {}

impl std::fmt::Debug for Columns {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.all_cuts(0..self.len)).finish()
    }
}
