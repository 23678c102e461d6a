//! The columns of a Parquet or Arrow file that a run wants.

use std::collections::BTreeSet;
use std::io;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{ArrowError, Fields, Schema};
use urlslice_batch::decode::Request;

use super::path::{Path, examples};
use super::strings::text_bytes;

#[derive(Clone)]
pub(super) struct Projection {
    /// That of the URL, then the kept ones.
    pub paths: Vec<Path>,
    /// The columns that they start in, in the file's order.
    pub roots: Vec<usize>,
}

impl Projection {
    pub fn new(schema: &Schema, request: &Request<'_>) -> io::Result<Self> {
        let paths = request.columns().iter().map(|name| find(schema.fields(), name, request));
        let paths: Vec<Path> = paths.collect::<io::Result<_>>()?;
        let (name, urls) = (request.columns()[0], &paths[0].data_type);
        match text_bytes(&arrow_array::new_empty_array(urls)) {
            Ok(_) => Ok(Self::of_paths(paths)),
            Err(_) if urls.is_nested() => {
                let inside = examples(name, urls).join(", ");
                Err(io::Error::other(format!("column '{name}' holds other values: {inside}")))
            }
            Err(error) => Err(io::Error::other(format!("column '{name}': {error}"))),
        }
    }

    pub fn of_paths(paths: Vec<Path>) -> Self {
        let roots = Vec::from_iter(BTreeSet::from_iter(paths.iter().map(|path| path.root)));
        Self { paths, roots }
    }

    /// The values of each path, from a batch of the roots.
    pub fn values(&self, batch: &RecordBatch) -> Result<Vec<ArrayRef>, ArrowError> {
        let root =
            |path: &Path| batch.column(self.roots.partition_point(|&other| other < path.root));
        self.paths.iter().map(|path| path.values(root(path))).collect()
    }
}

fn find(columns: &Fields, name: &str, request: &Request<'_>) -> io::Result<Path> {
    let names: Vec<&String> = columns.iter().map(|column| column.name()).collect();
    let missing = match request.find_column(name, &names) {
        Ok(root) => return Ok(Path::of_column(columns, root)),
        Err(error) => error,
    };
    Path::find(columns, name).ok_or_else(|| {
        // The same error, but listing what is inside the columns.
        let paths = columns.iter().flat_map(|column| examples(column.name(), column.data_type()));
        request.find_column(name, &Vec::from_iter(paths)).err().unwrap_or(missing)
    })
}
