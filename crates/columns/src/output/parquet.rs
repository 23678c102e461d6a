//! Parquet. Each column of each row group is encoded and compressed as a task of its own.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, sync_channel};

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
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::run::Run;
use crate::{Error, Report, arrow};

/// A row group ends at either size.
const GROUP_ROWS: usize = 1 << 20;
const GROUP_BYTES: usize = 32 << 20;

pub(super) fn write(run: Run<'_>, sink: &mut (dyn Write + Send)) -> Result<Report, Error> {
    let schema = arrow::schema(&run.headings)?;
    let mut writer = Writer::new(sink, schema.clone(), run.plan.threads).map_err(into_io)?;
    let report = run.drive(
        |table| arrow::record_batch(&schema, table),
        |batch| Ok(writer.add(batch).map_err(into_io)?),
    )?;
    writer.finish().map_err(into_io)?;
    Ok(report)
}

struct Writer<W: Write + Send> {
    file: SerializedFileWriter<W>,
    factory: ArrowRowGroupWriterFactory,
    schema: SchemaRef,
    pool: ThreadPool,
    batches: Vec<RecordBatch>,
    rows: usize,
    bytes: usize,
    /// The row groups that are being encoded, the oldest first.
    groups: VecDeque<Vec<Receiver<ParquetResult<ArrowColumnChunk>>>>,
}

impl<W: Write + Send> Writer<W> {
    fn new(sink: W, schema: SchemaRef, threads: Option<usize>) -> ParquetResult<Self> {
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
        let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        let pool = pool.map_err(io::Error::other)?;
        Ok(Self {
            file,
            factory,
            schema,
            pool,
            batches: Vec::new(),
            rows: 0,
            bytes: 0,
            groups: VecDeque::new(),
        })
    }

    fn add(&mut self, batch: RecordBatch) -> ParquetResult<()> {
        if batch.num_rows() > 0 {
            self.rows += batch.num_rows();
            self.bytes += batch.get_array_memory_size();
            self.batches.push(batch);
        }
        if self.rows >= GROUP_ROWS || self.bytes >= GROUP_BYTES {
            self.start_group()?;
            // One column is often most of the work, so several groups are needed to fill the pool.
            self.write_groups(self.pool.current_num_threads().div_ceil(2))?;
        }
        Ok(())
    }

    fn finish(mut self) -> ParquetResult<()> {
        if self.rows > 0 {
            self.start_group()?;
        }
        self.write_groups(0)?;
        self.file.close().map(drop)
    }

    fn start_group(&mut self) -> ParquetResult<()> {
        let index = self.file.flushed_row_groups().len() + self.groups.len();
        let writers = self.factory.create_column_writers(index)?.into_iter().enumerate();
        let tasks = writers.map(|(column, writer)| {
            let field = self.schema.fields()[column].clone();
            let arrays = self.batches.iter().map(|batch| batch.column(column).clone()).collect();
            let (sender, receiver) = sync_channel(1);
            // Nobody listens if the run has failed meanwhile.
            self.pool.spawn(move || drop(sender.send(encode(writer, &field, arrays))));
            receiver
        });
        self.groups.push_back(tasks.collect());
        self.batches.clear();
        (self.rows, self.bytes) = (0, 0);
        Ok(())
    }

    /// Waits for the oldest row groups and writes them, until only `remaining` are in flight.
    fn write_groups(&mut self, remaining: usize) -> ParquetResult<()> {
        for columns in self.groups.drain(..self.groups.len().saturating_sub(remaining)) {
            let mut group = self.file.next_row_group()?;
            for column in columns {
                column.recv().map_err(io::Error::other)??.append_to_row_group(&mut group)?;
            }
            group.close()?;
        }
        Ok(())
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
