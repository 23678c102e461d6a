//! A plan that is made once, and applied to any number of columns.

use std::ops::ControlFlow;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use pyo3::prelude::*;

use urlslice_batch::Reader;
use urlslice_columns::{Error, Prepared as PreparedPlan};

use crate::column::chunks;
use crate::error::exception;
use crate::job::Job;
use crate::slices::{Slice, slices};
use crate::table::Table;

#[pyclass(frozen, module = "urlslice")]
pub struct Prepared {
    /// The second gives string views, for an input that has them.
    plans: [PreparedPlan; 2],
    threads: usize,
    /// It gives one column, which says whether each row passes the plan's conditions.
    is_test: bool,
}

#[pymethods]
impl Prepared {
    #[new]
    fn new(job: &Job) -> PyResult<Self> {
        let plan =
            |has_views| job.plan.clone().string_views(has_views).prepare().map_err(exception);
        Ok(Self {
            plans: [plan(false)?, plan(true)?],
            threads: job.threads(),
            is_test: job.function == "matches",
        })
    }

    fn apply(&self, urls: &Bound<'_, PyAny>, bases: Option<&Bound<'_, PyAny>>) -> PyResult<Table> {
        let bases = bases.map(|bases| chunks("base", bases)).transpose()?;
        let slices = slices(chunks("urls", urls)?, bases)?;
        let batches = urls.py().detach(|| self.in_parallel(&slices)).map_err(exception)?;
        Ok(Table::new(batches[0].schema(), batches))
    }
}

impl Prepared {
    /// Threads last for one call, since those of a lasting pool would be missing after a `fork`.
    fn in_parallel(&self, slices: &[Slice]) -> Result<Vec<RecordBatch>, Error> {
        let has_views = *slices[0].urls.data_type() == DataType::Utf8View;
        let plan = &self.plans[usize::from(has_views)];
        if let [only] = slices {
            return self.batches(plan, only);
        }
        let threads = self.threads.min(slices.len());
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
    fn batches(&self, plan: &PreparedPlan, slice: &Slice) -> Result<Vec<RecordBatch>, Error> {
        let batch = match slice.bases.as_deref() {
            bases if self.is_test => plan.matches(&slice.urls, bases).map(|answers| {
                RecordBatch::try_new(schema_of_test(), vec![Arc::new(answers)])
                    .expect("the schema has one column of booleans")
            }),
            Some(bases) => plan.apply_with_bases(&slice.urls, bases),
            None => plan.apply(&slice.urls),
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
