//! The native half of the Python package. `python/urlslice` adds signatures and documentation.

mod column;
mod error;
mod files;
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
        files::files_below,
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
