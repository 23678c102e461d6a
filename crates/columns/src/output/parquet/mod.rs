//! Parquet. Each column of each row group is encoded and compressed in tasks for the workers.

mod categorical;
mod copying;
mod encoder;
mod group;
mod schema;

mod types;

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::SchemaRef;
use categorical::{CategoricalEncoder, ZSTD_LEVEL};
use copying::Copying;
use encoder::Encoder;
use group::{Group, Leaves};
use parquet::arrow::arrow_writer::ArrowRowGroupWriterFactory;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::SchemaDescriptor;
use schema::FileSchema;
use types::stored_values;
use urlslice_batch::Workers;

use super::descriptions::described;
use super::options::{Content, Files};
use super::packing::Sink;
use super::record_batch::{self, record_batch};
use super::spilled_parts;
use crate::data::Table;
use crate::error::Error;
use crate::report::Report;
use crate::run::{Halt, Outlet, Task, Writer, outlet};

/// A row group ends at either size.
const GROUP_ROWS: usize = 1 << 20;
const GROUP_BYTES: usize = 32 << 20;

pub(super) fn open<'a>(
    content: Content<'a>,
    files: Files<'a>,
) -> Result<Box<dyn Outlet + 'a>, Error> {
    spilled_parts::open(content, files, open_one)
}

fn open_one<'a>(content: Content<'a>, sink: Sink<'a>) -> Result<Box<dyn Outlet + 'a>, Error> {
    let (headings, metadata) = (content.headings, &content.plan.metadata);
    let schema = described(&*record_batch::schema(headings, metadata, false)?, headings, metadata);
    let copying = Copying::new(content.plan);
    let schema = FileSchema::new(&schema, copying.as_ref())?;
    let in_memory = schema.in_memory.clone();
    let writer = GroupWriter::new(sink, schema, copying).map_err(into_io)?;
    Ok(outlet(move |table| stored_rows(&in_memory, table), writer))
}

fn stored_rows(schema: &SchemaRef, table: Table<'_>) -> Result<Arrival, Error> {
    let (_, arrays, rows) = record_batch(schema, table, None)?.into_parts();
    let arrays = arrays.into_iter().zip(schema.fields());
    let arrays = arrays.map(|(array, column)| stored_values(array, column));
    Ok(Arrival::Rows(rows, arrays.collect::<Result<_, _>>()?))
}

enum Arrival {
    /// So many rows, with an array for each encoded column.
    Rows(usize, Vec<ArrayRef>),
    /// The result of an encoding task. Groups are numbered from the file's start.
    Encoded { group: usize, column: usize, leaves: Leaves },
}

struct GroupWriter<'a> {
    file: SerializedFileWriter<Sink<'a>>,
    factory: ArrowRowGroupWriterFactory,
    copying: Option<Copying>,
    /// The columns that are encoded rather than copied, and their Parquet leaves.
    schema: SchemaRef,
    leaves: SchemaDescriptor,
    /// The row groups that are not written yet.
    groups: VecDeque<Group>,
}

impl<'a> GroupWriter<'a> {
    fn new(sink: Sink<'a>, schema: FileSchema, copying: Option<Copying>) -> ParquetResult<Self> {
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL)?))
            .set_key_value_metadata(Some(schema.metadata))
            .set_encoding(Encoding::PLAIN);
        if copying.is_some() {
            // Some readers expect an index of pages for all columns, or for none.
            properties = properties
                .set_statistics_enabled(EnabledStatistics::Chunk)
                .set_offset_index_disabled(true);
        }
        let properties = Arc::new(properties.build());
        // The factory takes its columns from a file, and is to know only the encoded ones.
        let encoded =
            SerializedFileWriter::new(io::sink(), schema.encoded_root.clone(), properties.clone())?;
        Ok(Self {
            factory: ArrowRowGroupWriterFactory::try_new(&encoded, schema.encoded.clone())?,
            file: SerializedFileWriter::new(sink, schema.root, properties)?,
            copying,
            schema: schema.encoded,
            leaves: SchemaDescriptor::new(schema.encoded_root),
            groups: VecDeque::new(),
        })
    }

    fn written_groups(&self) -> usize {
        self.file.flushed_row_groups().len()
    }

    fn add_rows(&mut self, rows: usize, arrays: Vec<ArrayRef>) -> ParquetResult<()> {
        if rows == 0 {
            return Ok(());
        }
        let open = self.groups.pop_back_if(|group| !group.is_full);
        let number = self.written_groups() + self.groups.len();
        let mut group = open.map_or_else(|| self.new_group(number), Ok)?;
        group.add(rows, arrays);
        group.is_full = match &self.copying {
            None => group.rows >= GROUP_ROWS || group.bytes >= GROUP_BYTES,
            Some(copying) => copying.is_full(number, group.rows)?,
        };
        self.groups.push_back(group);
        Ok(())
    }

    fn new_group(&self, number: usize) -> ParquetResult<Group> {
        let mut by_column: Vec<Vec<_>> = self.schema.fields().iter().map(|_| Vec::new()).collect();
        for (leaf, writer) in self.factory.create_column_writers(number)?.into_iter().enumerate() {
            by_column[self.leaves.get_column_root_idx(leaf)].push(writer);
        }
        let (mut encoders, mut next_leaf) = (Vec::new(), 0);
        for (field, writers) in self.schema.fields().iter().zip(by_column) {
            let leaf = self.leaves.column(next_leaf);
            next_leaf += writers.len();
            encoders.push(match CategoricalEncoder::new(field, leaf, self.copying.is_none()) {
                Some(encoder) => Encoder::Categorical(encoder.into()),
                None => Encoder::Leaves(writers),
            });
        }
        Ok(Group::new(self.schema.fields(), encoders))
    }

    fn end_task(&mut self, group: usize, column: usize, leaves: Leaves) -> ParquetResult<()> {
        let written = self.written_groups();
        self.groups[group - written].end_task(column, leaves);
        while let Some(group) = self.groups.pop_front_if(|group| group.is_encoded()) {
            let (number, mut chunks) = (self.written_groups(), group.into_chunks());
            let mut out = self.file.next_row_group()?;
            match &self.copying {
                Some(copying) => copying.write(number, chunks, &mut out)?,
                None => chunks.try_for_each(|column| column.append_to(&mut out))?,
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
                    let (column, leaves) = (task.column, task.run()?);
                    Ok(Arrival::Encoded { group: number, column, leaves })
                }));
            }
        }
        tasks
    }
}

impl Writer for GroupWriter<'_> {
    type Piece = Arrival;

    fn write(&mut self, arrival: Arrival) -> Result<Vec<Task<Arrival>>, Halt> {
        match arrival {
            Arrival::Rows(rows, arrays) => self.add_rows(rows, arrays),
            Arrival::Encoded { group, column, leaves } => self.end_task(group, column, leaves),
        }
        .map_err(into_io)?;
        Ok(self.tasks())
    }

    fn last_tasks(&mut self) -> Vec<Task<Arrival>> {
        // Only a stopped run ends inside a copied group, and such a group cannot be truncated.
        if let Some(last) = self.groups.back_mut().filter(|_| self.copying.is_none()) {
            last.is_full = true;
        }
        self.tasks()
    }

    fn finish(self, _: &Workers, _: &mut Report) -> Result<(), Error> {
        Ok(self.file.into_inner().map_err(into_io)?.flush()?)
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
