//! The Arrow IPC file format.
//!
//! Polars reads no dictionary that comes in parts. The format lets a dictionary follow the batches
//! that use it, so batches are written with keys alone, and the merged dictionaries at the end.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::writer::FileWriter;
use arrow_schema::{ArrowError, DataType, Field, Schema};

use urlslice_batch::Workers;

use super::descriptions::described;
use super::dictionaries::{MergedDictionaries, is_dictionary};
use super::options::{Content, Files};
use super::packing::Sink;
use super::record_batch::{map_columns, record_batch, schema};
use super::spilled_parts;
use super::stored_types::{declared, own_items, refusal};
use crate::data::annotation::Annotation;
use crate::data::{Table, arrays, nested, wide_integers};
use crate::error::Error;
use crate::report::Report;
use crate::run::{Halt, Outlet, Task, Writer, outlet};

/// The bytes after the footer: its length, and `ARROW1`.
const TRAILER_BYTES: usize = 10;

/// The library writes each buffer of each column on its own. They are gathered up to this size.
const WRITE_BYTES: usize = 128 << 10;

/// The bytes before a message: a marker, and its length.
const MESSAGE_PREFIX_BYTES: usize = 8;

pub(super) fn open<'a>(
    content: Content<'a>,
    files: Files<'a>,
) -> Result<Box<dyn Outlet + 'a>, Error> {
    spilled_parts::open(content, files, open_one)
}

fn open_one<'a>(content: Content<'a>, sink: Sink<'a>) -> Result<Box<dyn Outlet + 'a>, Error> {
    let (headings, metadata) = (content.headings, &content.plan.metadata);
    let schema = schema(headings, metadata, false)?;
    schema.fields().iter().try_for_each(|column| check(column))?;
    let file = File::new(sink, &described(&schema, headings, metadata))?;
    let is_plain = !schema.fields().iter().any(|column| changes_when_stored(column));
    let encode = move |table: Table<'_>| {
        let batch = record_batch(&schema, table, None)?;
        if is_plain { Ok(batch) } else { map_columns(&batch, &schema, stored) }
    };
    Ok(outlet(encode, file))
}

fn check(column: &Field) -> Result<(), Error> {
    match nested::leaves(column).any(|leaf| Annotation::of(leaf) == Some(Annotation::TimeTz)) {
        true => Err(refusal(column, "times of day with a zone", "Arrow")),
        false => Ok(()),
    }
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

struct File<'a> {
    /// It takes each batch as it is, without comparing its types to those of the file.
    writer: FileWriter<HeldSink<'a>>,
    schema: Schema,
    dictionaries: MergedDictionaries,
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
        Ok(Self { writer, schema: schema.clone(), dictionaries: MergedDictionaries::new(schema) })
    }
}

impl Writer for File<'_> {
    type Piece = RecordBatch;

    fn write(&mut self, batch: RecordBatch) -> Result<Vec<Task<RecordBatch>>, Halt> {
        if batch.num_rows() > 0 {
            self.writer.write(&self.dictionaries.take_values(&batch)?).map_err(into_io)?;
        }
        Ok(Vec::new())
    }

    fn finish(mut self, _: &Workers, _: &mut Report) -> Result<(), Error> {
        if !self.dictionaries.is_empty() {
            // The library writes dictionaries only for a batch, so this one has no rows.
            let empty = RecordBatch::new_empty(Arc::new(self.schema.clone()));
            let keys =
                self.dictionaries.take_values(&map_columns(&empty, &self.schema, stored)?)?;
            self.writer.write(&self.dictionaries.finish()?.with_values(&keys)?).map_err(into_io)?;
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
