//! Reads chosen columns of Parquet and Arrow files.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};

use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, DataType, Schema};
use urlslice_batch::{Monitor, RecordSource, Records};

use super::strings;

type Batches = Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send>;

struct Source {
    batches: Batches,
    /// Where the URL's column, and each kept one, is in a batch.
    positions: Vec<usize>,
    /// Those columns of the current batch, less the rows that are delivered.
    pending: Vec<ArrayRef>,
    /// Progress is reported by rows, since only some of the file is read.
    bytes_per_row: f64,
    monitor: Monitor,
}

pub(super) fn open(
    mut file: File,
    columns: &[&str],
    monitor: Monitor,
) -> io::Result<Box<dyn RecordSource>> {
    let mut magic = Vec::new();
    (&file).take(4).read_to_end(&mut magic)?;
    file.rewind()?;
    let (batches, indices, bytes_per_row) = guarded(|| match &magic[..] {
        b"PAR1" => open_parquet(file, columns),
        b"ARRO" => {
            check_footer(&file)?;
            let whole = FileReader::try_new(&file, None).map_err(damaged)?;
            let indices = find_columns(&whole.schema(), columns)?;
            let reader = FileReader::try_new_buffered(file, Some(projection(&indices)));
            Ok((Box::new(reader.map_err(damaged)?) as Batches, indices, 0.0))
        }
        [0xff, 0xff, 0xff, 0xff] => {
            let whole = StreamReader::try_new(&file, None).map_err(damaged)?;
            let indices = find_columns(&whole.schema(), columns)?;
            file.rewind()?;
            let reader = StreamReader::try_new(BufReader::new(file), Some(projection(&indices)));
            Ok((Box::new(reader.map_err(damaged)?) as Batches, indices, 0.0))
        }
        _ => Err(io::Error::other("this is neither Parquet nor Arrow")),
    })?;
    let read = projection(&indices);
    let positions =
        indices.iter().map(|index| read.partition_point(|other| other < index)).collect();
    Ok(Box::new(Source { batches, positions, pending: Vec::new(), bytes_per_row, monitor }))
}

/// The Arrow library allocates whatever length is claimed for the footer, or in it for a batch.
fn check_footer(mut file: &File) -> io::Result<()> {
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
    let mut lengths = blocks.flat_map(|it| [it.metaDataLength().into(), it.bodyLength()]);
    match lengths.all(|length| u64::try_from(length).is_ok_and(|length| length <= room)) {
        true => Ok(()),
        false => Err(damaged("a batch is longer than the file")),
    }
}

#[cfg(feature = "parquet")]
fn open_parquet(file: File, columns: &[&str]) -> io::Result<(Batches, Vec<usize>, f64)> {
    use parquet::arrow::ProjectionMask;
    use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

    let bytes = file.metadata()?.len();
    let builder = ParquetRecordBatchReaderBuilder::try_new(file).map_err(damaged)?;
    let indices = find_columns(builder.schema(), columns)?;
    let rows = builder.metadata().file_metadata().num_rows().max(1);
    let mask = ProjectionMask::roots(builder.parquet_schema(), projection(&indices));
    let reader = builder.with_projection(mask).with_batch_size(4096).build().map_err(damaged)?;
    Ok((Box::new(reader), indices, bytes as f64 / rows as f64))
}

#[cfg(not(feature = "parquet"))]
fn open_parquet(_: File, _: &[&str]) -> io::Result<(Batches, Vec<usize>, f64)> {
    Err(io::Error::other("reading Parquet needs urlslice-columns' parquet feature"))
}

fn find_columns(schema: &Schema, wanted: &[&str]) -> io::Result<Vec<usize>> {
    let names: Vec<&String> = schema.fields().iter().map(|field| field.name()).collect();
    let find = |name: &&str| urlslice_batch::find_column(name, &names);
    let indices: Vec<usize> = wanted.iter().map(find).collect::<Result<_, _>>()?;
    let urls = schema.field(indices[0]);
    match strings::cells(&arrow_array::new_empty_array(urls.data_type())) {
        Ok(_) => Ok(indices),
        Err(error) => Err(io::Error::other(format!("column '{}': {error}", urls.name()))),
    }
}

fn projection(indices: &[usize]) -> Vec<usize> {
    indices.iter().copied().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the file is damaged or cut short: {cause}"))
}

/// The Arrow and Parquet libraries panic on some damaged files.
fn guarded<T>(read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(damaged("it cannot be decoded")))
}

/// A kept column of numbers or times becomes text. Times are given in UTC.
fn as_text(array: &ArrayRef) -> Result<ArrayRef, ArrowError> {
    match array.data_type() {
        _ if strings::cells(&array.slice(0, 0)).is_ok() => Ok(array.clone()),
        DataType::Timestamp(unit, Some(_)) => {
            let in_utc =
                arrow_cast::cast(array, &DataType::Timestamp(*unit, Some("+00:00".into())))?;
            arrow_cast::cast(&in_utc, &DataType::LargeUtf8)
        }
        _ => arrow_cast::cast(array, &DataType::LargeUtf8),
    }
}

impl RecordSource for Source {
    fn fill(&mut self, records: &mut Records, bytes: usize) -> io::Result<bool> {
        if self.pending.first().is_none_or(|urls| urls.is_empty()) {
            let Some(batch) = guarded(|| self.batches.next().transpose().map_err(damaged))? else {
                return Ok(false);
            };
            self.monitor.add_bytes((batch.num_rows() as f64 * self.bytes_per_row) as u64);
            let columns = self.positions.iter().map(|&position| as_text(batch.column(position)));
            self.pending = columns.collect::<Result<_, _>>().map_err(io::Error::other)?;
        }

        // A batch of an Arrow file may hold all of its rows.
        let available = self.pending[0].len();
        let window: Vec<_> =
            self.pending.iter().map(|it| it.slice(0, available.min(8192))).collect();
        let columns: Result<Vec<_>, _> = window.iter().map(|array| strings::cells(array)).collect();
        let columns = columns.map_err(io::Error::other)?;
        let mut rows = 0;
        while rows < window[0].len() && (rows == 0 || records.bytes() < 2 * bytes) {
            records.push(columns.iter().map(|cell_at| cell_at(rows)));
            rows += 1;
        }
        self.pending.iter_mut().for_each(|array| *array = array.slice(rows, available - rows));
        Ok(true)
    }
}
