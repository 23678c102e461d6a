//! Parquet. Each column of each row group is encoded and compressed as a task for the workers.

mod copying;
mod size;

use std::collections::VecDeque;
use std::{io, mem};

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Field, SchemaRef};
use copying::Copying;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves,
};
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use size::own_bytes;

use super::options::{Options, Sink};
use super::record_batch::{record_batch, schema};
use crate::error::Error;
use crate::report::Report;
use crate::run::{Halt, Run, Task, Writer};

/// A row group ends at either size.
const GROUP_ROWS: usize = 1 << 20;
const GROUP_BYTES: usize = 32 << 20;

pub(super) fn write(mut run: Run<'_>, _: &Options, sink: Sink<'_>) -> Result<Report, Error> {
    let schema = schema(&run.final_headings()?, &run.plan.metadata, false)?;
    let mut writer = GroupWriter::new(sink, &schema, Copying::new(run.plan)).map_err(into_io)?;
    let encoded = writer.schema.clone();
    let report =
        run.drive(&|table, _| record_batch(&encoded, table, None).map(Piece::Rows), &mut writer)?;
    writer.file.close().map_err(into_io)?;
    Ok(report)
}

enum Piece {
    Rows(RecordBatch),
    /// The leaves of the next column of the oldest row group that is not written yet.
    Chunks(Vec<ArrowColumnChunk>),
}

struct GroupWriter<'a> {
    file: SerializedFileWriter<Sink<'a>>,
    factory: ArrowRowGroupWriterFactory,
    copying: Option<Copying>,
    /// The columns that are encoded, and their places among all.
    schema: SchemaRef,
    places: Vec<usize>,
    started_groups: usize,
    /// The rows of the next group, with their number and size.
    batches: Vec<RecordBatch>,
    rows: usize,
    bytes: usize,
    /// The columns of a group that have come back so far.
    chunks: VecDeque<Vec<ArrowColumnChunk>>,
}

impl<'a> GroupWriter<'a> {
    fn new(sink: Sink<'a>, schema: &SchemaRef, copying: Option<Copying>) -> ParquetResult<Self> {
        // Readers that know nothing of Arrow's schema find the version here.
        let metadata =
            schema.metadata().iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(1)?))
            .set_key_value_metadata(Some(metadata.collect()))
            .set_encoding(Encoding::PLAIN);
        if copying.is_some() {
            // Some readers expect an index of pages for all columns, or for none.
            properties = properties
                .set_statistics_enabled(EnabledStatistics::Chunk)
                .set_offset_index_disabled(true);
        }
        let (file, factory) = ArrowWriter::try_new(sink, schema.clone(), Some(properties.build()))?
            .into_serialized_writer()?;
        let is_encoded =
            |&column: &usize| !copying.as_ref().is_some_and(|copying| copying.is_copied(column));
        let places: Vec<usize> = (0..schema.fields().len()).filter(is_encoded).collect();
        let (schema, batches, chunks) =
            (schema.project(&places)?.into(), Vec::new(), VecDeque::new());
        Ok(Self {
            file,
            factory,
            copying,
            schema,
            places,
            started_groups: 0,
            batches,
            rows: 0,
            bytes: 0,
            chunks,
        })
    }

    fn add_rows(&mut self, batch: RecordBatch) -> ParquetResult<Vec<Task<Piece>>> {
        if batch.num_rows() == 0 {
            return Ok(Vec::new());
        }
        self.rows += batch.num_rows();
        self.bytes += batch.columns().iter().map(|array| own_bytes(array)).sum::<usize>();
        self.batches.push(batch);
        let is_full =
            match self.copying.as_ref().map(|copying| copying.rows_of(self.started_groups)) {
                None => self.rows >= GROUP_ROWS || self.bytes >= GROUP_BYTES,
                Some(Some(rows)) if self.rows <= rows => self.rows == rows,
                Some(_) => {
                    return Err(ParquetError::General(
                        "the input has other rows than it states".into(),
                    ));
                }
            };
        if is_full { self.start_group() } else { Ok(Vec::new()) }
    }

    fn start_group(&mut self) -> ParquetResult<Vec<Task<Piece>>> {
        let writers = self.factory.create_column_writers(self.started_groups)?;
        let (leaves, batches) = (self.file.schema_descr(), mem::take(&mut self.batches));
        let mut by_column: Vec<Vec<_>> = self.places.iter().map(|_| Vec::new()).collect();
        for (leaf, writer) in writers.into_iter().enumerate() {
            if let Ok(column) = self.places.binary_search(&leaves.get_column_root_idx(leaf)) {
                by_column[column].push(writer);
            }
        }
        (self.started_groups, self.rows, self.bytes) = (self.started_groups + 1, 0, 0);
        let task = |(column, writers)| -> Task<Piece> {
            let field: Field = self.schema.field(column).clone();
            let arrays = batches.iter().map(|batch| batch.column(column).clone()).collect();
            Box::new(move || Ok(Piece::Chunks(encode(writers, &field, arrays).map_err(into_io)?)))
        };
        Ok(by_column.into_iter().enumerate().map(task).collect())
    }

    fn add_chunks(&mut self, chunks: Vec<ArrowColumnChunk>) -> ParquetResult<()> {
        self.chunks.push_back(chunks);
        if self.chunks.len() < self.places.len() {
            return Ok(());
        }
        let (index, chunks) = (self.file.flushed_row_groups().len(), mem::take(&mut self.chunks));
        let mut group = self.file.next_row_group()?;
        match &self.copying {
            Some(copying) => copying.write(index, chunks, &mut group)?,
            None => chunks
                .into_iter()
                .flatten()
                .try_for_each(|chunk| chunk.append_to_row_group(&mut group))?,
        }
        group.close().map(drop)
    }
}

impl Writer<Piece> for GroupWriter<'_> {
    fn write(&mut self, piece: Piece) -> Result<Vec<Task<Piece>>, Halt> {
        let tasks = match piece {
            Piece::Rows(batch) => self.add_rows(batch),
            Piece::Chunks(chunks) => self.add_chunks(chunks).map(|()| Vec::new()),
        };
        Ok(tasks.map_err(into_io)?)
    }

    fn last_tasks(&mut self) -> Result<Vec<Task<Piece>>, Error> {
        // Only a run that was stopped ends inside a copied group, and that cannot be cut.
        Ok(if self.rows > 0 && self.copying.is_none() {
            self.start_group().map_err(into_io)?
        } else {
            Vec::new()
        })
    }
}

fn encode(
    mut writers: Vec<ArrowColumnWriter>,
    field: &Field,
    arrays: Vec<ArrayRef>,
) -> ParquetResult<Vec<ArrowColumnChunk>> {
    for array in arrays {
        for (leaf, writer) in compute_leaves(field, &array)?.iter().zip(&mut writers) {
            writer.write(leaf)?;
        }
    }
    writers.into_iter().map(ArrowColumnWriter::close).collect()
}

/// Keeps the kind of a failed write, by which a closed pipe is known.
fn into_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(error) => {
            error.downcast().map_or_else(io::Error::other, |error| *error)
        }
        error => io::Error::other(error),
    }
}
