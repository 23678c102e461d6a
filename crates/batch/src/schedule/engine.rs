//! The worker loop: take a step from the board, perform it, and record the result.

use std::ops::ControlFlow;

use super::board::{Board, Done, Order, Step};
use super::doorbell::Doorbell;
use super::platform::lock;
use super::platform::sync::Mutex;
use super::platform::thread::{self, ThreadId};
use super::stages::Stages;
use crate::monitor::Stop;

/// Consumes an output. It may add follow-up tasks, whose outputs are delivered to it in turn.
type Deliver<'a, S> = &'a mut (
            dyn FnMut(<S as Stages>::Output, &mut Vec<<S as Stages>::Task>) -> ControlFlow<()>
                + Send
        );

/// The state that the workers of one run share.
pub(crate) struct Engine<'a, S: Stages> {
    stages: &'a S,
    threads: usize,
    stop: Stop,
    doorbell: Doorbell,
    /// The board lets one worker deliver at a time, so nobody waits for this lock.
    deliver: Mutex<Deliver<'a, S>>,
    /// Held only between steps, never while a stage runs.
    shared: Mutex<Shared<S>>,
}

struct Shared<S: Stages> {
    board: Board<S>,
    /// The threads on which a worker is running.
    workers: Vec<ThreadId>,
    /// A new worker has been requested, and has not started yet.
    is_recruiting: bool,
    steps_done: u64,
    /// Scratch space of workers that have ended, for reuse by later ones.
    scratches: Vec<S::Scratch>,
}

struct StopOnPanic<'a>(&'a Stop);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.request();
        }
    }
}

impl<'a, S: Stages> Engine<'a, S> {
    pub fn new(
        stages: &'a S,
        sources: Vec<S::Source>,
        deliver: Deliver<'a, S>,
        threads: usize,
        order: Order,
        stop: &Stop,
        doorbell: &Doorbell,
    ) -> Self {
        let board = Board::new(sources, threads, order, doorbell.clone());
        let shared = Shared {
            board,
            workers: Vec::new(),
            is_recruiting: false,
            steps_done: 0,
            scratches: Vec::new(),
        };
        Self {
            stages,
            threads,
            stop: stop.clone(),
            doorbell: doorbell.clone(),
            deliver: Mutex::new(deliver),
            shared: Mutex::new(shared),
        }
    }

    /// Runs to the end, and returns the workers' scratch space. `run_workers` must start a worker
    /// and return when all have ended. If the run is unfinished then, it is waiting for a pipe.
    pub(super) fn drive(&self, run_workers: impl Fn()) -> Vec<S::Scratch> {
        loop {
            let seen = self.doorbell.rings();
            run_workers();
            let mut shared = lock(&self.shared);
            if shared.board.is_finished() || self.stop.is_own() {
                return std::mem::take(&mut shared.scratches);
            }
            drop(shared);
            self.doorbell.wait_past(seen);
        }
    }

    /// Performs steps until none is left. `recruit` must start another call of this, on any thread.
    pub(super) fn work(&self, recruit: &dyn Fn()) {
        let (_stop_on_panic, thread) = (StopOnPanic(&self.stop), thread::current().id());
        let mut shared = lock(&self.shared);
        shared.is_recruiting = false;
        // A user's closure may hold a lock or a thread-local while it waits in a rayon join, so
        // workers never nest on a thread. The suspended worker looks for steps when it resumes.
        if shared.workers.contains(&thread) {
            return;
        }
        shared.workers.push(thread);
        let mut scratch = shared.scratches.pop();
        shared.board.is_winding_down |= self.stop.is_winding_down();
        let mut next = shared.board.next_step();
        while let Some(step) = next.take_if(|_| !self.stop.is_own()) {
            let needs_help = !shared.is_recruiting
                && shared.workers.len() < self.threads
                && shared.board.has_step();
            shared.is_recruiting |= needs_help;
            drop(shared);
            if needs_help {
                recruit();
            }
            let done = self.perform(scratch.get_or_insert_with(|| self.stages.new_scratch()), step);
            shared = lock(&self.shared);
            shared.steps_done += 1;
            shared.board.is_winding_down |= self.stop.is_winding_down();
            // A requested worker that has not started suggests that no thread is free.
            let has_idle_threads = shared.workers.len() < self.threads && !shared.is_recruiting;
            next = shared.board.record(done, has_idle_threads);
        }
        shared.workers.retain(|&other| other != thread);
        shared.scratches.extend(scratch);
    }

    pub(super) fn steps_done(&self) -> u64 {
        lock(&self.shared).steps_done
    }

    fn perform(&self, scratch: &mut S::Scratch, step: Step<S>) -> Done<S> {
        let stages = self.stages;
        match step {
            Step::Load { ticket, loader } => {
                Done::Load { ticket, piece: stages.load(scratch, &loader, ticket.place) }
            }
            Step::Cut { queue, mut source, piece } => {
                let rings_before = self.doorbell.rings();
                let cut = stages.cut(scratch, &mut source, piece);
                Done::Cut { queue, source, cut, rings_before }
            }
            Step::Parse { ticket, job } => {
                let (parsed, lines) = stages.parse(scratch, job);
                Done::Parse { ticket, parsed, lines }
            }
            Step::Map { ticket, parsed, lines_before } => {
                let (output, rest) = stages.map(scratch, parsed, lines_before);
                Done::Map { ticket, output, rest: rest.map(|parsed| (parsed, lines_before)) }
            }
            Step::Deliver(output) => {
                let mut tasks = Vec::new();
                if lock(&self.deliver)(output, &mut tasks).is_break() {
                    self.stop.request();
                }
                Done::Deliver(tasks)
            }
            Step::FollowUp { place, task } => {
                Done::FollowUp { place, output: stages.follow_up(task) }
            }
        }
    }
}
