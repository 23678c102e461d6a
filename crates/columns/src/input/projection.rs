//! The columns of a Parquet or Arrow file that a run wants.

use std::collections::BTreeSet;
use std::io;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{ArrowError, Field, Fields, Schema};
use urlslice_batch::decode::{Request, Section};

use super::path::{Path, examples};
use super::strings::text_bytes;

/// A file that is ready to be read.
pub(super) struct Opened {
    pub sections: Vec<Box<dyn Section>>,
    pub glimpse: Glimpse,
}

/// What opening a file has shown.
#[derive(Clone, Debug)]
pub(crate) struct Glimpse {
    pub kept: Schema,
    #[cfg(feature = "parquet")]
    pub stored: Option<super::stored::Stored>,
}

#[derive(Clone)]
pub(super) struct Projection {
    /// That of the URL, then the kept ones.
    pub paths: Vec<Path>,
    /// The columns that they start in, in the file's order.
    pub roots: Vec<usize>,
    /// For each path, whether its values keep their type.
    pub is_typed: Vec<bool>,
}

impl Projection {
    pub fn new(schema: &Schema, request: &Request<'_>) -> io::Result<Self> {
        let paths = request.columns().iter().map(|name| find(schema.fields(), name, request));
        let paths: Vec<Path> = paths.collect::<io::Result<_>>()?;
        let (name, urls) = (request.columns()[0], &paths[0].data_type);
        match text_bytes(&arrow_array::new_empty_array(urls)) {
            Ok(_) => {
                request
                    .describe(schema.fields().iter().map(|field| field.name().clone()).collect());
                let is_typed =
                    (0..paths.len()).map(|index| index > 0 && request.is_typed(index - 1));
                Ok(Self { is_typed: is_typed.collect(), ..Self::of_paths(paths) })
            }
            Err(_) if urls.is_nested() => {
                let inside = examples(name, urls).join(", ");
                Err(io::Error::other(format!("column '{name}' holds other values: {inside}")))
            }
            Err(error) => Err(io::Error::other(format!("column '{name}': {error}"))),
        }
    }

    pub fn of_paths(paths: Vec<Path>) -> Self {
        let roots = Vec::from_iter(BTreeSet::from_iter(paths.iter().map(|path| path.root)));
        Self { is_typed: vec![false; paths.len()], paths, roots }
    }

    /// The schema of the kept paths' values, with the file's metadata.
    pub fn kept_schema(&self, file: &Schema) -> Schema {
        let field = |path: &Path| match file.field(path.root) {
            whole if *whole.data_type() == path.data_type => whole.clone(),
            _ => Field::new("", path.data_type.clone(), true),
        };
        Schema::new_with_metadata(
            self.paths[1..].iter().map(field).collect::<Fields>(),
            file.metadata().clone(),
        )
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
