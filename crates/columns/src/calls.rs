//! The calls that run a plan: on files, to a sink or to record batches, and once on an array.

use std::io::Write;
#[cfg(feature = "arrays")]
use std::ops::ControlFlow;

#[cfg(feature = "arrays")]
use arrow_array::{Array, BooleanArray, RecordBatch};
#[cfg(feature = "arrays")]
use arrow_schema::SchemaRef;

use urlslice_batch::{Input, Reader};

use crate::bind::Unknown;
use crate::error::Error;
use crate::output::{Output, Sinks};
use crate::plan::Plan;
use crate::report::Report;
#[cfg(feature = "arrays")]
use crate::{
    bind::{Opening, Shown, TestWatches, Typing},
    output::record_batch::{record_batch, schema},
    run::{EachPiece, Halt, outlet},
    series::{Outputs, Series},
};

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
        self.write_to(reader, inputs, Sinks::new(output, sink))
    }

    /// As [`write`](Self::write), for a partition, or with the rows that are dropped.
    ///
    /// # Errors
    /// As for `write`, and if the number of sinks is not the plan's number of parts.
    pub fn write_to(
        &self,
        reader: &Reader,
        inputs: impl IntoIterator<Item = Input>,
        sinks: Sinks<'_>,
    ) -> Result<Report, Error> {
        let mut series = self.series();
        series.unknown = Unknown::Refused;
        let mut report = series.write_to(reader, inputs, sinks)?;
        report.hints.extend(series.last_report().hints);
        Ok(report)
    }
}

#[cfg(feature = "arrays")]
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
        let (mut series, outputs) = self.series_of_batches()?;
        let plan = series.settle(reader, inputs)?;
        let plan = series.bind(&plan, reader, inputs, outputs, Opening::ForSchema)?;
        schema(&plan.headings, &plan.metadata, self.string_views)
    }

    /// Says that other inputs have had the columns which the plan names, so these may lack them.
    #[doc(hidden)]
    #[must_use]
    pub fn continuation(mut self, is_continuation: bool) -> Self {
        self.is_continuation = is_continuation;
        self
    }

    fn series_of_batches(&self) -> Result<(Series<'_>, Outputs<'static>), Error> {
        if self.parts().is_some() {
            return Err(Error::Usage(
                "a partition is written to sinks, not to record batches".into(),
            ));
        }
        let mut series = self.series();
        series.unknown = Unknown::Refused;
        if self.is_continuation {
            // What is only a part of the input may well have no row that passes.
            (series.unknown, series.watches) = (Unknown::Read, TestWatches::default());
        }
        Ok((
            series,
            Outputs {
                in_lines: true,
                typing: Typing::Batches,
                shown: Shown::default(),
                rejects: None,
            },
        ))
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
        inputs: Vec<Input>,
        on_schema: &mut dyn FnMut(SchemaRef),
        consume: &mut (dyn FnMut(RecordBatch) -> ControlFlow<()> + Send),
    ) -> Result<Report, Error> {
        let (mut series, outputs) = self.series_of_batches()?;
        let mut report = series.run(reader, inputs, outputs, |mut run| {
            let schema = schema(&run.final_headings()?, &run.plan.metadata, self.string_views)?;
            on_schema(schema.clone());
            let mut hand_over =
                |batch| if consume(batch).is_break() { Err(Halt::Wanted) } else { Ok(()) };
            run.drive(
                outlet(|table| record_batch(&schema, table, None), EachPiece(&mut hand_over)),
                None,
            )
        })?;
        report.hints.extend(series.last_report().hints);
        Ok(report)
    }
}
