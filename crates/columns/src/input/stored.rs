//! A Parquet file as it is stored, so that its columns can be copied without being decoded.

use std::io::{BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use arrow_schema::{FieldRef, Schema};
use bytes::Bytes;
use parquet::arrow::ArrowSchemaConverter;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{ChunkReader, Length};
use urlslice_batch::decode::{FileCursor, RandomAccess};

/// The columns that are added to a copied row group are held until it ends.
const MAX_COPIED_ROWS: i64 = 1 << 22;

#[derive(Clone, Debug)]
pub(crate) struct Stored {
    pub file: Chunks,
    pub metadata: Arc<ParquetMetaData>,
}

impl Stored {
    /// The file's leaves that hold this column, if they are just as they would be written.
    pub fn leaves_to_copy(&self, field: &FieldRef) -> Option<Range<usize>> {
        if self.metadata.row_groups().iter().any(|group| group.num_rows() > MAX_COPIED_ROWS) {
            return None;
        }
        let wanted = ArrowSchemaConverter::new().convert(&Schema::new([field.clone()])).ok()?;
        let (own, wanted) =
            (self.metadata.file_metadata().schema_descr().columns(), wanted.columns());
        let mut starts =
            (0..own.len()).filter(|&start| !wanted.is_empty() && own[start..].starts_with(wanted));
        // Two columns may have one name.
        starts.next().filter(|_| starts.next().is_none()).map(|start| start..start + wanted.len())
    }
}

/// A file as the Parquet library reads it.
#[derive(Clone, Debug)]
pub(crate) struct Chunks(pub RandomAccess);

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.0.size()
    }
}

impl ChunkReader for Chunks {
    type T = BufReader<FileCursor>;

    fn get_read(&self, start: u64) -> ParquetResult<Self::T> {
        Ok(BufReader::new(self.0.cursor(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> ParquetResult<Bytes> {
        if length as u64 > self.len().saturating_sub(start) {
            return Err(ParquetError::EOF("a page is longer than the file".into()));
        }
        let mut bytes = vec![0; length];
        self.0.cursor(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
