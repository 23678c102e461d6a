//! Reads Arrow IPC files and streams.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use arrow_array::RecordBatchReader;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::Schema;
use urlslice_batch::decode::{Cells, FileCursor, RandomAccess, Request, Section};

use super::batches::{Batches, damaged};
use super::projection::{Glimpse, Opened, Projection};

struct Ipc(Batches);

impl Section for Ipc {
    fn next_block(&mut self, bytes: usize) -> io::Result<Option<Box<dyn Cells>>> {
        self.0.next_block(bytes)
    }
}

pub(super) fn open_file(file: &RandomAccess, request: &Request<'_>) -> io::Result<Opened> {
    check_footer(file.cursor(0))?;
    let whole = FileReader::try_new(file.cursor(0), None).map_err(damaged)?;
    let projection = Projection::new(&whole.schema(), request)?;
    let reader = FileReader::try_new_buffered(file.cursor(0), Some(projection.roots.clone()));
    Ok(one_section(reader.map_err(damaged)?, projection, &whole.schema()))
}

pub(super) fn open_stream(file: &RandomAccess, request: &Request<'_>) -> io::Result<Opened> {
    let whole = StreamReader::try_new(file.cursor(0), None).map_err(damaged)?;
    let projection = Projection::new(&whole.schema(), request)?;
    let reader =
        StreamReader::try_new(BufReader::new(file.cursor(0)), Some(projection.roots.clone()));
    Ok(one_section(reader.map_err(damaged)?, projection, &whole.schema()))
}

fn one_section(
    reader: impl RecordBatchReader + Send + 'static,
    projection: Projection,
    file: &Schema,
) -> Opened {
    let (kept, is_typed) = (projection.kept_schema(file), projection.is_typed.clone());
    let batches = Batches::new(reader.map(move |batch| projection.values(&batch?)), is_typed);
    let glimpse = Glimpse {
        kept,
        #[cfg(feature = "parquet")]
        stored: None,
    };
    Opened { sections: vec![Box::new(Ipc(batches))], glimpse }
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
