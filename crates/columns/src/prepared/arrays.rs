//! Applies a prepared plan to Arrow arrays.

use arrow_array::{Array, BooleanArray, RecordBatch};
use arrow_schema::SchemaRef;
use urlslice_batch::Block;

use super::plan::Prepared;
use crate::bind::BoundPlan;
use crate::error::Error;
use crate::eval::tabulate;
use crate::input::ArrowCells;
use crate::output::record_batch::record_batch;

impl Prepared {
    /// The schema of every batch that it gives.
    pub fn schema(&self) -> SchemaRef {
        self.0.schema.clone()
    }

    /// The result for an array of URLs, as [`Plan::record_batch`](crate::Plan::record_batch) describes it.
    ///
    /// # Errors
    /// If the array holds no text, or more than 2 GiB of it.
    pub fn apply(&self, urls: &dyn Array) -> Result<RecordBatch, Error> {
        self.on_arrays(urls, None, |plan, block| self.batch_of(plan, block))
    }

    /// As [`apply`](Self::apply), with each link resolved against its own base.
    ///
    /// # Errors
    /// As for `apply`, and if the arrays differ in length or the plan takes no base.
    pub fn apply_with_bases(
        &self,
        links: &dyn Array,
        bases: &dyn Array,
    ) -> Result<RecordBatch, Error> {
        self.on_arrays(links, Some(bases), |plan, block| self.batch_of(plan, block))
    }

    /// The result for a block, from the [`reader`](Self::reader) or the parser of this plan.
    ///
    /// # Errors
    /// If one column would hold more than 2 GiB.
    pub fn apply_block(&self, block: &Block<'_>) -> Result<RecordBatch, Error> {
        self.batch_of(&self.0.plain, block)
    }

    /// Whether each URL passes, as [`Plan::matches`](crate::Plan::matches) describes it.
    ///
    /// # Errors
    /// As for [`apply_with_bases`](Self::apply_with_bases).
    pub fn matches(
        &self,
        urls: &dyn Array,
        bases: Option<&dyn Array>,
    ) -> Result<BooleanArray, Error> {
        self.on_arrays(urls, bases, |plan, block| {
            let mut answers = vec![false; block.len()];
            tabulate(plan, block, |passing| {
                passing.rows().for_each(|row| answers[row] = true);
                Ok(answers.into())
            })
        })
    }

    fn batch_of(&self, plan: &BoundPlan, block: &Block<'_>) -> Result<RecordBatch, Error> {
        // A view would keep the whole URL alive, secrets included.
        let shares_input = plan.goal.plan.string_views && !plan.rewrites.redacts();
        tabulate(plan, block, |rows| {
            record_batch(&self.0.schema, rows.table()?, shares_input.then_some(block))
        })
    }

    fn on_arrays<T>(
        &self,
        urls: &dyn Array,
        bases: Option<&dyn Array>,
        work: impl FnOnce(&BoundPlan, &Block<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(bases) = bases.filter(|bases| bases.len() != urls.len()) {
            let (links, bases) = (urls.len(), bases.len());
            return Err(Error::Usage(format!("there are {links} links but {bases} bases")));
        }
        let mut cells = ArrowCells::new(urls)?;
        bases.map(|bases| cells.keep_text(bases)).transpose()?;
        self.on_cells(&cells, bases.is_some(), work)
    }
}
