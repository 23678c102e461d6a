//! Decodes some of a file's columns, one row group at a time.

use std::io;

use arrow_array::ArrayRef;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ParquetRecordBatchReaderBuilder, RowSelection,
};
use parquet::basic::Type as PhysicalType;
use parquet::errors::Result as ParquetResult;

use crate::input::batches::{BatchReader, damaged};
use crate::input::int96;
use crate::input::path::Path;
use crate::input::projection::PathProjection;
use crate::input::retype::{as_view, as_view_or_dictionary, int96_in_micros, retyped};
use crate::input::stored::Chunks;

/// Which rows to decode.
#[derive(Clone)]
pub(super) struct GroupRows {
    pub group: usize,
    /// `None` for all of them.
    pub only: Option<RowSelection>,
    pub per_batch: usize,
}

/// Some paths of one file.
pub(super) struct ColumnReader {
    file: Chunks,
    leaves: Leaves,
    old_times: Option<OldTimes>,
}

impl ColumnReader {
    /// `has_hints` says that the writer has given INT96 times a unit that holds them.
    pub fn new(
        file: Chunks,
        metadata: &ArrowReaderMetadata,
        has_hints: bool,
        projection: PathProjection,
    ) -> io::Result<Self> {
        let old_times = match has_hints {
            true => None,
            false => OldTimes::new(metadata, &projection).map_err(damaged)?,
        };
        let mut is_typed = vec![false; metadata.parquet_schema().num_columns()];
        for (path, _) in projection.paths.iter().zip(&projection.is_typed).filter(|pair| *pair.1) {
            is_typed[path.leaves.clone()].fill(true);
        }
        let as_views = retyped(metadata, |leaf, data_type| match is_typed[leaf] {
            true => as_view_or_dictionary(data_type),
            false => as_view(data_type),
        });
        let leaves = Leaves::new(as_views.unwrap_or_else(|_| metadata.clone()), projection);
        Ok(Self { file, leaves, old_times })
    }

    /// For each path, whether its values keep their type.
    pub fn is_typed(&self) -> Vec<bool> {
        self.leaves.projection.is_typed.clone()
    }

    /// What these columns take in a row group, once they are decompressed.
    pub fn bytes(&self, group: usize) -> f64 {
        let Leaves { metadata, mask, .. } = &self.leaves;
        let columns = metadata.metadata().row_group(group).columns().iter().enumerate();
        let wanted = columns.filter(|&(leaf, _)| mask.leaf_included(leaf));
        wanted.map(|(_, column)| column.uncompressed_size() as f64).sum()
    }

    pub fn read(&self, rows: GroupRows) -> io::Result<BatchReader> {
        let batches = self.leaves.read(&self.file, rows.clone())?;
        let Some(OldTimes { positions, in_micros }) = &self.old_times else { return Ok(batches) };
        let both = batches.zip(in_micros.read(&self.file, rows)?);
        let (positions, is_typed) = (positions.clone(), self.is_typed());
        Ok(Box::new(both.map(move |(batch, times)| {
            let mut batch: Vec<ArrayRef> = batch?;
            for (&position, in_micros) in positions.iter().zip(times?) {
                batch[position] = match is_typed[position] {
                    true => in_micros,
                    false => int96::merge(&batch[position], &in_micros)?,
                };
            }
            Ok(batch)
        })))
    }
}

pub(super) fn in_micros(metadata: &ArrowReaderMetadata) -> ParquetResult<ArrowReaderMetadata> {
    let leaves = metadata.parquet_schema().columns();
    retyped(metadata, |leaf, data_type| int96_in_micros(data_type, leaves[leaf].physical_type()))
}

/// Some paths, with the leaves that must be decoded for them.
struct Leaves {
    metadata: ArrowReaderMetadata,
    projection: PathProjection,
    mask: ProjectionMask,
}

impl Leaves {
    fn new(metadata: ArrowReaderMetadata, projection: PathProjection) -> Self {
        let leaves_of = |path: &Path| path.leaves.clone().chain(path.key_leaves.clone());
        let leaves = projection.paths.iter().flat_map(leaves_of);
        let mask = ProjectionMask::leaves(metadata.parquet_schema(), leaves);
        Self { metadata, projection, mask }
    }

    fn read(&self, file: &Chunks, rows: GroupRows) -> io::Result<BatchReader> {
        let mut reader =
            ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), self.metadata.clone())
                .with_row_groups(vec![rows.group])
                .with_projection(self.mask.clone())
                .with_batch_size(rows.per_batch);
        if let Some(only) = rows.only {
            reader = reader.with_row_selection(only);
        }
        let projection = self.projection.clone();
        Ok(Box::new(reader.build().map_err(damaged)?.map(move |batch| projection.values(&batch?))))
    }
}

/// The second reading that [`int96`] needs.
struct OldTimes {
    /// Which of the wanted paths hold such times.
    positions: Vec<usize>,
    in_micros: Leaves,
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
        let in_micros = Leaves::new(in_micros(metadata)?, PathProjection::of_paths(paths));
        Ok(Some(Self { positions, in_micros }))
    }
}
