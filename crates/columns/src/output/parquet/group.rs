//! One row group, whose columns are encoded in parallel while rows are still arriving.

use std::mem;

use arrow_array::ArrayRef;
use arrow_schema::{FieldRef, Fields};

use super::encoder::{Encoded, Encoder};

use crate::error::Error;
use crate::output::record_batch::in_column;
use crate::output::size::own_bytes;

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
    /// `None` while an [`EncodeTask`] has the encoder.
    leaves: Option<Leaves>,
}

/// The encoder of a column's Parquet leaves or, once it is closed, their bytes.
pub(super) enum Leaves {
    Open(Encoder),
    Closed(Encoded),
}

/// Some rows of one column, with its encoder.
pub(super) struct EncodeTask {
    pub column: usize,
    field: FieldRef,
    arrays: Vec<ArrayRef>,
    encoder: Encoder,
    is_last: bool,
}

impl Group {
    pub fn new(fields: &Fields, encoders: Vec<Encoder>) -> Self {
        let column = |(field, encoder): (&FieldRef, _)| GroupColumn {
            field: field.clone(),
            waiting: Vec::new(),
            waiting_bytes: 0,
            leaves: Some(Leaves::Open(encoder)),
        };
        let columns = fields.iter().zip(encoders).map(column).collect();
        Self { columns, rows: 0, bytes: 0, is_full: false }
    }

    pub fn add(&mut self, rows: usize, arrays: Vec<ArrayRef>) {
        self.rows += rows;
        for (column, array) in self.columns.iter_mut().zip(arrays) {
            let bytes = own_bytes(&array);
            self.bytes += bytes;
            column.waiting_bytes += bytes;
            column.waiting.push(array);
        }
    }

    /// The tasks that can start now.
    pub fn take_tasks(&mut self) -> impl Iterator<Item = EncodeTask> {
        let is_last = self.is_full;
        self.columns.iter_mut().enumerate().filter_map(move |(index, column)| {
            let is_due = is_last || column.waiting_bytes >= TASK_BYTES;
            let Leaves::Open(encoder) =
                column.leaves.take_if(|leaves| is_due && matches!(leaves, Leaves::Open(_)))?
            else {
                return None;
            };
            column.waiting_bytes = 0;
            let (field, arrays) = (column.field.clone(), mem::take(&mut column.waiting));
            Some(EncodeTask { column: index, field, arrays, encoder, is_last })
        })
    }

    pub fn end_task(&mut self, column: usize, leaves: Leaves) {
        self.columns[column].leaves = Some(leaves);
    }

    pub fn is_encoded(&self) -> bool {
        self.columns.iter().all(|column| matches!(column.leaves, Some(Leaves::Closed(_))))
    }

    /// Each column, once the group is encoded.
    pub fn into_chunks(self) -> impl Iterator<Item = Encoded> {
        self.columns.into_iter().filter_map(|column| match column.leaves {
            Some(Leaves::Closed(chunks)) => Some(chunks),
            _ => None,
        })
    }
}

impl EncodeTask {
    pub fn run(self) -> Result<Leaves, Error> {
        let Self { field, arrays, mut encoder, is_last, .. } = self;
        let failure = |error| in_column(&field, error);
        arrays.iter().try_for_each(|array| encoder.write(&field, array)).map_err(failure)?;
        match is_last {
            true => encoder.close().map(Leaves::Closed).map_err(failure),
            false => Ok(Leaves::Open(encoder)),
        }
    }
}
