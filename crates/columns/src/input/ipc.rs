//! Reads Arrow IPC files and streams.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use arrow_array::RecordBatch;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, SchemaRef};
use urlslice_batch::decode::{Cells, FileCursor, RandomAccess, Section};

use super::batches::{Batches, damaged};
use super::projection::PathProjection;

struct Ipc(Batches);

impl Section for Ipc {
    fn next_block(&mut self, bytes: usize) -> io::Result<Option<Box<dyn Cells>>> {
        self.0.next_block(bytes)
    }
}

#[derive(Debug)]
pub(super) struct IpcFile {
    file: RandomAccess,
    /// It has no footer.
    is_stream: bool,
}

impl IpcFile {
    pub fn open_file(file: RandomAccess) -> io::Result<(SchemaRef, Self)> {
        check_footer(file.cursor(0))?;
        let schema = FileReader::try_new(file.cursor(0), None).map_err(damaged)?.schema();
        Ok((schema, Self { file, is_stream: false }))
    }

    pub fn open_stream(file: RandomAccess) -> io::Result<(SchemaRef, Self)> {
        let schema = StreamReader::try_new(file.cursor(0), None).map_err(damaged)?.schema();
        Ok((schema, Self { file, is_stream: true }))
    }

    /// The whole file is one.
    pub fn section(&self, projection: PathProjection) -> io::Result<Box<dyn Section>> {
        let (bytes, roots) = (BufReader::new(self.file.cursor(0)), Some(projection.roots.clone()));
        let reader: Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send> =
            match self.is_stream {
                true => Box::new(StreamReader::try_new(bytes, roots).map_err(damaged)?),
                false => Box::new(FileReader::try_new(bytes, roots).map_err(damaged)?),
            };
        let is_typed = projection.is_typed.clone();
        Ok(Box::new(Ipc(Batches::new(
            reader.map(move |batch| projection.values(&batch?)),
            is_typed,
        ))))
    }
}

/// The Arrow library allocates whatever length is claimed for the footer, or in it for a batch.
fn check_footer(mut file: FileCursor) -> io::Result<()> {
    let mut trailer = [0; 10];
    let room = file.seek(SeekFrom::End(-10)).map_err(damaged)?;
    file.read_exact(&mut trailer)?;
    let length = arrow_ipc::reader::read_footer_length(trailer).map_err(damaged)?;
    let start = room.checked_sub(length as u64);
    file.seek(SeekFrom::Start(start.ok_or_else(|| damaged("its footer is longer than itself"))?))?;
    let mut footer = vec![0; length];
    file.read_exact(&mut footer)?;

    let footer =
        arrow_ipc::root_as_footer(&footer).map_err(|_| damaged("its footer is unreadable"))?;
    let blocks = [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten();
    let mut lengths = blocks.flat_map(|block| [block.metaDataLength().into(), block.bodyLength()]);
    match lengths.all(|length| u64::try_from(length).is_ok_and(|length| length <= room)) {
        true => Ok(()),
        false => Err(damaged("a batch is longer than the file")),
    }
}
