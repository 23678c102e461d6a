//! One row group, whose columns are encoded in parallel while rows are still arriving.

use std::mem;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{FieldRef, Fields};
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowColumnWriter, compute_leaves};
use parquet::errors::Result as ParquetResult;

use super::size::own_bytes;

/// A column is encoded once this much of it is buffered. It is then still in cache, and little work
/// is left for the end of the file, when the other workers are idle.
const TASK_BYTES: usize = 512 << 10;

pub(super) struct Group {
    columns: Vec<GroupColumn>,
    pub rows: usize,
    pub bytes: usize,
    /// The group takes no more rows.
    pub is_full: bool,
}

struct GroupColumn {
    field: FieldRef,
    waiting: Vec<ArrayRef>,
    waiting_bytes: usize,
    /// `None` while an [`EncodeTask`] has the writers.
    leaves: Option<Leaves>,
}

/// A writer for each of a column's Parquet leaves or, once it is closed, an encoded chunk.
pub(super) enum Leaves {
    Open(Vec<ArrowColumnWriter>),
    Closed(Vec<ArrowColumnChunk>),
}

/// Some rows of one column, with its writers.
pub(super) struct EncodeTask {
    pub column: usize,
    field: FieldRef,
    arrays: Vec<ArrayRef>,
    writers: Vec<ArrowColumnWriter>,
    is_last: bool,
}

impl Group {
    pub fn new(fields: &Fields, writers: Vec<Vec<ArrowColumnWriter>>) -> Self {
        let column = |(field, writers): (&FieldRef, _)| GroupColumn {
            field: field.clone(),
            waiting: Vec::new(),
            waiting_bytes: 0,
            leaves: Some(Leaves::Open(writers)),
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

    /// The tasks that can start now.
    pub fn take_tasks(&mut self) -> impl Iterator<Item = EncodeTask> {
        let is_last = self.is_full;
        self.columns.iter_mut().enumerate().filter_map(move |(index, column)| {
            let is_due = is_last || column.waiting_bytes >= TASK_BYTES;
            let Leaves::Open(writers) =
                column.leaves.take_if(|leaves| is_due && matches!(leaves, Leaves::Open(_)))?
            else {
                return None;
            };
            column.waiting_bytes = 0;
            let (field, arrays) = (column.field.clone(), mem::take(&mut column.waiting));
            Some(EncodeTask { column: index, field, arrays, writers, is_last })
        })
    }

    pub fn end_task(&mut self, column: usize, leaves: Leaves) {
        self.columns[column].leaves = Some(leaves);
    }

    pub fn is_encoded(&self) -> bool {
        self.columns.iter().all(|column| matches!(column.leaves, Some(Leaves::Closed(_))))
    }

    /// The leaves of each column, once the group is encoded.
    pub fn into_chunks(self) -> impl Iterator<Item = Vec<ArrowColumnChunk>> {
        self.columns.into_iter().filter_map(|column| match column.leaves {
            Some(Leaves::Closed(chunks)) => Some(chunks),
            _ => None,
        })
    }
}

impl EncodeTask {
    pub fn run(self) -> ParquetResult<Leaves> {
        let Self { field, arrays, mut writers, is_last, .. } = self;
        for array in arrays {
            for (leaf, writer) in compute_leaves(&field, &array)?.iter().zip(&mut writers) {
                writer.write(leaf)?;
            }
        }
        if !is_last {
            return Ok(Leaves::Open(writers));
        }
        let chunks = writers.into_iter().map(ArrowColumnWriter::close);
        chunks.collect::<Result<_, _>>().map(Leaves::Closed)
    }
}
