//! Streams record batches from files, while a thread reads ahead.

use std::mem;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, SchemaRef};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::ffi::to_schema_pycapsule;
use urlslice_batch::{Input, Monitor, Reader};
use urlslice_columns::{Error, Plan, Report};

use crate::error::{exception, with_keywords};
use crate::options::{Options, one_or_many};
use crate::table::{Batch, Capsule, column_names, export};

const BATCHES_AHEAD: usize = 4;
pub const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

#[pyfunction]
pub fn scan(
    paths: Vec<PathBuf>,
    fields: &Bound<'_, PyAny>,
    options: &Bound<'_, PyDict>,
) -> PyResult<Scan> {
    let options = Options::new("scan", options)?;
    let plan = options.template_or(|| Ok(Plan::select(one_or_many("fields", fields)?)))?;
    let (plan, _) = options.splitting(options.selection(options.meaning(plan)?)?)?;
    let reader = options.reader()?;
    options.finish()?;
    let mut inputs = inputs_of(&paths);
    let schema = fields.py().detach(|| plan.schema_for(&reader, &mut inputs)).map_err(exception)?;
    let described = Arc::new(Mutex::new(Some(inputs)));
    Ok(Scan { schema, query: Query { plan, reader, paths, described } })
}

fn inputs_of(paths: &[PathBuf]) -> Vec<Input> {
    let input =
        |path: &PathBuf| if path == Path::new("-") { Input::stdin() } else { Input::path(path) };
    paths.iter().map(input).collect()
}

/// The batches of some files. Each loop over it, or query of it, reads the files anew.
#[pyclass(frozen, module = "urlslice")]
pub struct Scan {
    schema: SchemaRef,
    query: Query,
}

#[pymethods]
impl Scan {
    /// The columns' names, as the fields were typed.
    #[getter]
    fn column_names(&self) -> Vec<&str> {
        column_names(&self.schema)
    }

    fn __iter__(&self) -> Batches {
        Batches(Mutex::new(Pass::Ready(self.query.clone().into())))
    }

    fn __repr__(&self) -> String {
        let (files, names) = (self.query.paths.len(), self.column_names().join(", "));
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
            Python::try_attach(|py| pass.next(py).map_err(|error| arrow_error(py, error)))
                .unwrap_or_else(|| Err(ArrowError::ComputeError("Python is shutting down".into())))
                .transpose()
        });
        export(py, &self.schema, batches, requested_schema)
    }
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
    paths: Vec<PathBuf>,
    /// For the first reading, since the schema may have taken the start of a pipe.
    described: Arc<Mutex<Option<Vec<Input>>>>,
}

/// One reading of the files. It starts late, since DuckDB asks for a stream to learn its schema.
enum Pass {
    Ready(Box<Query>),
    Running(ReadAhead),
    Ended,
}

impl Pass {
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<RecordBatch>> {
        let mut run = match mem::replace(self, Self::Ended) {
            Self::Ready(query) => ReadAhead::start(*query)?,
            Self::Running(run) => run,
            Self::Ended => return Ok(None),
        };
        match run.receive(py)? {
            Message::Batch(batch) => {
                *self = Self::Running(run);
                Ok(Some(batch))
            }
            Message::End(report) => warn(py, &report.map_err(exception)?).map(|()| None),
        }
    }
}

enum Message {
    Batch(RecordBatch),
    End(Result<Report, Error>),
}

struct ReadAhead {
    messages: Receiver<Message>,
    monitor: Monitor,
    process: u32,
}

impl ReadAhead {
    fn start(Query { plan, reader, paths, described }: Query) -> PyResult<Self> {
        let (sender, messages) = mpsc::sync_channel(BATCHES_AHEAD);
        let monitor = Monitor::default();
        let reader = reader.monitor(monitor.clone());
        let inputs = described
            .lock()
            .ok()
            .and_then(|mut first| first.take())
            .unwrap_or_else(|| inputs_of(&paths));
        std::thread::Builder::new().spawn(move || {
            let report =
                plan.scan(&reader, inputs, |batch| match sender.send(Message::Batch(batch)) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                });
            let _ = sender.send(Message::End(report));
        })?;
        Ok(Self { messages, monitor, process: std::process::id() })
    }

    fn receive(&mut self, py: Python<'_>) -> PyResult<Message> {
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err("this loop began before a fork; begin a new one"));
        }
        loop {
            py.check_signals()?;
            let messages = &mut self.messages;
            match py.detach(move || messages.recv_timeout(SIGNAL_CHECKS)) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the reading thread failed"));
                }
            }
        }
    }
}

impl Drop for ReadAhead {
    fn drop(&mut self) {
        self.monitor.stop();
        if self.process != std::process::id() {
            // The channel's lock may be held by a thread that only the parent has.
            mem::forget(mem::replace(&mut self.messages, mpsc::channel().1));
        }
    }
}

pub fn warn(py: Python<'_>, report: &Report) -> PyResult<()> {
    for warning in report.warnings() {
        let mut text = with_keywords(&warning.message);
        if let Some(first) = warning.examples.first() {
            text += &format!("; first: {}", with_keywords(&first.message()));
        }
        py.import("warnings")?.call_method1("warn", (text,))?;
    }
    Ok(())
}
