//! The `urlslice` command, which the wheel installs too.

use std::ffi::OsString;

use pyo3::prelude::*;
use urlslice::command::Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Gives the exit status.
#[pyfunction]
pub fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| urlslice::command::main(&arguments))
}
