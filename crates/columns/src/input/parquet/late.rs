//! Tests a row group's URLs first, and decodes its other columns only where a row passes.
//!
//! Every row is still handed on, so line numbers and totals stay as they are. One that has failed
//! has nulls in the *late* columns, and nobody sees those, since the plan's own tests drop it again.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use arrow_array::{ArrayRef, NullArray, UInt32Array};
use arrow_schema::{ArrowError, DataType};
use parquet::arrow::arrow_reader::RowSelection;
use urlslice_batch::decode::Screen;

use super::columns::{ColumnReader, GroupRows};
use crate::data::nested;
use crate::input::batches::{BatchReader, Batches, damaged, rows_per_batch};
use crate::input::projection::PathProjection;

/// The URLs are tested twice, which pays only if the late columns are this many times their size.
const MIN_WIDTH: f64 = 2.0;

/// Late columns of fewer bytes are decoded sooner than two more readers are set up.
const MIN_BYTES: f64 = 32_768.0;

/// If more than one row in this many passes, too little could be skipped.
const ROWS_PER_PASS: usize = 8;

pub(super) struct LateReader {
    screen: Arc<dyn Screen>,
    urls: ColumnReader,
    early: ColumnReader,
    late: ColumnReader,
    /// For each of the wanted paths.
    is_late: Vec<bool>,
}

impl LateReader {
    /// `None` if no column can wait.
    pub fn new(
        screen: Arc<dyn Screen>,
        wanted: &PathProjection,
        reader_of: impl Fn(PathProjection) -> io::Result<ColumnReader>,
    ) -> io::Result<Option<Self>> {
        let can_wait = |position: usize| {
            // A filtered categorical keeps the values of the rows that were dropped.
            let mut leaves = nested::leaves(&wanted.paths[position].field);
            position.checked_sub(1).is_some_and(|kept| !screen.is_tested(kept))
                && !leaves.any(|leaf| matches!(leaf.data_type(), DataType::Dictionary(..)))
        };
        let is_late: Vec<bool> = (0..wanted.paths.len()).map(can_wait).collect();
        if !is_late.contains(&true) {
            return Ok(None);
        }
        let urls = reader_of(wanted.only(|position| position == 0))?;
        let early = reader_of(wanted.only(|position| !is_late[position]))?;
        let late = reader_of(wanted.only(|position| is_late[position]))?;
        Ok(Some(Self { screen, urls, early, late, is_late }))
    }

    /// Batches of about `bytes` from a group of so many `rows`, unless it is quicker to decode it all.
    pub fn read(&self, group: usize, rows: usize, bytes: usize) -> io::Result<Option<BatchReader>> {
        let all_of = |columns: &ColumnReader| GroupRows {
            group,
            only: None,
            per_batch: rows_per_batch(bytes, rows, columns.bytes(group)),
        };
        if self.late.bytes(group) < MIN_BYTES.max(MIN_WIDTH * self.urls.bytes(group)) {
            return Ok(None);
        }
        let (mut passing, mut seen) = (VecDeque::new(), 0);
        let (urls, early) = self.urls_and_early(all_of(&self.urls), all_of(&self.early), rows)?;
        let mut urls = Batches::new(urls, self.urls.is_typed());
        while let Some(cells) = urls.next_block(bytes)? {
            passing.extend(self.screen.passing_rows(&*cells)?.into_iter().map(|row| seen + row));
            seen += cells.urls().len();
            if passing.len() > rows / ROWS_PER_PASS {
                return Ok(None);
            }
        }
        // A batch keeps its pages in memory, so it spans about as many rows as if none were skipped.
        let per_batch = (all_of(&self.late).per_batch * passing.len() / seen.max(1)).max(1);
        let only =
            RowSelection::from_consecutive_ranges(passing.iter().map(|&row| row..row + 1), seen);
        let mut joined = Joined {
            early,
            late: match passing.is_empty() {
                true => Box::new(std::iter::empty()),
                false => self.late.read(GroupRows { group, only: Some(only), per_batch })?,
            },
            is_late: self.is_late.clone(),
            passing,
            max_padded_rows: ROWS_PER_PASS * all_of(&self.late).per_batch,
            next_row: 0,
            early_left: Vec::new(),
            late_left: Vec::new(),
        };
        Ok(Some(Box::new(std::iter::from_fn(move || joined.next_batch().transpose()))))
    }

    /// Where the early columns are just the URLs, and those are one batch, it is decoded only once.
    fn urls_and_early(
        &self,
        urls: GroupRows,
        early: GroupRows,
        rows: usize,
    ) -> io::Result<(BatchReader, BatchReader)> {
        if self.is_late[1..].contains(&false) || urls.per_batch < rows {
            return Ok((self.urls.read(urls)?, self.early.read(early)?));
        }
        let batches: Vec<_> = self.urls.read(urls)?.collect::<Result<_, _>>().map_err(damaged)?;
        Ok((Box::new(batches.clone().into_iter().map(Ok)), Box::new(batches.into_iter().map(Ok))))
    }
}

/// Puts the late cells beside the early ones. A batch ends where one of either reader does.
struct Joined {
    early: BatchReader,
    late: BatchReader,
    is_late: Vec<bool>,
    /// The rows of the group that have passed and are yet to come.
    passing: VecDeque<usize>,
    /// A null of a type with a fixed size, such as an image, takes as much memory as a value.
    max_padded_rows: usize,
    next_row: usize,
    /// What remains of each reader's last batch.
    early_left: Vec<ArrayRef>,
    late_left: Vec<ArrayRef>,
}

impl Joined {
    fn next_batch(&mut self) -> Result<Option<Vec<ArrayRef>>, ArrowError> {
        let early_rows = refill(&mut self.early_left, &mut self.early)?;
        let late_rows = refill(&mut self.late_left, &mut self.late)?;
        let first_uncovered = self.passing.get(late_rows).map(|row| row - self.next_row);
        // The rows before the first that has passed need no padding.
        let unpadded = self.passing.front().map_or(usize::MAX, |row| row - self.next_row);
        let rows = (early_rows.min(first_uncovered.unwrap_or(early_rows)))
            .min(unpadded.max(self.max_padded_rows));
        if rows == 0 {
            let cause = "the columns of a row group differ in length";
            return first_uncovered
                .map_or(Ok(None), |_| Err(ArrowError::ParquetError(cause.into())));
        }
        let (mut places, mut passed) = (vec![None; rows], 0);
        while let Some(row) = self.passing.pop_front_if(|row| *row < self.next_row + rows) {
            places[row - self.next_row] = Some(passed);
            passed += 1;
        }
        self.next_row += rows;

        let places = UInt32Array::from(places);
        let mut early = split_off(&mut self.early_left, rows).into_iter();
        let mut late = split_off(&mut self.late_left, passed as usize).into_iter();
        let column = |&is_late: &bool| match is_late {
            false => Ok(early.next().expect("each path is early or late")),
            true => match late.next().filter(|_| passed > 0) {
                Some(values) => arrow_select::take::take(&values, &places, None),
                None => Ok(Arc::new(NullArray::new(rows)) as ArrayRef),
            },
        };
        self.is_late.iter().map(column).collect::<Result<_, _>>().map(Some)
    }
}

/// Reads the next batch if nothing is `left` of the last. Returns how many rows there are then.
fn refill(left: &mut Vec<ArrayRef>, reader: &mut BatchReader) -> Result<usize, ArrowError> {
    if left.first().is_none_or(|array| array.is_empty()) {
        *left = reader.next().transpose()?.unwrap_or_default();
    }
    Ok(left.first().map_or(0, |array| array.len()))
}

/// Takes the first `rows` out of each array.
fn split_off(arrays: &mut [ArrayRef], rows: usize) -> Vec<ArrayRef> {
    let split = |array: &mut ArrayRef| {
        let first = array.slice(0, rows);
        *array = array.slice(rows, array.len() - rows);
        first
    };
    arrays.iter_mut().map(split).collect()
}
