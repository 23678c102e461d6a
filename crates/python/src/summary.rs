//! A first look at files, which Ctrl-C can stop.

use std::sync::mpsc::{self, RecvTimeoutError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use urlslice_batch::Monitor;
use urlslice_columns::summarize;

use crate::error::warn;
use crate::files::Files;
use crate::options::Options;
use crate::scan::SIGNAL_CHECKS;

/// Gives JSON, so that the command and Python have the same keys.
#[pyfunction]
pub fn summary(open_all: &Bound<'_, PyAny>, options: &Bound<'_, PyDict>) -> PyResult<String> {
    let (py, options) = (options.py(), Options::new("summary", options)?);
    let monitor = Monitor::default();
    let reader = options.splitting_reader()?.monitor(monitor.clone());
    options.finish()?;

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
