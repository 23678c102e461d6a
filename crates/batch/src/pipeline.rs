//! Joins the parts of reading into the stages that the scheduler runs.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use crate::block::Block;
use crate::consumer::{Delivery, Task};
use crate::error::Error;
use crate::input::Input;
use crate::io::Spares;
use crate::job_rows::{Parsed, Workspace};
use crate::schedule::{self, Cut, Doorbell, Engine, Order, Stages};
use crate::settings::Splitting;
use crate::split::{Context, Job, Loader, Piece, Source};
use crate::summary::{BlockSummary, RunTotals, Summary};
use crate::workers::Workers;

/// The caller's `map` with one worker's state. As in [`crate::consumer`], their types are hidden.
pub(crate) trait Mapper<'a>: Send {
    fn map(&mut self, block: &Block<'_>) -> Delivery<'a>;

    /// Gives the state back to the caller, at the end of the run.
    fn retire(self: Box<Self>);
}

pub(crate) struct StatefulMapper<'m, 'a, S> {
    pub state: S,
    pub map: &'m (dyn Fn(&mut S, &Block<'_>) -> Delivery<'a> + Sync),
    pub retired: &'m Mutex<Vec<S>>,
}

impl<'a, S: Send> Mapper<'a> for StatefulMapper<'_, 'a, S> {
    fn map(&mut self, block: &Block<'_>) -> Delivery<'a> {
        (self.map)(&mut self.state, block)
    }

    fn retire(self: Box<Self>) {
        self.retired.lock().unwrap_or_else(PoisonError::into_inner).push(self.state);
    }
}

pub(crate) struct Pipeline<'p, 'a> {
    context: Context,
    splitting: &'p Splitting,
    workers: &'p Workers,
    doorbell: Doorbell,
    spares: Spares,
    new_mapper: &'p (dyn Fn() -> Box<dyn Mapper<'a> + 'p> + Sync),
}

/// What is delivered for a block, or for a follow-up.
pub(crate) struct Output<'a> {
    result: Option<Delivery<'a>>,
    summary: Option<BlockSummary>,
    /// What ends the run after this result.
    error: Option<Error>,
}

impl<'p, 'a> Pipeline<'p, 'a> {
    pub fn new(
        context: Context,
        splitting: &'p Splitting,
        workers: &'p Workers,
        new_mapper: &'p (dyn Fn() -> Box<dyn Mapper<'a> + 'p> + Sync),
    ) -> Self {
        let (doorbell, spares) = (Doorbell::default(), Spares::default());
        Self { context, splitting, workers, doorbell, spares, new_mapper }
    }

    pub fn run(self, inputs: Vec<Input>, order: Order) -> Result<Summary, Error> {
        let Context { parsing, monitor, stop, .. } = &self.context;
        let (mut totals, mut failure) = (RunTotals::new(&parsing.request), None);
        let mut deliver = |output: Output<'a>, tasks: &mut Vec<Task<'a>>| {
            if let Some(summary) = output.summary {
                monitor.add_rows(summary.counts.rows);
                totals.add(summary);
            }
            if let Some(result) = output.result {
                result.hand_over(tasks)?;
            }
            if output.error.is_some() {
                failure = output.error;
                stop.wind_down();
            }
            ControlFlow::Continue(())
        };
        let sources =
            inputs.into_iter().enumerate().map(|(index, input)| Source::new(index, input));
        let (sources, threads) = (sources.collect(), self.workers.count());
        let engine =
            Engine::new(&self, sources, &mut deliver, threads, order, stop, &self.doorbell);
        let scratches = schedule::run(&engine, self.workers.pool());
        drop(engine);
        scratches.into_iter().for_each(|(_, mapper)| mapper.retire());

        let summary = totals.finish(self.splitting.strict);
        match failure {
            Some(error) => Err(error),
            None if stop.is_requested() => summary,
            None => summary?.check(),
        }
    }
}

impl<'p, 'a> Stages for Pipeline<'p, 'a> {
    type Scratch = (Workspace, Box<dyn Mapper<'a> + 'p>);
    type Source = Source;
    type Loader = Arc<dyn Loader>;
    type Piece = Piece;
    type Job = Job;
    type Parsed = Parsed;
    type Task = Task<'a>;
    type Output = Output<'a>;

    fn new_scratch(&self) -> Self::Scratch {
        (Workspace::new(self.spares.fork()), (self.new_mapper)())
    }

    fn load(&self, (workspace, _): &mut Self::Scratch, loader: &Self::Loader, index: u64) -> Piece {
        loader.load(index, &mut workspace.spares)
    }

    fn cut(
        &self,
        (workspace, _): &mut Self::Scratch,
        source: &mut Source,
        piece: Option<Piece>,
    ) -> Cut<Job, Source, Self::Loader> {
        // Without a pool, blocking on a pipe cannot stall a suspended task, so no feeder is needed.
        let doorbell = self.workers.pool().map(|_| &self.doorbell);
        source.cut(piece, &mut workspace.spares, &self.context, doorbell)
    }

    fn parse(&self, (workspace, _): &mut Self::Scratch, job: Job) -> (Parsed, u64) {
        let parsed = Parsed::new(job, workspace, &self.context.parsing, self.splitting);
        let lines = parsed.lines();
        (parsed, lines)
    }

    fn map(
        &self,
        (workspace, mapper): &mut Self::Scratch,
        mut parsed: Parsed,
        lines_before: u64,
    ) -> (Output<'a>, Option<Parsed>) {
        let copies_cells = self.context.parsing.request.copies_cells;
        let (result, has_more) =
            parsed.next_block(lines_before, copies_cells, |block| mapper.map(block));
        if has_more {
            return (Output { result, summary: None, error: None }, Some(parsed));
        }
        let (summary, error) = parsed.finish(lines_before, workspace);
        (Output { result, summary, error }, None)
    }

    fn follow_up(&self, task: Self::Task) -> Output<'a> {
        Output { result: Some(task()), summary: None, error: None }
    }
}
