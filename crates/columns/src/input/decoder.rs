//! Opens Parquet and Arrow IPC files, for a reader.

use std::any::Any;
use std::io::{self, Read};
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{Field, FieldRef, SchemaRef};
use urlslice_batch::decode::{ColumnarFile, Decoder, RandomAccess, Screen, Section};
use urlslice_batch::schema::{ColumnId, NestedColumns, Projection};
use urlslice_batch::{InputProfile, Monitor, Reader};

use super::batches::{damaged, guarded};
use super::ipc::IpcFile;
use super::path::{Path, examples};
use super::projection::PathProjection;
use super::strings::text_bytes;
use crate::data::annotation::{Annotation, PANDAS_KEY, SPARK_KEY};
use crate::data::nested;

/// Lets a reader read Parquet and Arrow files. A [`Plan`](crate::Plan) does this by itself.
#[must_use]
pub fn with_columnar(reader: Reader) -> Reader {
    reader.decoder(Columnar)
}

#[derive(Debug)]
struct Columnar;

impl Decoder for Columnar {
    fn open(&self, file: RandomAccess) -> io::Result<Arc<dyn ColumnarFile>> {
        let mut magic = Vec::new();
        file.cursor(0).take(4).read_to_end(&mut magic)?;
        let of_ipc = |(schema, file)| ArrowFile { schema, storage: Storage::Ipc(file) };
        let file = guarded(|| match &magic[..] {
            #[cfg(feature = "parquet")]
            b"PAR1" => super::parquet::ParquetFile::open(file)
                .map(|(schema, file)| ArrowFile { schema, storage: Storage::Parquet(file) }),
            #[cfg(not(feature = "parquet"))]
            b"PAR1" => {
                Err(io::Error::other("reading Parquet needs urlslice-columns' parquet feature"))
            }
            b"ARRO" => IpcFile::open_file(file).map(of_ipc),
            [0xff, 0xff, 0xff, 0xff] => IpcFile::open_stream(file).map(of_ipc),
            _ => Err(io::Error::other("this is neither Parquet nor Arrow")),
        })?;
        Ok(Arc::new(file))
    }
}

/// A Parquet or Arrow IPC file whose schema has been read.
#[derive(Debug)]
pub(crate) struct ArrowFile {
    /// The types that its columns have where they keep them.
    pub schema: SchemaRef,
    storage: Storage,
}

#[derive(Debug)]
enum Storage {
    Ipc(IpcFile),
    #[cfg(feature = "parquet")]
    Parquet(super::parquet::ParquetFile),
}

impl ArrowFile {
    pub fn of(input: &InputProfile) -> Option<&Self> {
        (input.file.as_deref()? as &dyn Any).downcast_ref()
    }

    /// The field of a column, or one without a name for a value inside a column.
    pub fn field(&self, id: &ColumnId) -> FieldRef {
        match id {
            ColumnId::Index(index) => self.schema.fields()[*index].clone(),
            _ => {
                let inner = Path::of(self.schema.fields(), id).field;
                Field::clone(&inner).with_name("").with_nullable(true).into()
            }
        }
    }

    /// The schema's metadata: all of it, or the entries in which pandas and Spark describe columns.
    pub fn metadata(&self, is_whole: bool) -> Vec<(String, String)> {
        let entries = self.schema.metadata().clone().into_iter();
        entries.filter(|(key, _)| is_whole || key == PANDAS_KEY || key == SPARK_KEY).collect()
    }

    /// Fails with the reason if the values of a column's `field` cannot be decoded.
    pub fn check_readable(name: &str, field: &Field) -> Result<(), String> {
        match nested::leaves(field).any(|leaf| Annotation::of(leaf) == Some(Annotation::Unreadable))
        {
            true => Err(format!("the column '{name}' has a Parquet type that cannot be read")),
            false => Ok(()),
        }
    }

    /// Passes enough arrays of a column to `visit` that they have all of its dictionaries.
    pub(super) fn visit_dictionaries(
        &self,
        id: &ColumnId,
        visit: &mut dyn FnMut(ArrayRef),
    ) -> io::Result<()> {
        let projection = PathProjection::of_typed(Path::of(self.schema.fields(), id));
        guarded(|| match &self.storage {
            Storage::Ipc(file) => {
                let batches = if file.is_stream { usize::MAX } else { 1 };
                file.read(projection, &Monitor::default())?.take(batches).try_for_each(|batch| {
                    batch.map(|arrays| arrays.into_iter().for_each(&mut *visit)).map_err(damaged)
                })
            }
            #[cfg(feature = "parquet")]
            Storage::Parquet(file) => file.visit(projection, visit),
        })
    }

    #[cfg(feature = "parquet")]
    pub fn stored(&self) -> Option<super::Stored> {
        let Storage::Parquet(file) = &self.storage else { return None };
        Some(file.stored(self.schema.fields().clone()))
    }
}

impl NestedColumns for ArrowFile {
    fn has_path(&self, path: &str) -> bool {
        Path::find(self.schema.fields(), path).is_some()
    }

    fn paths(&self) -> Vec<String> {
        let columns = self.schema.fields().iter();
        columns.flat_map(|column| examples(column.name(), column.data_type())).collect()
    }
}

impl ColumnarFile for ArrowFile {
    fn column_names(&self) -> Vec<String> {
        self.schema.fields().iter().map(|field| field.name().clone()).collect()
    }

    fn check_text(&self, id: &ColumnId) -> Result<(), String> {
        let field = self.field(id);
        let name = if let ColumnId::Path(path) = id { path } else { field.name() };
        match text_bytes(&arrow_array::new_empty_array(field.data_type())) {
            Ok(_) => Ok(()),
            Err(_) if field.data_type().is_nested() => {
                let inside = examples(name, field.data_type()).join(", ");
                Err(format!("column '{name}' holds other values: {inside}"))
            }
            Err(error) => Err(format!("column '{name}': {error}")),
        }
    }

    #[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
    fn sections(
        &self,
        columns: &Projection,
        screen: Option<Arc<dyn Screen>>,
        monitor: &Monitor,
    ) -> io::Result<Vec<Box<dyn Section>>> {
        let projection = PathProjection::new(&self.schema, columns);
        for (root, path) in projection.paths.iter().filter_map(|path| Some((path.root?, path))) {
            Self::check_readable(self.schema.field(root).name(), &path.field)
                .map_err(io::Error::other)?;
        }
        guarded(|| match &self.storage {
            Storage::Ipc(file) => Ok(vec![file.section(projection, monitor)?]),
            #[cfg(feature = "parquet")]
            Storage::Parquet(file) => file.sections(projection, screen, monitor),
        })
    }
}
