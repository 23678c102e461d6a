//! Results, which other libraries take through the Arrow PyCapsule interface.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{ArrayIterator, ArrayRef, RecordBatch, StructArray};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Schema, SchemaRef};
use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyList, PyTuple};
use pyo3_arrow::ffi::{to_array_pycapsules, to_schema_pycapsule, to_stream_pycapsule};

pub type Capsule<'py> = Bound<'py, PyCapsule>;

/// Columns in Arrow's format, for `pyarrow.table`, `polars.DataFrame` or a DuckDB query.
#[pyclass(frozen, subclass, module = "urlslice")]
pub struct Table {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
    /// That of the pandas column which the rows belong to.
    index: Option<Py<PyAny>>,
}

impl Table {
    pub fn new(schema: SchemaRef, batches: Vec<RecordBatch>) -> Self {
        Self { schema, batches, index: None }
    }

    fn list<'py>(&self, py: Python<'py>, column: usize) -> PyResult<Bound<'py, PyList>> {
        let cells = PyList::empty(py);
        self.batches.iter().try_for_each(|batch| extend(&cells, batch, column))?;
        Ok(cells)
    }
}

#[pymethods]
impl Table {
    /// The columns' names, as the fields were typed.
    #[getter]
    fn column_names(&self) -> Vec<&str> {
        column_names(&self.schema)
    }

    /// Copies each column into a list, under its name.
    fn to_pydict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        for (index, name) in self.column_names().into_iter().enumerate() {
            columns.set_item(name, self.list(py, index)?)?;
        }
        Ok(columns)
    }

    /// Gives a `pyarrow.Table`, with no copy.
    pub fn to_arrow<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("pyarrow")?.call_method1("table", (this,))
    }

    /// Gives a `polars.DataFrame`.
    pub fn to_polars<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("polars")?.call_method1("DataFrame", (this,))
    }

    /// Gives a `pandas.DataFrame`, with the index of the pandas column that was split.
    pub fn to_pandas<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let convert = this.py().import("urlslice._frames")?.getattr("to_pandas")?;
        convert.call1((Self::to_arrow(this)?, &this.get().index))
    }

    fn _with_index(&self, index: Py<PyAny>) -> Self {
        Self { index: Some(index), ..Self::new(self.schema.clone(), self.batches.clone()) }
    }

    /// Copies one column into a list.
    fn __getitem__<'py>(&self, name: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        let no_name =
            |_| PyTypeError::new_err("a table gives columns by name; for a loop, use to_pydict()");
        let (py, name) = (name.py(), &name.extract::<String>().map_err(no_name)?);
        let missing = |_| {
            let names = self.column_names().join(", ");
            PyKeyError::new_err(format!("there is no column '{name}'; there are: {names}"))
        };
        self.list(py, self.schema.index_of(name).map_err(missing)?)
    }

    fn __contains__(&self, name: &str) -> bool {
        self.schema.index_of(name).is_ok()
    }

    fn __len__(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        let (rows, names) = (this.get().__len__(), this.get().column_names().join(", "));
        Ok(format!("<urlslice.{} of {rows} rows: {names}>", this.get_type().name()?))
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Capsule<'py>> {
        Ok(to_schema_pycapsule(py, &*self.schema)?)
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Capsule<'py>>,
    ) -> PyResult<Capsule<'py>> {
        export(py, &self.schema, self.batches.clone().into_iter().map(Ok), requested_schema)
    }
}

/// A table that is a single record batch, so `pyarrow.record_batch` takes it too.
#[pyclass(frozen, extends = Table, module = "urlslice")]
pub struct Batch;

impl Batch {
    pub fn of(py: Python<'_>, batch: RecordBatch) -> PyResult<Bound<'_, Self>> {
        let table = Table::new(batch.schema(), vec![batch]);
        Bound::new(py, PyClassInitializer::from(table).add_subclass(Self))
    }
}

#[pymethods]
impl Batch {
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        this: &Bound<'py, Self>,
        requested_schema: Option<Capsule<'py>>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let Table { schema, batches, .. } = this.as_super().get();
        let rows = StructArray::from(batches[0].clone());
        Ok(to_array_pycapsules(this.py(), as_struct(schema), &rows, requested_schema)?)
    }
}

pub fn column_names(schema: &Schema) -> Vec<&str> {
    schema.fields().iter().map(|field| field.name().as_str()).collect()
}

pub fn export<'py>(
    py: Python<'py>,
    schema: &Schema,
    batches: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
    requested_schema: Option<Capsule<'py>>,
) -> PyResult<Capsule<'py>> {
    let arrays = batches.map(|batch| Ok(Arc::new(StructArray::from(batch?)) as ArrayRef));
    let stream = Box::new(ArrayIterator::new(arrays, as_struct(schema)));
    Ok(to_stream_pycapsule(py, stream, requested_schema)?)
}

/// Arrow's C interface passes a record batch as one array of structs.
fn as_struct(schema: &Schema) -> FieldRef {
    let rows = Field::new_struct("", schema.fields().clone(), false);
    Arc::new(rows.with_metadata(schema.metadata().clone()))
}

fn extend(list: &Bound<'_, PyList>, batch: &RecordBatch, index: usize) -> PyResult<()> {
    fn with<'py>(
        list: &Bound<'py, PyList>,
        cells: impl IntoIterator<Item: IntoPyObject<'py>>,
    ) -> PyResult<()> {
        cells.into_iter().try_for_each(|cell| list.append(cell))
    }
    let column = batch.column(index);
    match column.data_type() {
        DataType::Int32 => with(list, column.as_primitive::<Int32Type>()),
        DataType::Int64 => with(list, column.as_primitive::<Int64Type>()),
        DataType::Boolean => with(list, column.as_boolean()),
        DataType::Binary => with(list, column.as_binary::<i32>()),
        DataType::Utf8View => with(list, column.as_string_view()),
        DataType::Utf8 => with(list, column.as_string::<i32>()),
        DataType::LargeUtf8 => with(list, column.as_string::<i64>()),
        // No field has any other type, but an input's own column may.
        _ => {
            let whole = Table::to_arrow(Batch::of(list.py(), batch.clone())?.as_super())?;
            let cells = whole.get_item(index)?.call_method0("to_pylist")?;
            list.call_method1("extend", (cells,)).map(drop)
        }
    }
}
