//! One row group, whose columns are encoded side by side while its rows still come.

use std::mem;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{FieldRef, Fields};
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowColumnWriter, compute_leaves};
use parquet::errors::Result as ParquetResult;

use super::size::own_bytes;

/// A column is encoded once this much of it waits. It is then still in cache, and little is left
/// for the end of a file, when the other workers have nothing to do.
const STEP_BYTES: usize = 512 << 10;

pub(super) struct Group {
    columns: Vec<Column>,
    pub rows: usize,
    pub bytes: usize,
    /// It gets no more rows.
    pub is_full: bool,
}

struct Column {
    field: FieldRef,
    waiting: Vec<ArrayRef>,
    waiting_bytes: usize,
    /// `None` while a [`Step`] has it.
    state: Option<State>,
}

/// Each has an item for each of the column's leaves.
pub(super) enum State {
    Open(Vec<ArrowColumnWriter>),
    Closed(Vec<ArrowColumnChunk>),
}

/// Some rows of one column, with its writers.
pub(super) struct Step {
    pub column: usize,
    field: FieldRef,
    arrays: Vec<ArrayRef>,
    writers: Vec<ArrowColumnWriter>,
    is_last: bool,
}

impl Group {
    pub fn new(fields: &Fields, writers: Vec<Vec<ArrowColumnWriter>>) -> Self {
        let column = |(field, writers): (&FieldRef, _)| Column {
            field: field.clone(),
            waiting: Vec::new(),
            waiting_bytes: 0,
            state: Some(State::Open(writers)),
        };
        let columns = fields.iter().zip(writers).map(column).collect();
        Self { columns, rows: 0, bytes: 0, is_full: false }
    }

    pub fn add(&mut self, batch: &RecordBatch) {
        self.rows += batch.num_rows();
        for (column, array) in self.columns.iter_mut().zip(batch.columns()) {
            let bytes = own_bytes(array);
            self.bytes += bytes;
            column.waiting_bytes += bytes;
            column.waiting.push(array.clone());
        }
    }

    /// The steps that can start now.
    pub fn take_steps(&mut self) -> impl Iterator<Item = Step> {
        let is_last = self.is_full;
        self.columns.iter_mut().enumerate().filter_map(move |(index, column)| {
            let is_due = is_last || column.waiting_bytes >= STEP_BYTES;
            let State::Open(writers) =
                column.state.take_if(|state| is_due && matches!(state, State::Open(_)))?
            else {
                return None;
            };
            column.waiting_bytes = 0;
            let (field, arrays) = (column.field.clone(), mem::take(&mut column.waiting));
            Some(Step { column: index, field, arrays, writers, is_last })
        })
    }

    pub fn end_step(&mut self, column: usize, state: State) {
        self.columns[column].state = Some(state);
    }

    pub fn is_encoded(&self) -> bool {
        self.columns.iter().all(|column| matches!(column.state, Some(State::Closed(_))))
    }

    /// The leaves of each column, once the group is encoded.
    pub fn into_chunks(self) -> impl Iterator<Item = Vec<ArrowColumnChunk>> {
        self.columns.into_iter().filter_map(|column| match column.state {
            Some(State::Closed(chunks)) => Some(chunks),
            _ => None,
        })
    }
}

impl Step {
    pub fn run(self) -> ParquetResult<State> {
        let Self { field, arrays, mut writers, is_last, .. } = self;
        for array in arrays {
            for (leaf, writer) in compute_leaves(&field, &array)?.iter().zip(&mut writers) {
                writer.write(leaf)?;
            }
        }
        if !is_last {
            return Ok(State::Open(writers));
        }
        let chunks = writers.into_iter().map(ArrowColumnWriter::close);
        chunks.collect::<Result<_, _>>().map(State::Closed)
    }
}
