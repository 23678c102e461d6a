//! A plan that is made once, and applied to any number of columns.

use std::ops::ControlFlow;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use urlslice_batch::Reader;
use urlslice_columns::{Error, Plan};

use crate::column::chunks;
use crate::error::{exception, warn_of};
use crate::names::one_or_many;
use crate::options::Options;
use crate::slices::{Slice, slices};
use crate::table::Table;

#[pyclass(frozen, module = "urlslice")]
pub struct Prepared {
    plan: Plan,
    threads: usize,
    /// It gives one column, which says whether each row passes the plan's conditions.
    is_test: bool,
}

#[pymethods]
impl Prepared {
    #[staticmethod]
    fn fields(fields: &Bound<'_, PyAny>, options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let options = Options::new("fields", options)?;
        let plan = options
            .template_or(|| Plan::fields(one_or_many("fields", fields)?).map_err(exception))?;
        Self::new(options.meaning(plan)?, options, false)
    }

    #[staticmethod]
    fn offsets(options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let options = Options::new("offsets", options)?;
        Self::new(Plan::offsets().with_url(options.flag("with_url")?), options, false)
    }

    #[staticmethod]
    fn matches(options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (py, options) = (options.py(), Options::new("matches", options)?);
        let plan = options.meaning(Plan::fields(["url"]).map_err(exception)?)?;
        let plan = options.tests(plan, str::parse)?;
        // The tests have looked at this option, which only a reader would take.
        options.flag("strict")?;
        plan.doubts().iter().try_for_each(|doubt| warn_of(py, doubt))?;
        Self::new(plan, options, true)
    }

    fn apply(&self, urls: &Bound<'_, PyAny>, bases: Option<&Bound<'_, PyAny>>) -> PyResult<Table> {
        let bases = bases.map(|bases| chunks("base", bases)).transpose()?;
        let slices = slices(chunks("urls", urls)?, bases)?;
        let batches = urls.py().detach(|| self.in_parallel(&slices)).map_err(exception)?;
        Ok(Table::new(batches[0].schema(), batches))
    }
}

impl Prepared {
    fn new(plan: Plan, options: Options<'_>, is_test: bool) -> PyResult<Self> {
        let (plan, threads) = options.splitting(plan)?;
        options.finish()?;
        plan.schema().map_err(exception)?;
        Ok(Self { plan, threads, is_test })
    }

    /// Threads last for one call, since those of a lasting pool would be missing after a `fork`.
    fn in_parallel(&self, slices: &[Slice]) -> Result<Vec<RecordBatch>, Error> {
        let has_views = *slices[0].urls.data_type() == DataType::Utf8View;
        let plan = &self.plan.clone().string_views(has_views);
        let threads = if slices.len() == 1 { 1 } else { self.threads.min(slices.len()) };
        let (workers, mut batches, mut outcome) =
            (Reader::new().threads(threads).workers()?, Vec::new(), Ok(()));
        workers.run(
            slices,
            |slice| self.batches(plan, slice),
            |more, _| {
                outcome = more.map(|more| batches.extend(more));
                if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        outcome.map(|()| batches)
    }

    /// One batch, unless the URLs are so long that it would overflow.
    fn batches(&self, plan: &Plan, slice: &Slice) -> Result<Vec<RecordBatch>, Error> {
        let batch = match slice.bases.as_deref() {
            bases if self.is_test => plan.matches(&slice.urls, bases).map(|answers| {
                RecordBatch::try_new(schema_of_test(), vec![Arc::new(answers)])
                    .expect("the schema has one column of booleans")
            }),
            Some(bases) => plan.record_batch_with_bases(&slice.urls, bases),
            None => plan.record_batch(&slice.urls),
        };
        match batch {
            Err(Error::TooLarge) if slice.urls.len() > 1 => {
                let [first, second] = slice.halves();
                Ok([self.batches(plan, &first)?, self.batches(plan, &second)?].concat())
            }
            batch => Ok(vec![batch?]),
        }
    }
}

fn schema_of_test() -> SchemaRef {
    Arc::new(Schema::new(vec![Field::new("matches", DataType::Boolean, true)]))
}
