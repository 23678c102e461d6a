//! A first look at files, which Ctrl-C can stop.

use std::sync::mpsc::{self, RecvTimeoutError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use urlslice_batch::Monitor;
use urlslice_columns::summarize;

use crate::error::warn;
use crate::files::Files;
use crate::job::Job;
use crate::scan::SIGNAL_CHECKS;

/// Gives JSON, so that the command and Python have the same keys.
#[pyfunction]
pub fn summary(open_all: &Bound<'_, PyAny>, job: &Job) -> PyResult<String> {
    let (py, monitor) = (open_all.py(), Monitor::default());
    let reader = job.reader()?.monitor(monitor.clone());
    let (sender, mut result) = mpsc::channel();
    let Files { inputs, failure, .. } = Files::open(open_all)?;
    std::thread::Builder::new().spawn(move || drop(sender.send(summarize(&reader, inputs))))?;
    let overview = loop {
        py.check_signals().inspect_err(|_| monitor.stop())?;
        let result = &mut result;
        match py.detach(move || result.recv_timeout(SIGNAL_CHECKS)) {
            Ok(overview) => break failure.or(py, overview)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the reading thread failed"));
            }
        }
    };
    warn(py, &overview.report)?;
    Ok(overview.to_json())
}
