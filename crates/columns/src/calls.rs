//! The calls that run a plan: on files or on arrays, to a sink or to record batches.

use std::io::Write;
#[cfg(feature = "arrow")]
use std::ops::ControlFlow;

#[cfg(feature = "arrow")]
use arrow_array::{Array, RecordBatch};
#[cfg(feature = "arrow")]
use arrow_schema::SchemaRef;
use urlslice_batch::{Input, Reader};

use crate::error::Error;
use crate::output::Output;
use crate::plan::{Checked, Plan, Subject};
use crate::report::Report;
use crate::run::Run;
#[cfg(feature = "arrow")]
use crate::{
    input::{ArrowCells, with_columnar},
    output::record_batch::{record_batch, schema},
    run::Halt,
};

fn run<'a>(
    plan: &'a Checked<'a>,
    reader: &Reader,
    inputs: impl IntoIterator<Item = Input>,
) -> Run<'a> {
    let reader = plan.reader(reader);
    #[cfg(feature = "arrow")]
    let reader = with_columnar(reader);
    Run { plan, reader, inputs: inputs.into_iter().collect() }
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
        mut sink: impl Write + Send,
    ) -> Result<Report, Error> {
        let plan = Checked::new(self, Subject::Files, output.has_chart)?;
        output.write(run(&plan, reader, inputs), &mut sink)
    }
}

#[cfg(feature = "arrow")]
impl Plan {
    /// The schema of the plan's record batches.
    ///
    /// # Errors
    /// If the settings do not go together, or two columns have one name.
    pub fn schema(&self) -> Result<SchemaRef, Error> {
        schema(&Checked::new(self, Subject::Files, false)?.headings, self.string_views)
    }

    /// Applies the plan to an array of URLs, on the calling thread.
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
        self.of_arrays(urls, None)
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
        if links.len() != bases.len() {
            return Err(Error::Usage(format!(
                "there are {} links but {} bases",
                links.len(),
                bases.len()
            )));
        }
        self.of_arrays(links, Some(bases))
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
        self.batches(Subject::Files, reader, inputs.into_iter().collect(), &mut |batch| {
            if batch.num_rows() > 0 { consume(batch) } else { ControlFlow::Continue(()) }
        })
    }

    fn of_arrays(&self, urls: &dyn Array, bases: Option<&dyn Array>) -> Result<RecordBatch, Error> {
        let (subject, mut result) = (Subject::Array { has_bases: bases.is_some() }, None);
        let inputs = vec![ArrowCells::new(urls, bases)?.into_input()];
        self.batches(subject, &Reader::new(), inputs, &mut |batch| {
            result = Some(batch);
            ControlFlow::Break(())
        })?;
        Ok(result.expect("an array is one block, which gives one batch"))
    }

    fn batches(
        &self,
        subject: Subject,
        reader: &Reader,
        inputs: Vec<Input>,
        consume: &mut (dyn FnMut(RecordBatch) -> ControlFlow<()> + Send),
    ) -> Result<Report, Error> {
        let plan = Checked::new(self, subject, false)?;
        let schema = schema(&plan.headings, self.string_views)?;
        let shares_input = self.string_views && subject != Subject::Files;
        run(&plan, reader, inputs).drive(
            &|table, block| record_batch(&schema, table, block.filter(|_| shares_input)),
            &mut |batch| if consume(batch).is_break() { Err(Halt::Wanted) } else { Ok(()) },
        )
    }
}
