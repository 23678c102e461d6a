//! What one call of the package is to do: its spec, and the plan that has been made of that.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use urlslice_batch::Reader;
use urlslice_columns::{Error, Plan, Spec};

use crate::error::{exception, value_error, warn_of};
use crate::names::one_or_many;
use crate::options::spec_of;
use crate::sites::Sites;

/// The lists that were loaded beforehand, for `site` and `not_site`.
type Loaded = [Option<Py<Sites>>; 2];

/// The function, the serialised spec, and those lists.
type State = (String, String, Option<Py<Sites>>, Option<Py<Sites>>);

#[pyclass(frozen, module = "urlslice._native")]
pub struct Job {
    /// The name of the function, such as `matches`.
    pub function: String,
    spec: Spec,
    sites: Loaded,
    pub plan: Plan,
}

#[pymethods]
impl Job {
    /// With `is_portable`, the lists that the options name are taken in, so that `_state` has them.
    #[new]
    #[pyo3(signature = (function, fields, options, is_portable = false))]
    fn new(
        function: String,
        fields: &Bound<'_, PyAny>,
        options: &Bound<'_, PyDict>,
        is_portable: bool,
    ) -> PyResult<Self> {
        let (py, options, mut sites) = (fields.py(), options.copy()?, Loaded::default());
        for (name, loaded) in ["site", "not_site"].into_iter().zip(&mut sites) {
            if let Some(list) = options.get_item(name)?.and_then(|given| given.cast_into().ok()) {
                *loaded = Some(list.unbind());
                options.set_item(name, py.None())?;
            }
        }
        let mut spec = spec_of(&function, &options)?;
        spec.fields = one_or_many("fields", fields)?;
        spec.command = (function == "offsets").then(|| function.clone());
        let job = Self::of_spec(py, function, spec, sites, is_portable)?;
        // A scan warns when it ends, but on an executor nobody would see that.
        if is_portable || job.function == "matches" {
            job.plan.doubts().iter().try_for_each(|doubt| warn_of(py, doubt))?;
        }
        Ok(job)
    }

    /// The same, for other fields.
    fn with_fields(&self, py: Python<'_>, fields: Vec<String>) -> PyResult<Self> {
        let mut spec = self.spec.clone();
        spec.fields = fields;
        Self::of_spec(py, self.function.clone(), spec, self.loaded(py), false)
    }

    /// The arguments of `_restored`.
    fn _state(&self, py: Python<'_>) -> PyResult<State> {
        let ([site, not_site], spec) = (self.loaded(py), serde_json::to_string(&self.spec));
        Ok((self.function.clone(), spec.map_err(value_error)?, site, not_site))
    }

    /// The serialised plan, for an engine that has no `Sites`: their names stand in it.
    fn serialized(&self) -> PyResult<String> {
        let mut spec = self.spec.clone();
        for (list, names) in self.sites.iter().zip([&mut spec.site, &mut spec.not_site]) {
            if let Some(list) = list {
                let names = names.insert(Vec::new());
                list.get().0.for_each_site(|site| names.push(site.to_owned()));
            }
        }
        serde_json::to_string(&spec).map_err(value_error)
    }

    #[staticmethod]
    fn _restored(
        py: Python<'_>,
        function: String,
        spec: &str,
        site: Option<Py<Sites>>,
        not_site: Option<Py<Sites>>,
    ) -> PyResult<Self> {
        let spec = serde_json::from_str(spec).map_err(value_error)?;
        Self::of_spec(py, function, spec, [site, not_site], false)
    }
}

impl Job {
    fn of_spec(
        py: Python<'_>,
        function: String,
        mut spec: Spec,
        sites: Loaded,
        embeds: bool,
    ) -> PyResult<Self> {
        let plan = py.detach(|| {
            let mut plan = if embeds { spec.embed_lists() } else { spec.plan() }?;
            if let Some(kernel) = in_this_process(&spec).named_kernel()? {
                plan = plan.kernel(kernel);
            }
            for (list, is_negated) in sites.iter().zip([false, true]) {
                if let Some(list) = list {
                    let listed = list.get().0.clone().strict(spec.strict)?;
                    plan = plan.filter(if is_negated { !listed } else { listed });
                }
            }
            Ok::<_, Error>(plan)
        });
        Ok(Self { plan: plan.map_err(exception)?, function, spec, sites })
    }

    fn loaded(&self, py: Python<'_>) -> Loaded {
        self.sites.each_ref().map(|list| Some(list.as_ref()?.clone_ref(py)))
    }

    pub fn threads(&self) -> usize {
        self.spec.threads.unwrap_or(0) as usize
    }

    pub fn reader(&self) -> PyResult<Reader> {
        let spec = in_this_process(&self.spec);
        if self.function == "summary" { spec.reader_without_rewrites() } else { spec.reader() }
            .map_err(exception)
    }
}

/// The environment's kernel does not travel with a spec, since another machine may lack it.
fn in_this_process(spec: &Spec) -> Spec {
    let mut own = spec.clone();
    own.kernel = own.kernel.or_else(|| std::env::var("URLSLICE_KERNEL").ok());
    own
}
