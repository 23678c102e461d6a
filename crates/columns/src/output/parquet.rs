//! Parquet. Each column of each row group is encoded and compressed as a task for the workers.

use std::io;
use std::mem;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Field, SchemaRef};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves,
};
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;

use super::options::{Options, Sink};
use super::record_batch::{record_batch, schema};
use crate::error::Error;
use crate::report::Report;
use crate::run::{Halt, Run, Task, Writer};

/// A row group ends at either size.
const GROUP_ROWS: usize = 1 << 20;
const GROUP_BYTES: usize = 32 << 20;

pub(super) fn write(run: Run<'_>, _: &Options, sink: Sink<'_>) -> Result<Report, Error> {
    let schema = schema(&run.plan.headings, false)?;
    let mut writer = GroupWriter::new(sink, schema.clone()).map_err(into_io)?;
    let report =
        run.drive(&|table, _| record_batch(&schema, table, None).map(Piece::Rows), &mut writer)?;
    writer.file.close().map_err(into_io)?;
    Ok(report)
}

enum Piece {
    Rows(RecordBatch),
    /// The next column of the oldest row group that is not written yet.
    Chunk(Box<ArrowColumnChunk>),
}

struct GroupWriter<'a> {
    file: SerializedFileWriter<Sink<'a>>,
    factory: ArrowRowGroupWriterFactory,
    schema: SchemaRef,
    started_groups: usize,
    /// The rows of the next group, with their number and size.
    batches: Vec<RecordBatch>,
    rows: usize,
    bytes: usize,
    /// The columns of a group that have come back so far.
    chunks: Vec<ArrowColumnChunk>,
}

impl<'a> GroupWriter<'a> {
    fn new(sink: Sink<'a>, schema: SchemaRef) -> ParquetResult<Self> {
        // Readers that know nothing of Arrow's schema find the version here.
        let metadata =
            schema.metadata().iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(1)?))
            .set_key_value_metadata(Some(metadata.collect()))
            .set_encoding(Encoding::PLAIN)
            .build();
        let (file, factory) = ArrowWriter::try_new(sink, schema.clone(), Some(properties))?
            .into_serialized_writer()?;
        let (batches, chunks) = (Vec::new(), Vec::new());
        Ok(Self { file, factory, schema, started_groups: 0, batches, rows: 0, bytes: 0, chunks })
    }

    fn add_rows(&mut self, batch: RecordBatch) -> ParquetResult<Vec<Task<Piece>>> {
        if batch.num_rows() > 0 {
            self.rows += batch.num_rows();
            self.bytes += batch.get_array_memory_size();
            self.batches.push(batch);
        }
        if self.rows >= GROUP_ROWS || self.bytes >= GROUP_BYTES {
            self.start_group()
        } else {
            Ok(Vec::new())
        }
    }

    fn start_group(&mut self) -> ParquetResult<Vec<Task<Piece>>> {
        let (writers, batches) = (
            self.factory.create_column_writers(self.started_groups)?,
            mem::take(&mut self.batches),
        );
        (self.started_groups, self.rows, self.bytes) = (self.started_groups + 1, 0, 0);
        let task = |(column, writer)| -> Task<Piece> {
            let field: Field = self.schema.field(column).clone();
            let arrays = batches.iter().map(|batch| batch.column(column).clone()).collect();
            Box::new(move || {
                Ok(Piece::Chunk(encode(writer, &field, arrays).map_err(into_io)?.into()))
            })
        };
        Ok(writers.into_iter().enumerate().map(task).collect())
    }

    fn add_chunk(&mut self, chunk: ArrowColumnChunk) -> ParquetResult<()> {
        self.chunks.push(chunk);
        if self.chunks.len() == self.schema.fields().len() {
            let mut group = self.file.next_row_group()?;
            self.chunks.drain(..).try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
            group.close()?;
        }
        Ok(())
    }
}

impl Writer<Piece> for GroupWriter<'_> {
    fn write(&mut self, piece: Piece) -> Result<Vec<Task<Piece>>, Halt> {
        let tasks = match piece {
            Piece::Rows(batch) => self.add_rows(batch),
            Piece::Chunk(chunk) => self.add_chunk(*chunk).map(|()| Vec::new()),
        };
        Ok(tasks.map_err(into_io)?)
    }

    fn last_tasks(&mut self) -> Result<Vec<Task<Piece>>, Error> {
        Ok(if self.rows > 0 { self.start_group().map_err(into_io)? } else { Vec::new() })
    }
}

fn encode(
    mut writer: ArrowColumnWriter,
    field: &Field,
    arrays: Vec<ArrayRef>,
) -> ParquetResult<ArrowColumnChunk> {
    for array in arrays {
        compute_leaves(field, &array)?.iter().try_for_each(|leaf| writer.write(leaf))?;
    }
    writer.close()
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
