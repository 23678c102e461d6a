//! A Parquet file as it is stored, so that its columns can be copied without being decoded.

use std::io::{BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Fields, TimeUnit};
use bytes::Bytes;
use parquet::basic::{LogicalType, Type as PhysicalType};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{ChunkReader, Length};
use urlslice_batch::decode::{FileCursor, RandomAccess};

use super::path::leaves_of;
use crate::data::nested;

/// The columns that are added to a copied row group are held until it ends.
const MAX_COPIED_ROWS: i64 = 1 << 22;

#[derive(Clone, Debug)]
pub(crate) struct Stored {
    pub file: Chunks,
    pub metadata: Arc<ParquetMetaData>,
    pub columns: Fields,
}

impl Stored {
    /// The file's leaves that hold this column, if they can be copied.
    pub fn leaves_to_copy(&self, field: &FieldRef) -> Option<Range<usize>> {
        if self.metadata.row_groups().iter().any(|group| group.num_rows() > MAX_COPIED_ROWS) {
            return None;
        }
        // Two columns may have one name.
        let index = self.columns.iter().position(|column| Arc::ptr_eq(column, field))?;
        let leaves = leaves_of(&self.columns, index, 0);
        let own = self.metadata.file_metadata().schema_descr().columns().get(leaves.clone())?;
        let is_writable = own.iter().all(|leaf| {
            leaf.physical_type() != PhysicalType::INT96
                && !matches!(leaf.logical_type_ref(), Some(LogicalType::_Unknown { .. }))
        });
        (is_writable && !nested::leaves(field).any(is_bare_time)).then_some(leaves)
    }
}

/// Whether a time is stored as a bare integer, which only the Rust library knows for a time.
fn is_bare_time(leaf: &Field) -> bool {
    matches!(
        leaf.data_type(),
        DataType::Date64
            | DataType::Timestamp(TimeUnit::Second, _)
            | DataType::Time32(TimeUnit::Second)
    )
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
