//! Reads Parquet, with a section for each row group.

mod columns;
mod late;

use std::io;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{Fields, SchemaRef};
use columns::{ColumnReader, GroupRows, in_micros};
use late::LateReader;
use parquet::arrow::arrow_reader::ArrowReaderMetadata;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::Length;
use urlslice_batch::Monitor;
use urlslice_batch::decode::{Cells, RandomAccess, Screen, Section};

use super::batches::{Batches, MAX_BLOCK_ROWS, damaged, guarded, rows_per_batch};
use super::projection::PathProjection;
use super::retype::{as_pyarrow_reads, retyped};
use super::stored::{Chunks, Stored};
use super::{footer, logical_types};
use crate::data::nested;

#[derive(Debug)]
pub(super) struct ParquetFile {
    file: Chunks,
    /// As it is in the file. That in `metadata` may lack annotations.
    footer: Arc<ParquetMetaData>,
    metadata: ArrowReaderMetadata,
    /// The writer has left an Arrow schema, which gives INT96 times a unit that holds them.
    has_hints: bool,
}

impl ParquetFile {
    pub fn open(file: RandomAccess) -> io::Result<(SchemaRef, Self)> {
        let file = Chunks(file);
        let footer =
            Arc::new(ParquetMetaDataReader::new().parse_and_finish(&file).map_err(damaged)?);
        let hints = footer::writers_schema(&footer);
        let (metadata, unreadable) = footer::decodable(&footer, hints.as_ref()).map_err(damaged)?;

        let leaves = footer.file_metadata().schema_descr().columns();
        let hinted = hints.iter().flat_map(|hints| hints.fields());
        let hinted: Vec<_> = hinted.flat_map(|column| nested::leaves(column)).collect();
        let metadata = retyped(&metadata, |leaf, data_type| {
            let hint = hinted.get(leaf).copied().filter(|_| hinted.len() == leaves.len());
            as_pyarrow_reads(data_type, leaves[leaf].physical_type(), hint)
        })
        .unwrap_or(metadata);

        let typed = hints.is_none().then(|| in_micros(&metadata).ok()).flatten();
        let decoded = typed.as_ref().unwrap_or(&metadata).schema();
        let schema = logical_types::annotated(decoded, footer.file_metadata(), &unreadable);
        Ok((schema.into(), Self { file, footer, metadata, has_hints: hints.is_some() }))
    }

    /// `columns` are those of the schema that [`open`](Self::open) gave.
    pub fn stored(&self, columns: Fields) -> Stored {
        Stored { file: self.file.clone(), metadata: self.footer.clone(), columns }
    }

    fn reader(&self, projection: PathProjection) -> io::Result<ColumnReader> {
        ColumnReader::new(self.file.clone(), &self.metadata, self.has_hints, projection)
    }

    /// Passes all values of the paths to `visit`, on the calling thread.
    pub fn visit(
        &self,
        projection: PathProjection,
        visit: &mut dyn FnMut(ArrayRef),
    ) -> io::Result<()> {
        let reader = self.reader(projection)?;
        for group in 0..self.footer.num_row_groups() {
            for batch in reader.read(GroupRows { group, only: None, per_batch: MAX_BLOCK_ROWS })? {
                batch.map_err(damaged)?.into_iter().for_each(&mut *visit);
            }
        }
        Ok(())
    }

    pub fn sections(
        &self,
        projection: PathProjection,
        screen: Option<Arc<dyn Screen>>,
        monitor: &Monitor,
    ) -> io::Result<Vec<Box<dyn Section>>> {
        let all_rows = self.footer.file_metadata().num_rows().max(1);
        let late = |screen| LateReader::new(screen, &projection, |paths| self.reader(paths));
        let shared = Arc::new(Shared {
            late: screen.map(late).transpose()?.flatten(),
            columns: self.reader(projection)?,
            bytes_per_row: self.file.len() as f64 / all_rows as f64,
            monitor: monitor.clone(),
        });
        let (mut sections, mut rows_before) = (Vec::<Box<dyn Section>>::new(), 0_u64);
        for (index, group) in self.footer.row_groups().iter().enumerate() {
            let impossible = || damaged("a row group has an impossible length");
            let rows = usize::try_from(group.num_rows()).map_err(|_| impossible())?;
            let shared = shared.clone();
            sections.push(Box::new(RowGroup { shared, index, rows, rows_before, batches: None }));
            rows_before = rows_before.checked_add(rows as u64).ok_or_else(impossible)?;
        }
        Ok(sections)
    }
}

/// What the row groups of one file have in common.
struct Shared {
    columns: ColumnReader,
    late: Option<LateReader>,
    /// Progress is reported by rows, since only some of the file is read.
    bytes_per_row: f64,
    monitor: Monitor,
}

struct RowGroup {
    shared: Arc<Shared>,
    index: usize,
    rows: usize,
    rows_before: u64,
    /// Made on the first read, since a file may have thousands of groups.
    batches: Option<Batches>,
}

impl RowGroup {
    /// Batches of about `bytes`.
    fn start(&self, bytes: usize) -> io::Result<Batches> {
        let (Shared { columns, late, .. }, group) = (&*self.shared, self.index);
        let screened = late.as_ref().map(|late| late.read(group, self.rows, bytes)).transpose()?;
        let per_batch = rows_per_batch(bytes, self.rows, columns.bytes(group));
        let batches = match screened.flatten() {
            Some(batches) => batches,
            None => columns.read(GroupRows { group, only: None, per_batch })?,
        };
        Ok(Batches::new(batches, columns.is_typed()))
    }
}

impl Section for RowGroup {
    fn rows_before(&self) -> u64 {
        self.rows_before
    }

    fn next_block(&mut self, bytes: usize) -> io::Result<Option<Box<dyn Cells>>> {
        let mut batches = match self.batches.take() {
            Some(batches) => batches,
            None => guarded(|| self.start(bytes))?,
        };
        let Some(cells) = batches.next_block(bytes)? else { return Ok(None) };
        self.batches = Some(batches);
        self.shared
            .monitor
            .add_bytes((cells.urls().len() as f64 * self.shared.bytes_per_row) as u64);
        Ok(Some(cells))
    }
}
