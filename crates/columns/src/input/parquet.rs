//! Reads Parquet, with a section for each row group.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::reader::{ChunkReader, Length};
use urlslice_batch::Monitor;
use urlslice_batch::decode::{Cells, FileCursor, RandomAccess, Request, Section};

use super::batches::{Batches, MAX_BLOCK_ROWS, Projection, damaged, guarded};

pub(super) fn open(file: RandomAccess, request: &Request<'_>) -> io::Result<Vec<Box<dyn Section>>> {
    let file = Chunks(file);
    let metadata = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()).map_err(damaged)?;
    let projection = Projection::new(metadata.schema(), request)?;
    let metadata = with_views(&metadata).unwrap_or(metadata);
    let all_rows = metadata.metadata().file_metadata().num_rows().max(1);
    let shared = Arc::new(Shared {
        mask: ProjectionMask::roots(metadata.parquet_schema(), projection.columns.clone()),
        bytes_per_row: file.len() as f64 / all_rows as f64,
        monitor: request.monitor().clone(),
        file,
        metadata,
        projection,
    });
    let (mut sections, mut rows_before) = (Vec::<Box<dyn Section>>::new(), 0);
    for (index, group) in shared.metadata.metadata().row_groups().iter().enumerate() {
        sections.push(Box::new(RowGroup {
            shared: shared.clone(),
            index,
            rows_before,
            batches: None,
        }));
        let rows =
            u64::try_from(group.num_rows()).ok().and_then(|rows| rows_before.checked_add(rows));
        rows_before = rows.ok_or_else(|| damaged("a row group has an impossible length"))?;
    }
    Ok(sections)
}

/// Has text decoded as views into its pages. Nothing is copied then, and a long cell that a
/// dictionary repeats takes its memory once.
fn with_views(metadata: &ArrowReaderMetadata) -> ParquetResult<ArrowReaderMetadata> {
    fn as_view(data_type: &DataType) -> Option<DataType> {
        match data_type {
            DataType::Utf8 | DataType::LargeUtf8 => Some(DataType::Utf8View),
            DataType::Binary | DataType::LargeBinary => Some(DataType::BinaryView),
            DataType::Dictionary(_, values) => as_view(values),
            _ => None,
        }
    }
    let field = |field: &Arc<Field>| match as_view(field.data_type()) {
        Some(view) => Field::clone(field).with_data_type(view),
        None => Field::clone(field),
    };
    let schema = Schema::new(metadata.schema().fields().iter().map(field).collect::<Vec<_>>());
    ArrowReaderMetadata::try_new(
        metadata.metadata().clone(),
        ArrowReaderOptions::new().with_schema(schema.into()),
    )
}

/// What the row groups of one file have in common.
struct Shared {
    file: Chunks,
    metadata: ArrowReaderMetadata,
    projection: Projection,
    mask: ProjectionMask,
    /// Progress is reported by rows, since only some of the file is read.
    bytes_per_row: f64,
    monitor: Monitor,
}

struct RowGroup {
    shared: Arc<Shared>,
    index: usize,
    rows_before: u64,
    /// Made on the first read, since a file may have thousands of groups.
    batches: Option<Batches>,
}

impl RowGroup {
    /// Batches of about `bytes`, by the group's average row.
    fn start(&self, bytes: usize) -> io::Result<Batches> {
        let Shared { file, metadata, projection, mask, .. } = &*self.shared;
        let group = metadata.metadata().row_group(self.index);
        let wanted =
            group.columns().iter().enumerate().filter(|&(leaf, _)| mask.leaf_included(leaf));
        let group_bytes: f64 = wanted.map(|(_, column)| column.uncompressed_size() as f64).sum();
        let rows = (bytes as f64 * group.num_rows() as f64 / group_bytes) as usize;
        let reader =
            ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), metadata.clone())
                .with_row_groups(vec![self.index])
                .with_projection(mask.clone())
                .with_batch_size(rows.clamp(1, MAX_BLOCK_ROWS));
        Ok(Batches::new(reader.build().map_err(damaged)?, projection.clone()))
    }
}

impl Section for RowGroup {
    fn rows_before(&self) -> u64 {
        self.rows_before
    }

    fn next_block(&mut self, bytes: usize) -> io::Result<Option<Box<dyn Cells>>> {
        let mut batches = match self.batches.take() {
            Some(batches) => batches,
            None => guarded(|| self.start(bytes))?,
        };
        let Some(cells) = batches.next_block(bytes)? else { return Ok(None) };
        self.batches = Some(batches);
        self.shared
            .monitor
            .add_bytes((cells.urls().len() as f64 * self.shared.bytes_per_row) as u64);
        Ok(Some(cells))
    }
}

/// A file as the Parquet library reads it.
#[derive(Clone)]
struct Chunks(RandomAccess);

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
