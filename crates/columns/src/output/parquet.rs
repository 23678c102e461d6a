//! Parquet. Each column of each row group is encoded and compressed as a task for the workers.

use std::io;
use std::mem;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, GenericListArray, OffsetSizeTrait, RecordBatch};
use arrow_schema::{DataType, Field, SchemaRef};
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

const VIEW_BYTES: usize = 16;

pub(super) fn write(mut run: Run<'_>, _: &Options, sink: Sink<'_>) -> Result<Report, Error> {
    let schema = schema(&run.final_headings()?, &run.plan.metadata, false)?;
    let mut writer = GroupWriter::new(sink, schema.clone()).map_err(into_io)?;
    let report =
        run.drive(&|table, _| record_batch(&schema, table, None).map(Piece::Rows), &mut writer)?;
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
    schema: SchemaRef,
    started_groups: usize,
    /// The rows of the next group, with their number and size.
    batches: Vec<RecordBatch>,
    rows: usize,
    bytes: usize,
    /// The leaves of a group that have come back so far.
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
            self.bytes += batch.columns().iter().map(|array| own_bytes(array)).sum::<usize>();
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
        let (leaves, mut writers) = (self.file.schema_descr(), writers.into_iter());
        let task = |column| -> Task<Piece> {
            let own = (0..leaves.num_columns())
                .filter(|&leaf| leaves.get_column_root_idx(leaf) == column);
            let writers = writers.by_ref().take(own.count()).collect();
            let field: Field = self.schema.field(column).clone();
            let arrays = batches.iter().map(|batch| batch.column(column).clone()).collect();
            Box::new(move || Ok(Piece::Chunks(encode(writers, &field, arrays).map_err(into_io)?)))
        };
        Ok((0..self.schema.fields().len()).map(task).collect())
    }

    fn add_chunks(&mut self, chunks: Vec<ArrowColumnChunk>) -> ParquetResult<()> {
        self.chunks.extend(chunks);
        if self.chunks.len() == self.file.schema_descr().num_columns() {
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
            Piece::Chunks(chunks) => self.add_chunks(chunks).map(|()| Vec::new()),
        };
        Ok(tasks.map_err(into_io)?)
    }

    fn last_tasks(&mut self) -> Result<Vec<Task<Piece>>, Error> {
        Ok(if self.rows > 0 { self.start_group().map_err(into_io)? } else { Vec::new() })
    }
}

/// About the size of an array's own rows. A slice or a view shares buffers with other rows.
fn own_bytes(array: &dyn Array) -> usize {
    let of_views = |lengths: &mut dyn Iterator<Item = u32>| {
        lengths.map(|length| length as usize + VIEW_BYTES).sum()
    };
    match array.data_type() {
        DataType::Utf8View => of_views(&mut array.as_string_view().lengths()),
        DataType::BinaryView => of_views(&mut array.as_binary_view().lengths()),
        DataType::Struct(_) => {
            array.as_struct().columns().iter().map(|member| own_bytes(member)).sum()
        }
        DataType::List(_) => items_bytes(array.as_list::<i32>()),
        DataType::LargeList(_) => items_bytes(array.as_list::<i64>()),
        _ => array
            .to_data()
            .get_slice_memory_size()
            .unwrap_or_else(|_| array.get_array_memory_size()),
    }
}

fn items_bytes<O: OffsetSizeTrait>(list: &GenericListArray<O>) -> usize {
    let (first, last) =
        (list.value_offsets()[0].as_usize(), list.value_offsets()[list.len()].as_usize());
    size_of_val(list.value_offsets()) + own_bytes(&list.values().slice(first, last - first))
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
