//! Reads Arrow IPC files and streams.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, Schema, SchemaRef};
use urlslice_batch::Monitor;
use urlslice_batch::decode::{Cells, FileCursor, RandomAccess, Section};

use super::batches::{Batches, damaged};
use super::projection::PathProjection;
use crate::data::{nested, wide_integers};

/// The bytes before a stream's message: a marker, and its length.
const MESSAGE_PREFIX_BYTES: u64 = 8;

struct Ipc(Batches);

impl Section for Ipc {
    fn next_block(&mut self, bytes: usize) -> io::Result<Option<Box<dyn Cells>>> {
        self.0.next_block(bytes)
    }
}

#[derive(Debug)]
pub(super) struct IpcFile {
    file: RandomAccess,
    /// It has no footer, and may replace its dictionaries.
    pub is_stream: bool,
    /// The bytes of the schema that the library must see changed, by their position in the file.
    patches: Vec<(u64, u8)>,
}

impl IpcFile {
    pub fn open_file(file: RandomAccess) -> io::Result<(SchemaRef, Self)> {
        let (start, footer) = read_footer(file.cursor(0))?;
        let footer =
            arrow_ipc::root_as_footer(&footer).map_err(|_| damaged("its footer is unreadable"))?;
        check_lengths(footer, file.size())?;
        Self::open(file, false, start, footer.schema())
    }

    pub fn open_stream(file: RandomAccess) -> io::Result<(SchemaRef, Self)> {
        let (mut cursor, mut length, mut message) = (file.cursor(4), [0; 4], Vec::new());
        cursor.read_exact(&mut length).map_err(damaged)?;
        cursor.take(u32::from_le_bytes(length).into()).read_to_end(&mut message)?;
        let message = arrow_ipc::root_as_message(&message).ok();
        let schema = message.and_then(|message| message.header_as_schema());
        Self::open(file, true, MESSAGE_PREFIX_BYTES, schema)
    }

    /// The flatbuffer that holds the schema lies at `start`.
    fn open(
        file: RandomAccess,
        is_stream: bool,
        start: u64,
        original: Option<arrow_ipc::Schema<'_>>,
    ) -> io::Result<(SchemaRef, Self)> {
        let original = original.ok_or_else(|| damaged("its schema is unreadable"))?;
        let patches = wide_integers::patches_to_read(original).into_iter();
        let patches = patches.map(|(position, byte)| (start + position as u64, byte)).collect();
        let file = Self { file, is_stream, patches };
        let bytes = file.bytes(&Monitor::default());
        let parsed = match is_stream {
            true => StreamReader::try_new(bytes, None).map_err(damaged)?.schema(),
            false => FileReader::try_new(bytes, None).map_err(damaged)?.schema(),
        };
        let Schema { fields, metadata } = wide_integers::annotated(&parsed, original);
        let in_memory = |field| nested::map_leaves(field, &mut wide_integers::in_memory);
        let fields: Vec<_> = fields.iter().map(|field| in_memory(field)).collect();
        Ok((Schema::new_with_metadata(fields, metadata).into(), file))
    }

    fn bytes(&self, monitor: &Monitor) -> Patched {
        let (file, patches) = (BufReader::new(self.file.cursor(0)), self.patches.clone());
        Patched { file, position: 0, patches, monitor: monitor.clone() }
    }

    /// The paths' values in each batch.
    pub fn read(
        &self,
        projection: PathProjection,
        monitor: &Monitor,
    ) -> io::Result<impl Iterator<Item = Result<Vec<ArrayRef>, ArrowError>> + use<>> {
        let (bytes, roots) = (self.bytes(monitor), Some(projection.roots.clone()));
        let reader: Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send> =
            match self.is_stream {
                true => Box::new(StreamReader::try_new(bytes, roots).map_err(damaged)?),
                false => Box::new(FileReader::try_new(bytes, roots).map_err(damaged)?),
            };
        Ok(reader.map(move |batch| projection.values(&batch?)))
    }

    /// The whole file is one.
    pub fn section(
        &self,
        projection: PathProjection,
        monitor: &Monitor,
    ) -> io::Result<Box<dyn Section>> {
        let is_typed = projection.is_typed.clone();
        Ok(Box::new(Ipc(Batches::new(self.read(projection, monitor)?, is_typed))))
    }
}

/// A file that reads as if some of its bytes were others, and tells a monitor how many were read.
struct Patched {
    file: BufReader<FileCursor>,
    position: u64,
    patches: Vec<(u64, u8)>,
    monitor: Monitor,
}

impl Read for Patched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        let range = self.position..self.position + length as u64;
        for &(position, byte) in self.patches.iter().filter(|patch| range.contains(&patch.0)) {
            buffer[(position - range.start) as usize] = byte;
        }
        self.position = range.end;
        self.monitor.add_bytes(length as u64);
        Ok(length)
    }
}

impl Seek for Patched {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}

/// The footer's position and bytes. The Arrow library allocates whatever length is claimed for it.
fn read_footer(mut file: FileCursor) -> io::Result<(u64, Vec<u8>)> {
    let mut trailer = [0; 10];
    let room = file.seek(SeekFrom::End(-10)).map_err(damaged)?;
    file.read_exact(&mut trailer)?;
    let length = arrow_ipc::reader::read_footer_length(trailer).map_err(damaged)?;
    let start = room.checked_sub(length as u64);
    let start = start.ok_or_else(|| damaged("its footer is longer than itself"))?;
    file.seek(SeekFrom::Start(start))?;
    let mut footer = vec![0; length];
    file.read_exact(&mut footer)?;
    Ok((start, footer))
}

/// The Arrow library also allocates whatever length is claimed for a batch.
fn check_lengths(footer: arrow_ipc::Footer<'_>, room: u64) -> io::Result<()> {
    let blocks = [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten();
    let mut lengths = blocks.flat_map(|block| [block.metaDataLength().into(), block.bodyLength()]);
    match lengths.all(|length| u64::try_from(length).is_ok_and(|length| length <= room)) {
        true => Ok(()),
        false => Err(damaged("a batch is longer than the file")),
    }
}
