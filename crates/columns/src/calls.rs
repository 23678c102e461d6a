//! The calls that run a plan: on files, to a sink or to record batches, and once on an array.

use std::io::Write;
#[cfg(feature = "arrow")]
use std::ops::ControlFlow;

#[cfg(feature = "arrow")]
use arrow_array::{Array, BooleanArray, RecordBatch};
#[cfg(feature = "arrow")]
use arrow_schema::SchemaRef;

use urlslice_batch::{Input, Reader};

use crate::aggregate::Seen;
use crate::bind::{BoundPlan, Goal, InputColumns, Opening, Subject, TestWatches, Unknown};
use crate::error::Error;
use crate::output::Output;
use crate::plan::Plan;
use crate::report::Report;
use crate::run::Run;
#[cfg(feature = "arrow")]
use crate::{
    bind::{Shown, Typing},
    output::record_batch::{record_batch, schema},
    run::Halt,
};

/// Runs one plan several times, each with its own inputs and output. A row that an earlier run has
/// written counts for [`Plan::unique`], [`Plan::unique_by`] and [`Plan::max_per`] in the later ones.
pub struct Series<'a> {
    plan: &'a Plan,
    seen: Seen,
    watches: TestWatches,
    unknown: Unknown,
}

impl Series<'_> {
    /// As [`Plan::write`].
    ///
    /// # Errors
    /// As for `Plan::write`.
    pub fn write(
        &mut self,
        reader: &Reader,
        inputs: impl IntoIterator<Item = Input>,
        output: &Output,
        mut sink: impl Write + Send,
    ) -> Result<Report, Error> {
        let mut inputs: Vec<Input> = inputs.into_iter().collect();
        let goal = Goal::new(self.plan, Subject::Files, output.is_lines())?;
        let columns = InputColumns::of_inputs(
            &goal,
            reader,
            &mut inputs,
            self.unknown,
            Opening::ForRun,
            output.typing(),
        )?;
        if columns.first.is_some() {
            self.unknown = Unknown::Read;
        }
        let mut plan = BoundPlan::new(goal, &columns, output.shown())?;
        plan.watches = self.watches.clone();
        output.write(Run::new(&plan, &self.seen, plan.reader(reader), inputs)?, &mut sink)
    }

    /// What holds of all runs together, such as a test that no row has passed.
    #[doc(hidden)]
    pub fn last_report(&self) -> Report {
        Report { hints: self.watches.hints(self.plan), ..Report::default() }
    }
}

impl std::fmt::Debug for Series<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Series").field(self.plan).finish()
    }
}

impl Plan {
    /// Reads `inputs` and writes the result to `sink`, in large pieces that are flushed one by one.
    ///
    /// # Errors
    /// If the settings do not go together, before anything is read; or if an input or the sink fails.
    pub fn write(
        &self,
        reader: &Reader,
        inputs: impl IntoIterator<Item = Input>,
        output: &Output,
        sink: impl Write + Send,
    ) -> Result<Report, Error> {
        let mut series = Series { unknown: Unknown::Refused, ..self.series() };
        let mut report = series.write(reader, inputs, output, sink)?;
        report.hints.extend(series.last_report().hints);
        Ok(report)
    }

    /// Starts a series of runs, as for writing an output for each shard.
    pub fn series(&self) -> Series<'_> {
        Series {
            plan: self,
            seen: Seen::new(self),
            watches: TestWatches::new(self),
            unknown: Unknown::RefusedUnlessEmpty,
        }
    }
}

#[cfg(feature = "arrow")]
impl Plan {
    /// The schema of the plan's record batches.
    ///
    /// # Errors
    /// If the settings do not go together, two columns have one name, or the plan names columns of
    /// its input, which need [`schema_for`](Self::schema_for).
    pub fn schema(&self) -> Result<SchemaRef, Error> {
        self.schema_for(&Reader::new(), &mut [])
    }

    /// The schema of the record batches of these inputs, which stay whole. A sum is given as
    /// `Int64`, but comes as a decimal if it has a fraction or is too large for that.
    ///
    /// # Errors
    /// As for [`schema`](Self::schema), and if an input's start cannot be read or does not fit the others'.
    pub fn schema_for(&self, reader: &Reader, inputs: &mut [Input]) -> Result<SchemaRef, Error> {
        let plan = self.bind(reader, inputs, Opening::ForSchema)?;
        schema(&plan.headings, &plan.metadata, self.string_views)
    }

    /// Says that other inputs have had the columns which the plan names, so these may lack them.
    #[doc(hidden)]
    #[must_use]
    pub fn continuation(mut self, is_continuation: bool) -> Self {
        self.is_continuation = is_continuation;
        self
    }

    fn bind(
        &self,
        reader: &Reader,
        inputs: &mut [Input],
        opening: Opening,
    ) -> Result<BoundPlan, Error> {
        let goal = Goal::new(self, Subject::Files, true)?;
        let unknown = if self.is_continuation { Unknown::Read } else { Unknown::Refused };
        let columns =
            InputColumns::of_inputs(&goal, reader, inputs, unknown, opening, Typing::Batches)?;
        BoundPlan::new(goal, &columns, Shown::default())
    }

    /// Applies the plan to an array of URLs, on the calling thread. For many arrays,
    /// [`prepare`](Self::prepare) it once.
    ///
    /// The array may hold strings or bytes: plain, large, as views or in a dictionary. Nothing is
    /// trimmed, null stays null, and the place fields are null.
    ///
    /// ```
    /// use arrow_array::{StringArray, cast::AsArray};
    /// use urlslice_columns::Plan;
    ///
    /// let urls = StringArray::from(vec![Some("https://www.example.co.uk/?q=a+b"), None]);
    /// let batch = Plan::fields(["domain", "param:q"])?.record_batch(&urls)?;
    ///
    /// let domains: Vec<_> = batch["domain"].as_string::<i32>().iter().collect();
    /// assert_eq!(domains, [Some("example.co.uk"), None]);
    /// # Ok::<(), urlslice_columns::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the array holds no text or more than 2 GiB of it, or if the plan needs a whole input: it
    /// counts, drops repeats or reads other columns.
    pub fn record_batch(&self, urls: &dyn Array) -> Result<RecordBatch, Error> {
        self.prepare()?.apply(urls)
    }

    /// As [`record_batch`](Self::record_batch), with each link resolved against its own base.
    ///
    /// # Errors
    /// As for `record_batch`, and if the arrays differ in length.
    pub fn record_batch_with_bases(
        &self,
        links: &dyn Array,
        bases: &dyn Array,
    ) -> Result<RecordBatch, Error> {
        self.prepare()?.apply_with_bases(links, bases)
    }

    /// Whether each URL passes all of the plan's conditions, after its rewrites. No answer is null: a
    /// null URL passes only negated conditions. `bases` has a base for each link.
    ///
    /// ```
    /// use arrow_array::{BooleanArray, StringArray};
    /// use urlslice_columns::{Condition, Plan};
    ///
    /// let urls = StringArray::from(vec!["https://www.example.org/", "https://example.net/"]);
    /// let plan = Plan::fields(["url"])?.filter(Condition::sites(["example.org"])?);
    /// assert_eq!(plan.matches(&urls, None)?, BooleanArray::from(vec![true, false]));
    /// # Ok::<(), urlslice_columns::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`record_batch_with_bases`](Self::record_batch_with_bases).
    pub fn matches(
        &self,
        urls: &dyn Array,
        bases: Option<&dyn Array>,
    ) -> Result<BooleanArray, Error> {
        // No columns are made, so it does not matter if one is named twice.
        let mut plan = self.clone();
        plan.spec.fields.sort();
        plan.spec.fields.dedup();
        plan.prepare()?.matches(urls, bases)
    }

    /// Reads `inputs`, and gives the result to `consume` in order. No batch is empty.
    ///
    /// # Errors
    /// If the settings do not go together, or an input fails.
    pub fn scan(
        &self,
        reader: &Reader,
        inputs: impl IntoIterator<Item = Input>,
        mut consume: impl FnMut(RecordBatch) -> ControlFlow<()> + Send,
    ) -> Result<Report, Error> {
        self.batches(reader, inputs.into_iter().collect(), &mut drop, &mut |batch| {
            if batch.num_rows() > 0 { consume(batch) } else { ControlFlow::Continue(()) }
        })
    }

    /// Gives the schema first, and then a batch for each block, even if that is empty.
    pub(crate) fn batches(
        &self,
        reader: &Reader,
        mut inputs: Vec<Input>,
        on_schema: &mut dyn FnMut(SchemaRef),
        consume: &mut (dyn FnMut(RecordBatch) -> ControlFlow<()> + Send),
    ) -> Result<Report, Error> {
        let (mut plan, seen) = (self.bind(reader, &mut inputs, Opening::ForRun)?, Seen::new(self));
        // What is only a part of the input may well have no row that passes.
        if !self.is_continuation {
            plan.watches = TestWatches::new(self);
        }
        let mut run = Run::new(&plan, &seen, plan.reader(reader), inputs)?;
        let schema = schema(&run.final_headings()?, &plan.metadata, self.string_views)?;
        on_schema(schema.clone());
        let mut report =
            run.drive(&|table, _| record_batch(&schema, table, None), &mut |batch| {
                if consume(batch).is_break() { Err(Halt::Wanted) } else { Ok(()) }
            })?;
        report.hints.extend(plan.watches.hints(self));
        Ok(report)
    }
}
