//! The Arrow IPC file format.
//!
//! Polars reads no dictionary that comes in parts. The format lets a dictionary follow the batches
//! that use it, so batches are written with keys alone, and the merged dictionaries at the end.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch, new_empty_array};
use arrow_ipc::writer::FileWriter;
use arrow_schema::{ArrowError, DataType, Field, Schema};

use super::descriptions::described;
use super::dictionaries::MergedDictionary;
use super::options::{Options, Sink};
use super::record_batch::{in_column, record_batch, schema};
use super::stored_types::{declared, own_items, refusal};
use crate::data::annotation::Annotation;
use crate::data::{Table, arrays, nested, wide_integers};
use crate::error::Error;
use crate::report::Report;
use crate::run::Run;

/// The bytes after the footer: its length, and `ARROW1`.
const TRAILER_BYTES: usize = 10;

/// The library writes each buffer of each column on its own. They are gathered up to this size.
const WRITE_BYTES: usize = 128 << 10;

/// The bytes before a message: a marker, and its length.
const MESSAGE_PREFIX_BYTES: usize = 8;

pub(super) fn write(mut run: Run<'_>, _: &Options, sink: Sink<'_>) -> Result<Report, Error> {
    let headings = run.final_headings()?;
    let schema = schema(&headings, &run.plan.metadata, false)?;
    schema.fields().iter().try_for_each(|column| check(column))?;
    let mut file = File::new(sink, &described(&schema, &headings, &run.plan.metadata))?;
    let is_plain = !schema.fields().iter().any(|column| changes_when_stored(column));
    let encode = |table: Table<'_>| {
        let batch = record_batch(&schema, table, None)?;
        if is_plain { Ok(batch) } else { map_columns(&batch, &schema, stored) }
    };
    let report = run.drive(&|table, _| encode(table), &mut |batch: RecordBatch| {
        if batch.num_rows() > 0 {
            file.write(&batch)?;
        }
        Ok(())
    })?;
    file.finish()?;
    Ok(report)
}

fn check(column: &Field) -> Result<(), Error> {
    match nested::leaves(column).any(|leaf| Annotation::of(leaf) == Some(Annotation::TimeTz)) {
        true => Err(refusal(column, "times of day with a zone", "Arrow")),
        false => Ok(()),
    }
}

fn is_dictionary(leaf: &Field) -> bool {
    matches!(leaf.data_type(), DataType::Dictionary(..))
}

fn changes_when_stored(column: &Field) -> bool {
    let is_view =
        |leaf: &Field| matches!(leaf.data_type(), DataType::Utf8View | DataType::BinaryView);
    nested::leaves(column)
        .any(|leaf| is_view(leaf) || is_dictionary(leaf) || wide_integers::is_wide(leaf))
}

/// A column as it is stored, but for its dictionaries.
fn stored(array: ArrayRef, column: &Field) -> Result<ArrayRef, ArrowError> {
    if !changes_when_stored(column) {
        return Ok(array);
    }
    nested::map_arrays(own_items(array), column, &mut |array, leaf| {
        match wide_integers::is_wide(leaf) {
            true => wide_integers::encode(&array, leaf),
            // The library writes the whole buffers of a view with each batch.
            false => Ok(arrays::own_views(array)),
        }
    })
}

/// Changes each column of `batch`, and perhaps its type. `change` gets its field in `schema`.
fn map_columns(
    batch: &RecordBatch,
    schema: &Schema,
    mut change: impl FnMut(ArrayRef, &Field) -> Result<ArrayRef, ArrowError>,
) -> Result<RecordBatch, Error> {
    let mut columns = Vec::new();
    for (array, field) in batch.columns().iter().zip(schema.fields()) {
        let array = change(array.clone(), field).map_err(|error| in_column(field, error))?;
        columns.push((field.name(), array, true));
    }
    RecordBatch::try_from_iter_with_nullable(columns)
        .map_err(|error| Error::BadColumn(error.to_string()))
}

struct File<'a> {
    /// It takes each batch as it is, without comparing its types to those of the file.
    writer: FileWriter<HeldSink<'a>>,
    schema: Schema,
    /// One for each leaf that is a dictionary, in order.
    dictionaries: Vec<MergedDictionary>,
}

impl<'a> File<'a> {
    fn new(sink: Sink<'a>, schema: &Schema) -> io::Result<Self> {
        let sink =
            HeldSink { sink: BufWriter::with_capacity(WRITE_BYTES, sink), held: Some(Vec::new()) };
        let mut writer = FileWriter::try_new(sink, &declared(schema)).map_err(into_io)?;
        writer.get_mut().release(|header| {
            // The first message follows the magic bytes and their padding.
            let start = header.iter().position(|&byte| byte == 0xff)? + MESSAGE_PREFIX_BYTES;
            Some((start, arrow_ipc::root_as_message(&header[start..]).ok()?.header_as_schema()?))
        })?;
        let leaves = schema.fields().iter().flat_map(|column| nested::leaves(column));
        let dictionaries = leaves.filter_map(MergedDictionary::new).collect();
        Ok(Self { writer, schema: schema.clone(), dictionaries })
    }

    fn write(&mut self, batch: &RecordBatch) -> Result<(), Error> {
        let with_keys = self.map_dictionaries(batch, |array, merged| {
            let keys = merged.add(&array)?;
            arrow_cast::cast(&keys, array.as_any_dictionary().keys().data_type())
        })?;
        Ok(self.writer.write(&with_keys).map_err(into_io)?)
    }

    fn finish(mut self) -> Result<(), Error> {
        if !self.dictionaries.is_empty() {
            // The library writes dictionaries only for a batch, so this one has no rows.
            let empty = RecordBatch::new_empty(Arc::new(self.schema.clone()));
            let empty = map_columns(&empty, &self.schema, stored)?;
            let last = self.map_dictionaries(&empty, |array, merged| {
                let empty = new_empty_array(array.data_type());
                Ok(empty.as_any_dictionary().with_values(merged.values()?))
            })?;
            self.writer.write(&last).map_err(into_io)?;
        }
        self.writer.get_mut().held = Some(Vec::new());
        self.writer.finish().map_err(into_io)?;
        self.writer.get_mut().release(|end| {
            let (rest, trailer) = end.split_last_chunk::<TRAILER_BYTES>()?;
            let start = rest.len() - arrow_ipc::reader::read_footer_length(*trailer).ok()?;
            Some((start, arrow_ipc::root_as_footer(&rest[start..]).ok()?.schema()?))
        })?;
        Ok(self.writer.flush().map_err(into_io)?)
    }

    fn map_dictionaries(
        &mut self,
        batch: &RecordBatch,
        change: impl Fn(ArrayRef, &mut MergedDictionary) -> Result<ArrayRef, ArrowError>,
    ) -> Result<RecordBatch, Error> {
        if self.dictionaries.is_empty() {
            return Ok(batch.clone());
        }
        let mut dictionaries = self.dictionaries.iter_mut();
        map_columns(batch, &self.schema, |array, column| {
            if !nested::leaves(column).any(is_dictionary) {
                return Ok(array);
            }
            nested::map_arrays(array, column, &mut |array, leaf| match is_dictionary(leaf)
                .then(|| dictionaries.next())
                .flatten()
            {
                Some(merged) => change(array, merged),
                None => Ok(array),
            })
        })
    }
}

/// Holds back the header and the footer, so that the schema in them can be patched.
struct HeldSink<'a> {
    sink: BufWriter<Sink<'a>>,
    held: Option<Vec<u8>>,
}

impl HeldSink<'_> {
    /// `find` gives the schema in the held bytes, and the start of its flatbuffer.
    fn release(
        &mut self,
        find: impl Fn(&[u8]) -> Option<(usize, arrow_ipc::Schema<'_>)>,
    ) -> io::Result<()> {
        let mut held = self.held.take().unwrap_or_default();
        let (start, schema) =
            find(&held).ok_or_else(|| io::Error::other("the schema is too deep or too large"))?;
        for (position, byte) in wide_integers::patches_to_write(schema) {
            held[start + position] = byte;
        }
        self.sink.write_all(&held)
    }
}

impl Write for HeldSink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.held {
            Some(held) => held.write(bytes),
            None => self.sink.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

/// Keeps the `ErrorKind` of a failed write, so that a closed pipe is recognised.
fn into_io(error: ArrowError) -> io::Error {
    match error {
        ArrowError::IoError(_, error) => error,
        error => io::Error::other(error),
    }
}
