//! Writes a partition as Arrow or Parquet.
//!
//! A thousand open Parquet files would each need a row group in memory, or get tiny ones. So the rows
//! first *spill* into one temporary file, in rounds, each of which has a piece for each part. In the
//! end the parts are written one after another, from their pieces, as any other output is.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::mem;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::{Array, RecordBatch};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, SchemaRef};
use urlslice_batch::Workers;

use super::dictionaries::MergedDictionaries;
use super::options::{Content, Files};
use super::packing::Sink;
use super::record_batch::{map_columns, record_batch, schema};
use super::size::own_bytes;
use crate::data::{Buckets, Column, Table, arrays, nested};
use crate::error::Error;
use crate::report::Report;
use crate::run::{Delivery, Halt, Outlet, Task, Writer, outlet};

/// A round ends at this size. One is gathered while the last is spilled.
const ROUND_BYTES: usize = 48 << 20;

/// About what an array takes beside its rows.
const ARRAY_BYTES: usize = 400;

type OpenOne = for<'s> fn(Content<'s>, Sink<'s>) -> Result<Box<dyn Outlet + 's>, Error>;

/// `open_one` opens the output of one file.
pub(super) fn open<'a>(
    content: Content<'a>,
    files: Files<'a>,
    open_one: OpenOne,
) -> Result<Box<dyn Outlet + 'a>, Error> {
    let (sinks, folder) = match files {
        Files::One(sink) => return open_one(content, sink),
        Files::Parts(sinks, folder) => (sinks, folder),
    };
    // A column that the format cannot hold is refused now, and not after the last row.
    open_one(content, Box::new(io::sink()))?;
    let schema = schema(content.headings, &[], false)?;
    let writer = Spill {
        content,
        open_one,
        pieces: vec![Vec::new(); sinks.len()],
        sinks,
        dictionaries: MergedDictionaries::new(&schema),
        round: Round::default(),
        file: tempfile::tempfile_in(folder)?,
        file_bytes: 0,
    };
    Ok(outlet(move |table| rows_of(table, &schema), writer))
}

fn rows_of(mut table: Table<'_>, schema: &SchemaRef) -> Result<Arrival, Error> {
    let parts = mem::take(&mut table.parts);
    Ok(Arrival::Rows(without_shared_views(&record_batch(schema, table, None)?)?, parts))
}

/// A view keeps the cells of other rows alive, and would be spilled with them.
fn without_shared_views(batch: &RecordBatch) -> Result<RecordBatch, Error> {
    map_columns(batch, batch.schema_ref(), |array, column| {
        nested::map_arrays(array, column, &mut |leaf, _| Ok(arrays::own_views(leaf)))
    })
}

enum Arrival {
    /// With the number of each row's part.
    Rows(RecordBatch, Vec<u16>),
    /// One part's rows of one round, as an Arrow stream.
    Piece { part: usize, bytes: Vec<u8> },
}

#[derive(Default)]
struct Round {
    /// They have keys in place of their dictionaries, which would otherwise be in every piece.
    batches: Vec<RecordBatch>,
    parts: Vec<Vec<u16>>,
    bytes: usize,
}

struct Spill<'a> {
    content: Content<'a>,
    open_one: OpenOne,
    sinks: Vec<Sink<'a>>,
    dictionaries: MergedDictionaries,
    round: Round,
    /// It has no name, so nothing is left of it however the process ends.
    file: File,
    file_bytes: u64,
    /// For each part, where its pieces are in the file.
    pieces: Vec<Vec<Range<u64>>>,
}

impl Spill<'_> {
    fn end_round(&mut self) -> Vec<Task<Arrival>> {
        let Round { batches, parts, .. } = mem::take(&mut self.round);
        let places = parts.iter().zip(0_u32..).flat_map(|(parts, batch)| {
            parts.iter().zip(0_u32..).map(move |(&part, row)| (part.into(), (batch, row)))
        });
        let round = Arc::new((batches, Buckets::new(self.sinks.len(), places)));
        let task = |part| -> Task<Arrival> {
            let round = round.clone();
            Box::new(move || {
                Ok(Arrival::Piece { part, bytes: piece(&round.0, round.1.get(part))? })
            })
        };
        (0..self.sinks.len()).filter(|&part| !round.1.get(part).is_empty()).map(task).collect()
    }
}

/// `places` has each row's batch, and its number there.
fn piece(batches: &[RecordBatch], places: &[(u32, u32)]) -> Result<Vec<u8>, Error> {
    // Picking rows takes time for each batch, so those without any are left out.
    let (mut used, mut rows) = (Vec::new(), Vec::with_capacity(places.len()));
    for own in places.chunk_by(|one, next| one.0 == next.0) {
        rows.extend(own.iter().map(|&(_, row)| (used.len(), row as usize)));
        used.push(&batches[own[0].0 as usize]);
    }
    let batch = arrow_select::interleave::interleave_record_batch(&used, &rows).map_err(failure)?;
    let batch = without_shared_views(&batch)?;
    let mut stream = StreamWriter::try_new(Vec::new(), batch.schema_ref()).map_err(failure)?;
    stream.write(&batch).and_then(|()| stream.into_inner()).map_err(failure)
}

fn read_piece(file: &Mutex<File>, place: &Range<u64>) -> Result<RecordBatch, Error> {
    let mut bytes = vec![0; (place.end - place.start) as usize];
    {
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(place.start))?;
        file.read_exact(&mut bytes)?;
    }
    let batch = StreamReader::try_new(&bytes[..], None).map_err(failure)?.next();
    batch.ok_or_else(|| io::Error::from(io::ErrorKind::UnexpectedEof))?.map_err(failure)
}

fn failure(error: ArrowError) -> Error {
    Error::BadColumn(format!("the rows cannot be divided into parts: {error}"))
}

impl Writer for Spill<'_> {
    type Piece = Arrival;

    fn write(&mut self, arrival: Arrival) -> Result<Vec<Task<Arrival>>, Halt> {
        match arrival {
            Arrival::Rows(batch, _) if batch.num_rows() == 0 => {}
            Arrival::Rows(batch, parts) => {
                let batch = self.dictionaries.take_values(&batch)?;
                let of_column = |column: &Arc<dyn Array>| own_bytes(column) + ARRAY_BYTES;
                let of_places = parts.len() * size_of::<(u16, u32, u32)>();
                self.round.bytes +=
                    batch.columns().iter().map(of_column).sum::<usize>() + of_places;
                self.round.batches.push(batch);
                self.round.parts.push(parts);
            }
            Arrival::Piece { part, bytes } => {
                self.file.write_all(&bytes)?;
                self.pieces[part].push(self.file_bytes..self.file_bytes + bytes.len() as u64);
                self.file_bytes += bytes.len() as u64;
            }
        }
        Ok(if self.round.bytes >= ROUND_BYTES { self.end_round() } else { Vec::new() })
    }

    fn last_tasks(&mut self) -> Vec<Task<Arrival>> {
        self.end_round()
    }

    fn finish(self, workers: &Workers, report: &mut Report) -> Result<(), Error> {
        let (file, dictionaries) = (Mutex::new(self.file), self.dictionaries.finish()?);
        for (sink, pieces) in self.sinks.into_iter().zip(&self.pieces) {
            let (part, mut delivery) = ((self.open_one)(self.content, sink)?, Delivery::default());
            delivery.take_each(workers, pieces, |place| {
                let batch = dictionaries.with_values(&read_piece(&file, place)?)?;
                part.encode(Table::new(
                    batch.columns().iter().cloned().map(Column::Arrow).collect(),
                ))
            });
            delivery.finish(vec![part], workers, report)?;
        }
        Ok(())
    }
}
