//! Runs a shortcut over the rows of a tile.

use std::ops::Range;

use urlslice_core::{Columns, Kernel, Scan, Vectors};

use super::chunk::CHUNK;
use super::marks::{Marks, Pattern};
use super::row::Row;

/// Rows that are answered at a time, so that their text stays in the cache. A block has fewer.
const TILE_ROWS: usize = 8192;

/// With more than this between two URLs on average, each is marked on its own.
const MAX_GAP_BYTES: usize = 256;

/// A quick way to one fact about a URL.
pub(crate) trait Shortcut {
    /// What is to be marked in the block.
    type Pattern: Pattern;

    type Answer: Copy + Default;

    /// The answer for every row without a query, if there is one. Only the other rows are then asked.
    const WITHOUT_QUERY: Option<Self::Answer> = None;

    /// `out` takes a value that is no slice of the block.
    ///
    /// Must be `#[inline(always)]`, to be compiled for the kernel's instructions.
    fn answer(&mut self, row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Self::Answer;
}

/// Some consecutive rows of a block.
#[derive(Clone)]
pub(crate) struct Tile<'a> {
    pub text: &'a [u8],
    pub columns: &'a Columns,
    pub rows: Range<usize>,
}

impl<'a> Tile<'a> {
    pub fn all(text: &'a [u8], columns: &'a Columns) -> impl Iterator<Item = Self> {
        let starts = (0..columns.len()).step_by(TILE_ROWS);
        starts.map(move |first| Self {
            text,
            columns,
            rows: first..columns.len().min(first + TILE_ROWS),
        })
    }

    /// The bytes in which the rows lie, unless so much else lies between them that a pass over it all
    /// would cost more than it saves.
    #[inline(always)]
    fn span_if_dense(&self) -> Option<Range<usize>> {
        let (mut start, mut end, mut bytes) = (u32::MAX, 0, 0);
        let [offsets, lengths] = [self.columns.offset(), self.columns.length()];
        for (&offset, &length) in offsets[self.rows.clone()].iter().zip(&lengths[self.rows.clone()])
        {
            (start, end, bytes) =
                (start.min(offset), end.max(offset + length), bytes + length as usize);
        }
        let span = start as usize..end as usize;
        (span.len() <= bytes + MAX_GAP_BYTES * self.rows.len()).then_some(span)
    }

    /// Lists the indices in the tile of the rows that have a query. Their flags are bytes, so one
    /// comparison finds those of 64 rows.
    #[inline(always)]
    pub(super) fn rows_with_query<'r>(
        &self,
        vectors: impl Vectors,
        list: &'r mut Vec<u32>,
    ) -> &'r [u32] {
        let path_ends = self.columns.path_end()[self.rows.clone()].chunks(CHUNK);
        let groups = path_ends.zip(self.columns.query_end()[self.rows.clone()].chunks(CHUNK));
        list.clear();
        for (first, (path_ends, query_ends)) in (0..).step_by(CHUNK).zip(groups) {
            let mut flags = [0; CHUNK];
            for ((flag, path_end), query_end) in flags.iter_mut().zip(path_ends).zip(query_ends) {
                *flag = u8::from(path_end != query_end);
            }
            let mut found = vectors.equal(vectors.load(&flags), 1);
            list.extend((0..found.count_ones()).map(|_| {
                let index = first + found.trailing_zeros();
                found &= found - 1;
                index
            }));
        }
        list
    }
}

/// The answers for one tile, in buffers that are kept for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stage<A> {
    pub answers: Vec<A>,
    pub written: Vec<u8>,
    marks: Marks,
    with_query: Vec<u32>,
}

impl<A> Stage<A> {
    /// Answers each row. On the scalar kernel it does nothing, and returns false.
    pub fn run(
        &mut self,
        kernel: Kernel,
        tile: Tile<'_>,
        shortcut: impl Shortcut<Answer = A>,
    ) -> bool {
        kernel.scan(Pass { stage: self, tile, shortcut })
    }
}

struct Pass<'a, S: Shortcut> {
    stage: &'a mut Stage<S::Answer>,
    tile: Tile<'a>,
    shortcut: S,
}

impl<S: Shortcut> Scan for Pass<'_, S> {
    type Output = bool;

    fn scalar(self) -> bool {
        false
    }

    #[inline(always)]
    fn vector(self, vectors: impl Vectors) -> bool {
        let Self { stage: Stage { answers, written, marks, with_query }, tile, mut shortcut } =
            self;
        let Tile { text, columns, ref rows } = tile;
        let offsets = &columns.offset()[rows.clone()];
        let mut urls = columns.rows(text);
        if let Some(before) = rows.start.checked_sub(1) {
            urls.nth(before);
        }
        written.clear();
        if let Some(usual) = S::WITHOUT_QUERY {
            const {
                assert!(
                    S::WITHOUT_QUERY.is_none() || S::Pattern::IS_EMPTY,
                    "nothing is marked here"
                )
            };
            answers.clear();
            answers.resize(rows.len(), usual);
            let (answers, mut next) = (&mut answers[..], 0);
            for &index in tile.rows_with_query(vectors, with_query) {
                let (index, marks) = (index as usize, marks.view());
                let Some(url) = urls.nth(index - next) else { break };
                let row = Row { vectors, text, start: offsets[index] as usize, url, marks };
                (answers[index], next) = (shortcut.answer(&row, written), index + 1);
            }
            return true;
        }
        answers.resize(rows.len(), S::Answer::default());
        let whole = if S::Pattern::IS_EMPTY { Some(0..0) } else { tile.span_if_dense() };
        let marked_together = if whole.is_some() { rows.len() } else { 1 };
        for (group, answers) in answers.chunks_mut(marked_together).enumerate() {
            let first = group * marked_together;
            if !S::Pattern::IS_EMPTY {
                let (start, length) = (offsets[first], columns.length()[rows.start + first]);
                let span = whole.clone().unwrap_or(start as usize..(start + length) as usize);
                marks.find::<S::Pattern>(vectors, text, span);
            }
            let marks = marks.view();
            for (answer, &start) in answers.iter_mut().zip(&offsets[first..]) {
                let Some(url) = urls.next() else { break };
                *answer = shortcut
                    .answer(&Row { vectors, text, start: start as usize, url, marks }, written);
            }
        }
        true
    }
}
