//! Joins the parts of reading into the stages that the scheduler runs.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::block::Block;
use crate::error::Error;
use crate::input::Input;
use crate::io::Spares;
use crate::job_rows::{Parsed, Workspace};
use crate::schedule::{self, Cut, Doorbell, Engine, Order, Stages};
use crate::settings::Splitting;
use crate::split::{Context, Job, Loader, Piece, Source};
use crate::summary::{BlockSummary, RunTotals, Summary};
use crate::workers::{FollowUps, Task, Workers};

pub(crate) struct Pipeline<'a, 't, S, T> {
    context: Context,
    splitting: &'a Splitting,
    workers: &'a Workers,
    doorbell: Doorbell,
    spares: Spares,
    new_state: &'a (dyn Fn() -> S + Sync),
    map: &'a (dyn Fn(&mut S, &Block<'_>) -> T + Sync),
    tasks: PhantomData<fn(Task<'t, T>)>,
}

/// What is delivered for a block, or for a follow-up.
pub(crate) struct Output<T> {
    result: Option<T>,
    summary: Option<BlockSummary>,
    /// What ends the run after this result.
    error: Option<Error>,
}

type Consume<'a, 't, T> = &'a mut (dyn FnMut(T, &mut FollowUps<'t, T>) -> ControlFlow<()> + Send);

impl<'a, 't, S: Send, T: Send> Pipeline<'a, 't, S, T> {
    pub fn new(
        context: Context,
        splitting: &'a Splitting,
        workers: &'a Workers,
        new_state: &'a (dyn Fn() -> S + Sync),
        map: &'a (dyn Fn(&mut S, &Block<'_>) -> T + Sync),
    ) -> Self {
        let (doorbell, spares) = (Doorbell::default(), Spares::default());
        Self { context, splitting, workers, doorbell, spares, new_state, map, tasks: PhantomData }
    }

    pub fn run(
        &self,
        inputs: Vec<Input>,
        order: Order,
        consume: Consume<'_, 't, T>,
    ) -> Result<(Summary, Vec<S>), Error> {
        let Context { parsing, monitor, stop, .. } = &self.context;
        let (mut totals, mut failure) = (RunTotals::new(&parsing.request), None);
        let mut deliver = |output: Output<T>, tasks: &mut Vec<Task<'t, T>>| {
            if let Some(summary) = output.summary {
                monitor.add_rows(summary.counts.rows);
                totals.add(summary);
            }
            if let Some(result) = output.result {
                FollowUps::collect(tasks, |tasks| consume(result, tasks))?;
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
        let engine = Engine::new(self, sources, &mut deliver, threads, order, stop, &self.doorbell);
        let scratches = schedule::run(&engine, self.workers.pool());
        drop(engine);

        let mut states: Vec<S> = scratches.into_iter().map(|(_, state)| state).collect();
        // Even a run without inputs has had a worker.
        states.resize_with(states.len().max(1), self.new_state);
        let summary = totals.finish(self.splitting.strict);
        match failure {
            Some(error) => Err(error),
            None if stop.is_requested() => Ok((summary?, states)),
            None => Ok((summary?.check()?, states)),
        }
    }
}

impl<'t, S: Send, T: Send> Stages for Pipeline<'_, 't, S, T> {
    type Scratch = (Workspace, S);
    type Source = Source;
    type Loader = Arc<dyn Loader>;
    type Piece = Piece;
    type Job = Job;
    type Parsed = Parsed;
    type Task = Task<'t, T>;
    type Output = Output<T>;

    fn new_scratch(&self) -> Self::Scratch {
        (Workspace::new(self.spares.fork()), (self.new_state)())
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
        (workspace, state): &mut Self::Scratch,
        mut parsed: Parsed,
        lines_before: u64,
    ) -> (Output<T>, Option<Parsed>) {
        let copies_cells = self.context.parsing.request.copies_cells;
        let (result, has_more) =
            parsed.next_block(lines_before, copies_cells, |block| (self.map)(state, block));
        if has_more {
            return (Output { result, summary: None, error: None }, Some(parsed));
        }
        let (summary, error) = parsed.finish(lines_before, workspace);
        (Output { result, summary, error }, None)
    }

    fn follow_up(&self, task: Self::Task) -> Output<T> {
        Output { result: Some(task()), summary: None, error: None }
    }
}
