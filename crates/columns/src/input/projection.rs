//! The columns of a Parquet or Arrow file that a run wants, as paths into its record batches.

use std::collections::BTreeSet;

use arrow_array::{ArrayRef, RecordBatch, new_null_array};
use arrow_schema::{ArrowError, DataType, Schema};
use urlslice_batch::schema::Projection;

use super::path::Path;
use super::raw_values;

#[derive(Clone)]
pub(super) struct PathProjection {
    /// That of the URL, then the kept ones.
    pub paths: Vec<Path>,
    /// The columns that they start in, in the file's order.
    pub roots: Vec<usize>,
    /// For each path, whether its values keep their type.
    pub is_typed: Vec<bool>,
}

impl PathProjection {
    pub fn new(schema: &Schema, columns: &Projection) -> Self {
        let paths = columns.cells.iter().map(|cell| Path::of(schema.fields(), &cell.id));
        let is_typed = columns.cells.iter().map(|cell| cell.is_typed).collect();
        Self { is_typed, ..Self::of_paths(paths.collect()) }
    }

    pub fn of_typed(path: Path) -> Self {
        Self { is_typed: vec![true], ..Self::of_paths(vec![path]) }
    }

    pub fn of_paths(paths: Vec<Path>) -> Self {
        let roots = Vec::from_iter(BTreeSet::from_iter(paths.iter().filter_map(|path| path.root)));
        Self { is_typed: vec![false; paths.len()], paths, roots }
    }

    /// The paths at the positions that `is_wanted` picks.
    #[cfg(feature = "parquet")]
    pub fn only(&self, is_wanted: impl Fn(usize) -> bool) -> Self {
        let positions = (0..self.paths.len()).filter(|&position| is_wanted(position));
        let (paths, is_typed) = positions
            .map(|position| (self.paths[position].clone(), self.is_typed[position]))
            .unzip();
        Self { is_typed, ..Self::of_paths(paths) }
    }

    /// The values of each path, from a batch of the roots.
    pub fn values(&self, batch: &RecordBatch) -> Result<Vec<ArrayRef>, ArrowError> {
        let values = |path: &Path| match path.root {
            Some(root) => {
                let column = batch.column(self.roots.partition_point(|&other| other < root));
                match raw_values::has_raw_values(&path.field) {
                    true => raw_values::decode(path.values(column)?, &path.field),
                    false => path.values(column),
                }
            }
            None => Ok(new_null_array(&DataType::Null, batch.num_rows())),
        };
        self.paths.iter().map(values).collect()
    }
}
