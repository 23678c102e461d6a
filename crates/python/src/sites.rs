//! A list of sites that is loaded once.

use pyo3::prelude::*;
use urlslice_columns::{Condition, Plan};

use crate::error::{exception, warn_of};
use crate::names::one_or_many;

#[pyclass(frozen, subclass, module = "urlslice._native")]
pub struct Sites(pub Condition);

#[pymethods]
impl Sites {
    #[new]
    fn new(names: &Bound<'_, PyAny>, strict: bool) -> PyResult<Self> {
        let (py, names) = (names.py(), one_or_many("sites", names)?);
        let sites = py.detach(|| Condition::sites(names)?.strict(strict)).map_err(exception)?;
        let doubts = Plan::offsets().filter(sites.clone()).doubts();
        doubts.iter().try_for_each(|doubt| warn_of(py, doubt))?;
        Ok(Self(sites))
    }

    /// All names and ranges, with a comma after each.
    fn _joined(&self) -> String {
        let mut joined = String::new();
        self.0.for_each_site(|site| joined.extend([site, ","]));
        joined
    }
}
