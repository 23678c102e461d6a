//! Cuts the record batches of a file into blocks.

use std::collections::BTreeSet;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{ArrowError, DataType, Schema};
use urlslice_batch::decode::{Cells, Request};

use super::cells::ArrowCells;
use super::strings::{rows_in_first_buffer, text_bytes};

/// The most rows in a block, however short. A batch of an Arrow file may hold all of its rows.
pub(super) const MAX_BLOCK_ROWS: usize = 8192;

/// Fewer rows than this are not worth a block of their own.
const FEW_ROWS: usize = 64;

/// The columns of a file that a run wants.
#[derive(Clone)]
pub(super) struct Projection {
    /// Their indices in the file, in its order.
    pub columns: Vec<usize>,
    /// Where the URL's column, and each kept one, is among those.
    positions: Vec<usize>,
}

impl Projection {
    pub fn new(schema: &Schema, request: &Request<'_>) -> io::Result<Self> {
        let names: Vec<&String> = schema.fields().iter().map(|field| field.name()).collect();
        let wanted = request.find_columns(&names)?;
        let urls = schema.field(wanted[0]);
        if let Err(error) = text_bytes(&arrow_array::new_empty_array(urls.data_type())) {
            return Err(io::Error::other(format!("column '{}': {error}", urls.name())));
        }
        let columns = Vec::from_iter(BTreeSet::from_iter(wanted.iter().copied()));
        let position = |index: &usize| columns.partition_point(|other| other < index);
        Ok(Self { positions: wanted.iter().map(position).collect(), columns })
    }
}

/// The batches of a projection.
pub(super) struct Batches {
    reader: Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send>,
    projection: Projection,
    /// The wanted columns of the current batch, less the rows that are delivered.
    pending: Vec<ArrayRef>,
}

impl Batches {
    pub fn new(
        reader: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
        projection: Projection,
    ) -> Self {
        Self { reader: Box::new(reader), projection, pending: Vec::new() }
    }

    /// The next rows, with at most twice `bytes` of text unless one row has more.
    pub fn next_block(&mut self, bytes: usize) -> io::Result<Option<Box<dyn Cells>>> {
        while self.pending.first().is_none_or(|urls| urls.is_empty()) {
            self.pending.clear();
            let Some(batch) = guarded(|| self.reader.next().transpose().map_err(damaged))? else {
                return Ok(None);
            };
            let columns =
                self.projection.positions.iter().map(|&position| as_text(batch.column(position)));
            self.pending = columns.collect::<Result<_, _>>().map_err(io::Error::other)?;
        }

        let available = self.pending[0].len();
        let first = |rows| self.pending.iter().map(move |array| array.slice(0, rows));
        let mut rows = available.min(MAX_BLOCK_ROWS);
        // A block ends with its page, so that nothing is copied.
        let in_page = rows_in_first_buffer(&self.pending[0].slice(0, rows));
        rows = in_page.filter(|&in_page| in_page >= FEW_ROWS).unwrap_or(rows);
        while rows > 1
            && first(rows).flat_map(|array| text_bytes(&array)).sum::<usize>() > 2 * bytes
        {
            rows /= 2;
        }
        let kept: Vec<ArrayRef> = first(rows).skip(1).collect();
        let cells =
            ArrowCells::new(&self.pending[0].slice(0, rows), kept.iter().map(|array| &**array));
        self.pending.iter_mut().for_each(|array| *array = array.slice(rows, available - rows));
        Ok(Some(Box::new(cells.map_err(io::Error::other)?)))
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the file is damaged or cut short: {cause}"))
}

/// The Arrow and Parquet libraries panic on some damaged files.
pub(super) fn guarded<T>(read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(damaged("it cannot be decoded")))
}

/// A kept column of numbers or times becomes text. Times are given in UTC.
fn as_text(array: &ArrayRef) -> Result<ArrayRef, ArrowError> {
    match array.data_type() {
        _ if text_bytes(&array.slice(0, 0)).is_ok() => Ok(array.clone()),
        DataType::Timestamp(unit, Some(_)) => {
            let in_utc =
                arrow_cast::cast(array, &DataType::Timestamp(*unit, Some("+00:00".into())))?;
            arrow_cast::cast(&in_utc, &DataType::LargeUtf8)
        }
        _ => arrow_cast::cast(array, &DataType::LargeUtf8),
    }
}
