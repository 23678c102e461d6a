//! Cuts the record batches of a file into blocks.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use arrow_array::ArrayRef;
use arrow_schema::ArrowError;
use urlslice_batch::decode::Cells;

use super::arrow_cells::ArrowCells;
use super::strings::{as_text, rows_in_first_buffer, text_bytes};

/// The most rows in a block, however short. A batch of an Arrow file may hold all of its rows.
pub(super) const MAX_BLOCK_ROWS: usize = 8192;

/// Fewer rows than this are not worth a block of their own.
const FEW_ROWS: usize = 64;

/// The URLs of some rows, and then each kept column.
type Batch = Result<Vec<ArrayRef>, ArrowError>;

pub(super) type BatchReader = Box<dyn Iterator<Item = Batch> + Send>;

/// How many rows have about `bytes`, if `all_rows` have `all_bytes`.
#[cfg(feature = "parquet")]
pub(super) fn rows_per_batch(bytes: usize, all_rows: usize, all_bytes: f64) -> usize {
    ((bytes as f64 * all_rows as f64 / all_bytes) as usize).clamp(1, MAX_BLOCK_ROWS)
}

pub(super) struct Batches {
    reader: BatchReader,
    /// For each of a batch's arrays, whether it keeps its type.
    is_typed: Vec<bool>,
    /// The current batch, less the rows that are delivered.
    pending: Vec<ArrayRef>,
}

impl Batches {
    pub fn new(reader: impl Iterator<Item = Batch> + Send + 'static, is_typed: Vec<bool>) -> Self {
        Self { reader: Box::new(reader), is_typed, pending: Vec::new() }
    }

    /// The next rows, with at most twice `bytes` of text unless one row has more.
    pub fn next_block(&mut self, bytes: usize) -> io::Result<Option<Box<dyn Cells>>> {
        while self.pending.first().is_none_or(|urls| urls.is_empty()) {
            self.pending.clear();
            let Some(batch) = guarded(|| self.reader.next().transpose().map_err(damaged))? else {
                return Ok(None);
            };
            let columns = batch.iter().zip(&self.is_typed).map(|(array, &is_typed)| {
                if is_typed { Ok(array.clone()) } else { as_text(array) }
            });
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
        let mut cells =
            ArrowCells::new(&self.pending[0].slice(0, rows)).map_err(io::Error::other)?;
        for (array, &is_typed) in first(rows).zip(&self.is_typed).skip(1) {
            match is_typed {
                true => cells.keep_typed(array),
                false => cells.keep_text(&array).map_err(io::Error::other)?,
            }
        }
        self.pending.iter_mut().for_each(|array| *array = array.slice(rows, available - rows));
        Ok(Some(Box::new(cells)))
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the file is damaged or cut short: {cause}"))
}

/// The Arrow and Parquet libraries panic on some damaged files.
pub(super) fn guarded<T>(read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(damaged("it cannot be decoded")))
}
