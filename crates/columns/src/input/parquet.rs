//! Reads Parquet, with a section for each row group.

use std::io;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{ArrowError, Fields, SchemaRef};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::basic::Type as PhysicalType;
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::Length;
use urlslice_batch::Monitor;
use urlslice_batch::decode::{Cells, RandomAccess, Section};

use super::batches::{Batches, MAX_BLOCK_ROWS, damaged, guarded};
use super::path::Path;
use super::projection::PathProjection;
use super::retype::{as_pyarrow_reads, as_view, as_view_or_dictionary, int96_in_micros, retyped};
use super::stored::{Chunks, Stored};
use super::{footer, int96, logical_types};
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

    fn select(&self, projection: PathProjection) -> Selection {
        let mut is_typed = vec![false; self.metadata.parquet_schema().num_columns()];
        for (path, _) in projection.paths.iter().zip(&projection.is_typed).filter(|pair| *pair.1) {
            is_typed[path.leaves.clone()].fill(true);
        }
        let metadata = retyped(&self.metadata, |leaf, data_type| match is_typed[leaf] {
            true => as_view_or_dictionary(data_type),
            false => as_view(data_type),
        });
        Selection::new(metadata.unwrap_or_else(|_| self.metadata.clone()), projection)
    }

    /// Passes all values of the paths to `visit`, on the calling thread.
    pub fn visit(
        &self,
        projection: PathProjection,
        visit: &mut dyn FnMut(ArrayRef),
    ) -> io::Result<()> {
        let selection = self.select(projection);
        for group in 0..self.footer.num_row_groups() {
            for batch in selection.read(&self.file, group, MAX_BLOCK_ROWS)? {
                batch.map_err(damaged)?.into_iter().for_each(&mut *visit);
            }
        }
        Ok(())
    }

    pub fn sections(
        &self,
        projection: PathProjection,
        monitor: &Monitor,
    ) -> io::Result<Vec<Box<dyn Section>>> {
        let (file, metadata) = (self.file.clone(), &self.metadata);
        let all_rows = metadata.metadata().file_metadata().num_rows().max(1);
        let shared = Arc::new(Shared {
            old_times: match self.has_hints {
                true => None,
                false => OldTimes::new(metadata, &projection).map_err(damaged)?,
            },
            columns: self.select(projection),
            bytes_per_row: file.len() as f64 / all_rows as f64,
            monitor: monitor.clone(),
            file,
        });
        let (mut sections, mut rows_before) = (Vec::<Box<dyn Section>>::new(), 0);
        for (index, group) in shared.columns.metadata.metadata().row_groups().iter().enumerate() {
            sections.push(Box::new(RowGroup {
                shared: shared.clone(),
                index,
                rows_before,
                batches: None,
            }));
            let rows =
                u64::try_from(group.num_rows()).ok().and_then(|rows| rows_before.checked_add(rows));
            rows_before = rows.ok_or_else(|| damaged("a row group has an impossible length"))?;
        }
        Ok(sections)
    }
}

fn in_micros(metadata: &ArrowReaderMetadata) -> ParquetResult<ArrowReaderMetadata> {
    let leaves = metadata.parquet_schema().columns();
    retyped(metadata, |leaf, data_type| int96_in_micros(data_type, leaves[leaf].physical_type()))
}

/// Some paths, with the leaves that must be decoded for them.
struct Selection {
    metadata: ArrowReaderMetadata,
    projection: PathProjection,
    mask: ProjectionMask,
}

impl Selection {
    fn new(metadata: ArrowReaderMetadata, projection: PathProjection) -> Self {
        let leaves_of = |path: &Path| path.leaves.clone().chain(path.key_leaves.clone());
        let leaves = projection.paths.iter().flat_map(leaves_of);
        let mask = ProjectionMask::leaves(metadata.parquet_schema(), leaves);
        Self { metadata, projection, mask }
    }

    /// The paths' values in one row group, so many `rows` at a time.
    fn read(
        &self,
        file: &Chunks,
        group: usize,
        rows: usize,
    ) -> io::Result<impl Iterator<Item = Result<Vec<ArrayRef>, ArrowError>> + use<>> {
        let reader =
            ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), self.metadata.clone())
                .with_row_groups(vec![group])
                .with_projection(self.mask.clone())
                .with_batch_size(rows);
        let projection = self.projection.clone();
        Ok(reader.build().map_err(damaged)?.map(move |batch| projection.values(&batch?)))
    }
}

/// The second reading that [`int96`] needs.
struct OldTimes {
    /// Which of the wanted paths hold such times.
    positions: Vec<usize>,
    in_micros: Selection,
}

impl OldTimes {
    fn new(metadata: &ArrowReaderMetadata, wanted: &PathProjection) -> ParquetResult<Option<Self>> {
        let is_old =
            |leaf| metadata.parquet_schema().column(leaf).physical_type() == PhysicalType::INT96;
        let paths = wanted.paths.iter().cloned().enumerate();
        let (positions, paths): (Vec<_>, Vec<_>) =
            paths.filter(|(_, path)| path.leaves.clone().any(is_old)).unzip();
        if paths.is_empty() {
            return Ok(None);
        }
        let in_micros = Selection::new(in_micros(metadata)?, PathProjection::of_paths(paths));
        Ok(Some(Self { positions, in_micros }))
    }
}

/// What the row groups of one file have in common.
struct Shared {
    file: Chunks,
    columns: Selection,
    old_times: Option<OldTimes>,
    /// Progress is reported by rows, since only some of the file is read.
    bytes_per_row: f64,
    monitor: Monitor,
}

struct RowGroup {
    shared: Arc<Shared>,
    index: usize,
    rows_before: u64,
    /// Made on the first read, since a file may have thousands of groups.
    batches: Option<Batches>,
}

impl RowGroup {
    /// Batches of about `bytes`, by the group's average row.
    fn start(&self, bytes: usize) -> io::Result<Batches> {
        let Shared { file, columns, old_times, .. } = &*self.shared;
        let Selection { metadata, mask, .. } = columns;
        let group = metadata.metadata().row_group(self.index);
        let wanted =
            group.columns().iter().enumerate().filter(|&(leaf, _)| mask.leaf_included(leaf));
        let group_bytes: f64 = wanted.map(|(_, column)| column.uncompressed_size() as f64).sum();
        let rows = (bytes as f64 * group.num_rows() as f64 / group_bytes) as usize;
        let rows = rows.clamp(1, MAX_BLOCK_ROWS);
        let (batches, is_typed) =
            (columns.read(file, self.index, rows)?, columns.projection.is_typed.clone());
        let Some(OldTimes { positions, in_micros }) = old_times else {
            return Ok(Batches::new(batches, is_typed));
        };
        let (both, positions) =
            (batches.zip(in_micros.read(file, self.index, rows)?), positions.clone());
        let keeps_type = is_typed.clone();
        let merged = both.map(move |(batch, times)| {
            let mut batch = batch?;
            for (&position, in_micros) in positions.iter().zip(times?) {
                batch[position] = if keeps_type[position] {
                    in_micros
                } else {
                    int96::merge(&batch[position], &in_micros)?
                };
            }
            Ok(batch)
        });
        Ok(Batches::new(merged, is_typed))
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
