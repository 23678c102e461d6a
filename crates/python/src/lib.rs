//! The native half of the Python package. `python/urlslice` adds signatures and documentation.

mod column;
mod command;
mod error;
mod exit;
mod files;
mod job;
mod names;
mod options;
mod prepared;
mod scan;
mod sites;
mod slices;
mod summary;
mod table;
mod url;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        command::run_command,
        exit::{close_gate, reset_gate},
        files::expand,
        job::Job,
        options::option_names,
        prepared::Prepared,
        scan::{Scan, scan},
        sites::Sites,
        summary::summary,
        table::{Batch, Table},
        url::{field_names, field_of, split},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
