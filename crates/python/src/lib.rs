//! The native half of the Python package. `python/urlslice` adds signatures and documentation.

mod apply;
mod column;
mod error;
mod files;
mod options;
mod scan;
mod summary;
mod table;
mod url;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        apply::{fields, offsets},
        files::files_below,
        scan::{Scan, scan},
        summary::summary,
        table::{Batch, Table},
        url::split,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
