//! The second vector stage: a field of many rows at once.
//!
//! For most URLs a field's value is plain to see. A URL with no odd byte is valid, it is its own
//! normal form, and its origin is its first bytes. So this stage looks for the exceptions, in two ways:
//!
//! - [`marks`] classifies all bytes of the block in one pass, without regard to rows. Then it takes
//!   a few instructions to ask how many marks a row has, however long it is.
//! - [`Row::chunk_at`] loads the 64 bytes at one place of a row, such as its head.
//!
//! Each [`Shortcut`] turns those into an [`Answer`], or leaves the row to the field's function in
//! `families`. That function is the reference, and the scalar kernel uses nothing else.

mod all_pairs;
mod canonical;
mod grammar;
mod marks;
mod pairs;
mod param;
mod paths;
mod row;
mod surt;

use std::ops::Range;

pub(crate) use all_pairs::AllPairs;
use marks::{Marks, Pattern};
pub(crate) use pairs::PairSorter;
use row::Row;
use urlslice_core::{Columns, Scan, Vectors};

use crate::context::Context;
use crate::{Field, Value};

/// Bytes in a chunk. A mask has one bit for each, the lowest for the first.
const CHUNK: usize = 64;

/// Rows that are answered at a time, so that their text stays in the cache. A block has fewer.
pub(crate) const TILE_ROWS: usize = 8192;

/// A row's value, if a shortcut has found it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Answer {
    Unknown,
    Boolean(bool),
    /// A slice of the block, or null. One variant for both spares a branch that is hard to predict.
    Slice {
        start: u32,
        end: u32,
        is_null: bool,
    },
    /// The start and end of a slice of [`Answers::written`].
    Written(u32, u32),
}

impl Answer {
    const NULL: Self = Self::Slice { start: 0, end: 0, is_null: true };

    #[inline(always)]
    fn slice(range: Range<usize>, is_null: bool) -> Self {
        Self::Slice { start: range.start as u32, end: range.end as u32, is_null }
    }

    /// What has been appended to `out` since it had this length.
    #[inline(always)]
    fn since(start: usize, out: &[u8]) -> Self {
        u32::try_from(out.len()).map_or(Self::Unknown, |end| Self::Written(start as u32, end))
    }
}

/// A quick way to one field.
trait Shortcut {
    /// What is to be marked in the block.
    type Pattern: Pattern;

    /// The field is null without a query, so only the rows that have one are asked.
    const NEEDS_QUERY: bool = false;

    /// Must be `#[inline(always)]`, to be compiled for the kernel's instructions.
    fn answer(&mut self, row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Answer;
}

/// The answers for one tile of rows, in buffers that are kept for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Answers {
    of_rows: Vec<Answer>,
    written: Vec<u8>,
    marks: Marks,
    /// Room for the indices of the rows that have a query.
    with_query: Vec<u32>,
}

impl Answers {
    /// Answers these `rows`. Returns false if there is no shortcut for them.
    pub fn find(
        &mut self,
        field: &Field,
        text: &[u8],
        columns: &Columns,
        rows: Range<usize>,
        context: &mut Context,
    ) -> bool {
        let (kernel, tile) = (context.kernel, Tile { text, columns, rows, answers: self });
        match field {
            Field::Valid => kernel.scan(Pass(tile, grammar::Valid)),
            Field::Problem | Field::ProblemAt => kernel.scan(Pass(tile, grammar::Problem)),
            Field::Normalized => kernel.scan(Pass(tile, grammar::Normalized)),
            Field::Origin => kernel.scan(Pass(tile, grammar::Origin)),
            Field::Extension => kernel.scan(Pass(tile, paths::Extension)),
            Field::Route => kernel.scan(Pass(tile, paths::Route)),
            Field::Canonical => kernel.scan(Pass(tile, canonical::Canonical(context))),
            Field::Surt => kernel.scan(Pass(tile, surt::Surt(context))),
            Field::Param(key) => {
                param::Param::new(key, context).is_some_and(|param| kernel.scan(Pass(tile, param)))
            }
            _ => false,
        }
    }

    /// Calls `each` with each row's value.
    #[inline(always)]
    pub fn for_each_value(
        &self,
        field: &Field,
        (text, columns): (&[u8], &Columns),
        first_row: usize,
        context: &mut Context,
        mut each: impl FnMut(Value<'_>),
    ) {
        for (row, &answer) in (first_row..).zip(&self.of_rows) {
            each(if let Answer::Slice { start, end, is_null } = answer {
                let slice = &text[start as usize..end as usize];
                if is_null { Value::Null } else { Value::Text(slice) }
            } else if let Answer::Boolean(truth) = answer {
                Value::Boolean(truth)
            } else {
                self.other_value(answer, field, (text, columns), row, context)
            });
        }
    }

    /// Out of line, which keeps the loop above small.
    #[inline(never)]
    fn other_value<'a>(
        &'a self,
        answer: Answer,
        field: &Field,
        (text, columns): (&'a [u8], &Columns),
        row: usize,
        context: &'a mut Context,
    ) -> Value<'a> {
        match answer {
            Answer::Written(start, end) => Value::Text(&self.written[start as usize..end as usize]),
            _ => field.of_url(&columns.row(text, row), context),
        }
    }
}

struct Tile<'a> {
    text: &'a [u8],
    columns: &'a Columns,
    rows: Range<usize>,
    answers: &'a mut Answers,
}

/// Applies a shortcut to a tile.
struct Pass<'a, S>(Tile<'a>, S);

impl<S: Shortcut> Scan for Pass<'_, S> {
    type Output = bool;

    fn scalar(self) -> bool {
        false
    }

    #[inline(always)]
    fn vector(self, vectors: impl Vectors) -> bool {
        let Self(Tile { text, columns, rows, answers }, mut shortcut) = self;
        let Answers { of_rows, written, marks, with_query } = answers;
        if !S::Pattern::IS_EMPTY {
            let Some(span) = span_if_dense(columns, rows.clone()) else { return false };
            marks.find::<S::Pattern>(vectors, text, span);
        }
        written.clear();
        let (marks, offsets) = (marks.view(), &columns.offset()[rows.clone()]);
        let row_at = |start: u32, url| Row { vectors, text, start: start as usize, url, marks };
        if S::NEEDS_QUERY {
            of_rows.clear();
            of_rows.resize(rows.len(), Answer::NULL);
            let (mut urls, mut next) = (columns.rows(text), 0);
            for &index in rows_with_query(columns, rows.clone(), with_query) {
                let index = index as usize;
                let Some(url) = urls.nth(rows.start + index - next) else { break };
                next = rows.start + index + 1;
                of_rows[index] = shortcut.answer(&row_at(offsets[index], url), written);
            }
            return true;
        }
        of_rows.resize(rows.len(), Answer::Unknown);
        let mut urls = columns.rows(text);
        if let Some(before) = rows.start.checked_sub(1) {
            urls.nth(before);
        }
        for (answer, &start) in of_rows.iter_mut().zip(offsets) {
            let Some(url) = urls.next() else { break };
            *answer = shortcut.answer(&row_at(start, url), written);
        }
        true
    }
}

/// Their indices in the tile. Every index is written but few are kept, which spares a branch.
#[inline(always)]
fn rows_with_query<'a>(columns: &Columns, rows: Range<usize>, room: &'a mut Vec<u32>) -> &'a [u32] {
    room.resize(rows.len(), 0);
    let (room, mut count) = (&mut room[..], 0);
    let ends = columns.path_end()[rows.clone()].iter().zip(&columns.query_end()[rows]);
    for (index, (path_end, query_end)) in ends.enumerate() {
        room[count] = index as u32;
        count += usize::from(path_end < query_end);
    }
    &room[..count]
}

/// The bytes in which these rows lie, unless so much else lies between them that a pass over it all
/// would cost more than it saves.
#[inline(always)]
fn span_if_dense(columns: &Columns, rows: Range<usize>) -> Option<Range<usize>> {
    const MAX_GAP_PER_ROW: usize = 512;
    let (mut start, mut end, mut bytes) = (u32::MAX, 0, 0);
    for (&offset, &length) in
        columns.offset()[rows.clone()].iter().zip(&columns.length()[rows.clone()])
    {
        (start, end, bytes) =
            (start.min(offset), end.max(offset + length), bytes + length as usize);
    }
    let span = start as usize..end as usize;
    (span.len() <= bytes + MAX_GAP_PER_ROW * rows.len()).then_some(span)
}
