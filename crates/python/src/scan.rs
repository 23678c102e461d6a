//! Streams record batches from files, while a thread reads ahead.

use std::mem;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, SchemaRef};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use pyo3_arrow::ffi::to_schema_pycapsule;
use urlslice_batch::{Monitor, Reader};
use urlslice_columns::{BatchReader, Event, Plan, Report};

use crate::error::{exception, warn};
use crate::exit::{EXITING, is_awaited, with_python};
use crate::files::{Failure, Files};
use crate::job::Job;
use crate::table::{Batch, Capsule, Table, column_names, export};

pub const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// With `is_continuation`, other files have shown that the names are right.
#[pyfunction]
#[pyo3(signature = (open_all, job, is_continuation = false))]
pub fn scan(open_all: Bound<'_, PyAny>, job: &Job, is_continuation: bool) -> PyResult<Scan> {
    let (plan, reader) = (job.plan.clone().continuation(is_continuation), job.reader()?);
    let (py, mut files) = (open_all.py(), Files::open(&open_all)?);
    let schema = py.detach(|| plan.schema_for(&reader, &mut files.inputs));
    let (schema, file_count) = (files.failure.or(py, schema)?, files.inputs.len());
    let (open_all, described) = (Arc::new(open_all.unbind()), Arc::new(Mutex::new(Some(files))));
    Ok(Scan {
        schema,
        file_count,
        query: Query { plan, reader, open_all, described, last_report: Arc::default() },
    })
}

/// The batches of some files. Each loop over it, or query of it, reads the files anew.
#[pyclass(frozen, module = "urlslice")]
pub struct Scan {
    schema: SchemaRef,
    file_count: usize,
    query: Query,
}

#[pymethods]
impl Scan {
    /// The columns' names, as the fields were typed.
    #[getter]
    fn column_names(&self) -> Vec<&str> {
        column_names(&self.schema)
    }

    /// The counts of the last reading that came to its end, or `None` before that: the `rows` that were
    /// read, the `malformed` ones, those `written`, those `dropped` by each rule, and the files that
    /// stayed `unopened` because of their folders' names.
    #[getter]
    fn stats<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let report = self.query.last_report.lock().ok().and_then(|last| last.clone());
        report.map(|report| stats_of(py, &report)).transpose()
    }

    #[pyo3(name = "_read_all")]
    fn read_all<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Table>> {
        let mut pass = Pass::Ready(self.query.clone().into());
        let batches = std::iter::from_fn(|| pass.next(py).transpose()).collect::<PyResult<_>>()?;
        Bound::new(py, Table::new(self.schema.clone(), batches))
    }

    /// Reads all rows into a `pyarrow.Table`.
    fn to_arrow<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Table::to_arrow(&self.read_all(py)?)
    }

    /// Reads all rows into a `polars.DataFrame`.
    fn to_polars<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Table::to_polars(&self.read_all(py)?)
    }

    /// Reads all rows into a `pandas.DataFrame`.
    fn to_pandas<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Table::to_pandas(&self.read_all(py)?)
    }

    fn __iter__(&self) -> Batches {
        Batches(Mutex::new(Pass::Ready(self.query.clone().into())))
    }

    fn __repr__(&self) -> String {
        let (files, names) = (self.file_count, self.column_names().join(", "));
        format!("<urlslice.Scan of {files} files: {names}>")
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
        let mut pass = Pass::Ready(self.query.clone().into());
        let batches = std::iter::from_fn(move || {
            with_python(|py| pass.next(py).map_err(|error| arrow_error(py, error)))
                .unwrap_or_else(|| Err(ArrowError::ComputeError(EXITING.into())))
                .transpose()
        });
        export(py, &self.schema, batches, requested_schema)
    }
}

fn stats_of<'py>(py: Python<'py>, report: &Report) -> PyResult<Bound<'py, PyDict>> {
    let (input, dropped) = (&report.input, PyDict::new(py));
    // Of two rules with one name, only the first can drop a row.
    for (rule, rows) in &report.dropped {
        if !dropped.contains(rule)? {
            dropped.set_item(rule, rows)?;
        }
    }
    let counts = [
        ("rows", input.rows),
        ("malformed", input.malformed),
        ("written", report.written),
        ("unopened", report.unopened),
    ];
    let stats = counts.into_py_dict(py)?;
    stats.set_item("dropped", dropped)?;
    Ok(stats)
}

/// Only a message passes through Arrow, so Ctrl-C is raised again for the caller to see.
fn arrow_error(py: Python<'_>, error: PyErr) -> ArrowError {
    // Formatting runs Python code, which would swallow the signal.
    let message = error.to_string();
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        let _ = py.import("_thread").and_then(|module| module.call_method0("interrupt_main"));
    }
    ArrowError::ExternalError(message.into())
}

#[pyclass(frozen, module = "urlslice")]
pub struct Batches(Mutex<Pass>);

#[pymethods]
impl Batches {
    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, Batch>>> {
        let is_busy = |_| PyRuntimeError::new_err("another thread is reading these batches");
        let batch = self.0.try_lock().map_err(is_busy)?.next(py)?;
        batch.map(|batch| Batch::of(py, batch)).transpose()
    }
}

#[derive(Clone)]
struct Query {
    plan: Plan,
    reader: Reader,
    open_all: Arc<Py<PyAny>>,
    /// For the first reading, since the schema may have taken the start of a pipe.
    described: Arc<Mutex<Option<Files>>>,
    last_report: LastReport,
}

type LastReport = Arc<Mutex<Option<Arc<Report>>>>;

/// One reading of the files. It starts late, since DuckDB asks for a stream to learn its schema.
enum Pass {
    Ready(Box<Query>),
    Running(Box<ReadAhead>),
    Ended,
}

impl Pass {
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<RecordBatch>> {
        let mut run = match mem::replace(self, Self::Ended) {
            Self::Ready(query) => Box::new(ReadAhead::start(py, *query)?),
            Self::Running(run) => run,
            Self::Ended => return Ok(None),
        };
        loop {
            match run.receive(py)? {
                Event::Schema(_) => {}
                Event::Batch(batch) => {
                    *self = Self::Running(run);
                    return Ok(Some(batch));
                }
                Event::End(report) => {
                    let report = Arc::new(run.failure.or(py, report)?);
                    if let Ok(mut last) = run.last_report.lock() {
                        *last = Some(report.clone());
                    }
                    return warn(py, &report).map(|()| None);
                }
            }
        }
    }
}

struct ReadAhead {
    /// `None` only while it is dropped.
    batches: Option<BatchReader>,
    monitor: Monitor,
    failure: Failure,
    last_report: LastReport,
    process: u32,
}

impl ReadAhead {
    fn start(py: Python<'_>, query: Query) -> PyResult<Self> {
        let Query { plan, reader, open_all, described, last_report } = query;
        let monitor = Monitor::default();
        let reader = reader.monitor(monitor.clone());
        let described = described.lock().ok().and_then(|mut first| first.take());
        let Files { inputs, failure, .. } = match described {
            Some(files) => files.in_this_process(open_all.bind(py))?,
            None => Files::open(open_all.bind(py))?,
        };
        let batches = Some(BatchReader::start(plan, reader, inputs).map_err(exception)?);
        Ok(Self { batches, monitor, failure, last_report, process: std::process::id() })
    }

    fn receive(&mut self, py: Python<'_>) -> PyResult<Event> {
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err("this loop began before a fork; begin a new one"));
        }
        loop {
            py.check_signals()?;
            let batches = &mut self.batches;
            match py.detach(move || batches.as_mut()?.poll(SIGNAL_CHECKS)) {
                Some(event) => return Ok(event),
                None if is_awaited() => return Err(PyRuntimeError::new_err(EXITING)),
                None => {}
            }
        }
    }
}

impl Drop for ReadAhead {
    fn drop(&mut self) {
        self.monitor.stop();
        if self.process != std::process::id() {
            // The channel's lock may be held by a thread that only the parent has.
            mem::forget(self.batches.take());
        }
    }
}
