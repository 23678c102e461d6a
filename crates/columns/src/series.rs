//! Runs of one plan that share their limits, and what each does before its first row.

use std::fmt;
use std::io::Write;

use urlslice_batch::{Input, Message, Reader};

use crate::aggregate::Seen;
use crate::bind::{
    BoundPlan, Goal, InputColumns, Opening, Shown, Subject, TestWatches, Typing, Unknown,
};
use crate::error::Error;
use crate::output::{Output, Sinks};
use crate::plan::Plan;
use crate::report::Report;
use crate::run::{EachPiece, Run, outlet};

/// Runs one plan several times, each with its own inputs and output. A row that an earlier run has
/// written counts for [`Plan::unique`], [`Plan::unique_by`] and [`Plan::max_per`] in the later ones.
pub struct Series<'a> {
    plan: &'a Plan,
    /// The first input that has records settles the names for all.
    settled: Option<Plan>,
    pub(crate) seen: Seen,
    pub(crate) watches: TestWatches,
    pub(crate) unknown: Unknown,
}

/// What binding needs to know of a run's outputs.
#[derive(Clone, Copy)]
pub(crate) struct Outputs<'a> {
    /// The result takes records as they are.
    pub in_lines: bool,
    pub typing: Typing,
    pub shown: Shown,
    pub rejects: Option<&'a Output>,
}

impl<'a> Outputs<'a> {
    fn of(output: &Output, rejects: Option<&'a Output>) -> Self {
        Self {
            in_lines: output.is_lines(),
            typing: output.typing(),
            shown: output.shown(),
            rejects,
        }
    }
}

impl Plan {
    /// Starts a series of runs, as for writing an output for each shard.
    pub fn series(&self) -> Series<'_> {
        let (seen, watches) = (Seen::new(self), TestWatches::new(self));
        Series { plan: self, settled: None, seen, watches, unknown: Unknown::RefusedUnlessEmpty }
    }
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
        sink: impl Write + Send,
    ) -> Result<Report, Error> {
        self.write_to(reader, inputs, Sinks::new(output, sink))
    }

    /// As [`Plan::write_to`].
    ///
    /// # Errors
    /// As for `Plan::write_to`.
    pub fn write_to(
        &mut self,
        reader: &Reader,
        inputs: impl IntoIterator<Item = Input>,
        sinks: Sinks<'_>,
    ) -> Result<Report, Error> {
        sinks.check(self.plan.parts())?;
        let rejects = sinks.output_of_rejects().cloned();
        let outputs = Outputs::of(&sinks.output, rejects.as_ref());
        self.run(reader, inputs.into_iter().collect(), outputs, |run| sinks.write(run))
    }

    /// Takes the place of [`write`](Self::write) for inputs whose output exists already, as when a
    /// job is resumed. They are read only if the plan has limits, to learn their keys.
    ///
    /// # Errors
    /// If one of them must be read, and fails.
    pub fn skip(
        &mut self,
        reader: &Reader,
        inputs: impl IntoIterator<Item = Input>,
        output: &Output,
    ) -> Result<(), Error> {
        let (mut inputs, mut outputs) = (Vec::from_iter(inputs), Outputs::of(output, None));
        (outputs.shown.is_nothing, outputs.typing) = (true, Typing::Text);
        if self.plan.spec.has_limits() {
            let discard = |run: Run<'_>| run.drive(outlet(|_| Ok(()), EachPiece(&mut Ok)), None);
            return self.run(reader, inputs, outputs, discard).map(drop);
        }
        // Their rows may have passed a test that no later row passes.
        self.watches = TestWatches::default();
        if self.unknown != Unknown::Read {
            // A failure only leaves it to a later input to settle the names.
            let _ = self.settle(reader, &mut inputs).and_then(|plan| {
                self.bind(&plan, reader, &mut inputs, outputs, Opening::ForSchema)
            });
        }
        Ok(())
    }

    /// What holds of all runs together, such as a test that no row has passed.
    #[doc(hidden)]
    pub fn last_report(&self) -> Report {
        Report { hints: self.watches.hints(self.plan), ..Report::default() }
    }

    /// `drive` takes the run to its outputs.
    pub(crate) fn run(
        &mut self,
        reader: &Reader,
        mut inputs: Vec<Input>,
        outputs: Outputs<'_>,
        drive: impl FnOnce(Run<'_>) -> Result<Report, Error>,
    ) -> Result<Report, Error> {
        let (plan, given) = (self.settle(reader, &mut inputs)?, inputs.len());
        inputs.retain(|input| outputs.rejects.is_some() || !plan.skips(input));
        let (bound, unopened) = (
            self.bind(&plan, reader, &mut inputs, outputs, Opening::ForRun)?,
            given - inputs.len(),
        );
        let is_ruled_out = inputs.is_empty() && !plan.naming.folders.is_empty();
        let mut report = drive(Run::new(&bound, &self.seen, bound.reader(reader), inputs)?)?;
        if is_ruled_out && self.watches.are_on() {
            report.hints.push(Message::new("no file is in a folder whose name passes the tests"));
        }
        Ok(Report { unopened: unopened as u64, ..report })
    }

    pub(crate) fn settle(&mut self, reader: &Reader, inputs: &mut [Input]) -> Result<Plan, Error> {
        let plan = self.settled.as_ref().unwrap_or(self.plan).settled(reader, inputs)?;
        self.settled = Some(plan.clone()).filter(|plan| plan.naming.is_final);
        Ok(plan)
    }

    /// `plan` is the settled one.
    pub(crate) fn bind(
        &mut self,
        plan: &Plan,
        callers: &Reader,
        inputs: &mut [Input],
        outputs: Outputs<'_>,
        opening: Opening,
    ) -> Result<BoundPlan, Error> {
        let goal = Goal::new(plan, Subject::Files, outputs.in_lines)?;
        let goal = if outputs.rejects.is_some() { goal.with_rejects()? } else { goal };
        let (reader, has_rejects) = (goal.reader(callers), outputs.rejects.is_some());
        let skips = |input: &Input| !has_rejects && plan.skips(input);
        // Where folders rule out every file, nothing shows that a name is wrong.
        let is_ruled_out = !plan.naming.folders.is_empty() && inputs.iter().all(skips);
        let unknown = if is_ruled_out { Unknown::Read } else { self.unknown };
        let mut columns_of = |goal: &Goal, typing| {
            let read = inputs.iter_mut().filter(|input| !skips(input)).collect();
            InputColumns::of_inputs(goal, &reader, read, unknown, opening, typing)
        };
        let columns = columns_of(&goal, outputs.typing)?;
        let mut bound = BoundPlan::new(goal, &columns, outputs.shown)?;
        if let Some(output) = outputs.rejects {
            let goal = bound.goal.of_rejects();
            let columns = columns_of(&goal, output.typing())?;
            bound.add_rejects(goal, &columns, output.shown())?;
        }
        if columns.first.is_some() {
            self.unknown = Unknown::Read;
        }
        bound.folders = inputs.iter().map(|input| input.folder_columns().clone()).collect();
        bound.watches = self.watches.clone();
        Ok(bound)
    }
}

impl fmt::Debug for Series<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Series").field(self.plan).finish()
    }
}
