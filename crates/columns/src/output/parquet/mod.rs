//! Parquet. Each column of each row group is encoded and compressed in tasks for the workers.

mod copying;
mod group;
mod size;

use std::collections::VecDeque;
use std::io;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use copying::Copying;
use group::{Group, Leaves};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowRowGroupWriterFactory;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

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
        run.drive(&|table, _| record_batch(&encoded, table, None).map(Arrival::Rows), &mut writer)?;
    writer.file.close().map_err(into_io)?;
    Ok(report)
}

enum Arrival {
    Rows(RecordBatch),
    /// The result of an encoding task. Groups are numbered from the file's start.
    Encoded {
        group: usize,
        column: usize,
        leaves: Leaves,
    },
}

struct GroupWriter<'a> {
    file: SerializedFileWriter<Sink<'a>>,
    factory: ArrowRowGroupWriterFactory,
    copying: Option<Copying>,
    /// The columns that are encoded rather than copied, and their indices in the file's schema.
    schema: SchemaRef,
    indices: Vec<usize>,
    /// The row groups that are not written yet.
    groups: VecDeque<Group>,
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
        let indices: Vec<usize> = (0..schema.fields().len()).filter(is_encoded).collect();
        let schema = schema.project(&indices)?.into();
        Ok(Self { file, factory, copying, schema, indices, groups: VecDeque::new() })
    }

    fn written_groups(&self) -> usize {
        self.file.flushed_row_groups().len()
    }

    fn add_rows(&mut self, batch: &RecordBatch) -> ParquetResult<()> {
        if batch.num_rows() == 0 {
            return Ok(());
        }
        let open = self.groups.pop_back_if(|group| !group.is_full);
        let number = self.written_groups() + self.groups.len();
        let mut group = open.map_or_else(|| self.new_group(number), Ok)?;
        group.add(batch);
        group.is_full = match &self.copying {
            None => group.rows >= GROUP_ROWS || group.bytes >= GROUP_BYTES,
            Some(copying) => copying.is_full(number, group.rows)?,
        };
        self.groups.push_back(group);
        Ok(())
    }

    fn new_group(&self, number: usize) -> ParquetResult<Group> {
        let mut by_column: Vec<Vec<_>> = self.indices.iter().map(|_| Vec::new()).collect();
        for (leaf, writer) in self.factory.create_column_writers(number)?.into_iter().enumerate() {
            let root = self.file.schema_descr().get_column_root_idx(leaf);
            if let Ok(column) = self.indices.binary_search(&root) {
                by_column[column].push(writer);
            }
        }
        Ok(Group::new(self.schema.fields(), by_column))
    }

    fn end_task(&mut self, group: usize, column: usize, leaves: Leaves) -> ParquetResult<()> {
        let written = self.written_groups();
        self.groups[group - written].end_task(column, leaves);
        while let Some(group) = self.groups.pop_front_if(|group| group.is_encoded()) {
            let (number, chunks) = (self.written_groups(), group.into_chunks());
            let mut out = self.file.next_row_group()?;
            match &self.copying {
                Some(copying) => copying.write(number, chunks, &mut out)?,
                None => {
                    chunks.flatten().try_for_each(|chunk| chunk.append_to_row_group(&mut out))?
                }
            }
            out.close()?;
        }
        Ok(())
    }

    fn tasks(&mut self) -> Vec<Task<Arrival>> {
        let mut tasks: Vec<Task<Arrival>> = Vec::new();
        for (number, group) in (self.written_groups()..).zip(&mut self.groups) {
            for task in group.take_tasks() {
                tasks.push(Box::new(move || {
                    let (column, leaves) = (task.column, task.run().map_err(into_io)?);
                    Ok(Arrival::Encoded { group: number, column, leaves })
                }));
            }
        }
        tasks
    }
}

impl Writer<Arrival> for GroupWriter<'_> {
    fn write(&mut self, arrival: Arrival) -> Result<Vec<Task<Arrival>>, Halt> {
        match arrival {
            Arrival::Rows(batch) => self.add_rows(&batch),
            Arrival::Encoded { group, column, leaves } => self.end_task(group, column, leaves),
        }
        .map_err(into_io)?;
        Ok(self.tasks())
    }

    fn last_tasks(&mut self) -> Result<Vec<Task<Arrival>>, Error> {
        // Only a stopped run ends inside a copied group, and such a group cannot be truncated.
        if let Some(last) = self.groups.back_mut().filter(|_| self.copying.is_none()) {
            last.is_full = true;
        }
        Ok(self.tasks())
    }
}

/// Keeps the `ErrorKind` of a failed write, so that a closed pipe is recognised.
fn into_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(error) => {
            error.downcast().map_or_else(io::Error::other, |error| *error)
        }
        error => io::Error::other(error),
    }
}
