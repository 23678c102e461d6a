//! Opens Parquet and Arrow IPC files, for a reader.

use std::any::Any;
use std::io::{self, Read};
use std::sync::Arc;

use arrow_schema::{Field, FieldRef, SchemaRef};
use urlslice_batch::decode::{ColumnarFile, Decoder, RandomAccess, Section};
use urlslice_batch::schema::{ColumnId, NestedColumns, Projection};
use urlslice_batch::{InputProfile, Monitor, Reader};

use super::batches::guarded;
use super::ipc::IpcFile;
use super::path::{Path, examples};
use super::projection::PathProjection;
use super::strings::text_bytes;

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
            _ => Field::new("", Path::of(self.schema.fields(), id).data_type, true).into(),
        }
    }

    #[cfg(feature = "parquet")]
    pub fn stored(&self) -> Option<super::Stored> {
        let Storage::Parquet(file) = &self.storage else { return None };
        Some(file.stored())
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
        monitor: &Monitor,
    ) -> io::Result<Vec<Box<dyn Section>>> {
        let projection = PathProjection::new(&self.schema, columns);
        guarded(|| match &self.storage {
            Storage::Ipc(file) => Ok(vec![file.section(projection)?]),
            #[cfg(feature = "parquet")]
            Storage::Parquet(file) => file.sections(projection, monitor),
        })
    }
}
