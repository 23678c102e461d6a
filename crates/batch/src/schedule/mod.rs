//! Runs the workers.
//!
//! There is no reading or writing thread. Each worker takes a job from an input, carries it through
//! to a result, and then delivers whatever results are next in order, unless another is doing so.

mod board;

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use board::{Board, Claim, Ticket};
use rayon::ThreadPoolBuilder;

use crate::error::Fault;
use crate::source::Context;
use crate::worker::{Tally, Worker};
use crate::{Block, Error, Input, Monitor, Reader, Summary};

type Consume<'a, T> = &'a mut (dyn FnMut(T) -> ControlFlow<()> + Send);

pub(crate) fn run<S: Send, T: Send>(
    options: &Reader,
    inputs: Vec<Input>,
    new_state: &(dyn Fn() -> S + Sync),
    map: &(dyn Fn(&mut S, &Block<'_>) -> T + Sync),
    consume: Consume<'_, T>,
) -> Result<(Summary, Vec<S>), Error> {
    let threads = match (options.threads, &options.pool) {
        (0, Some(pool)) => pool.current_num_threads(),
        (0, None) => thread::available_parallelism().map_or(1, usize::from),
        (threads, _) => threads,
    };
    let run = Run {
        context: Context { options, run: Monitor::default() },
        board: Mutex::new(Board::new(inputs, threads, options.interleave)),
        changed: Condvar::new(),
        consume: Mutex::new(consume),
        active: Mutex::default(),
    };
    let states = Mutex::new(Vec::new());
    let work = || {
        if run.enlist() {
            let _end_on_panic = EndOnPanic(&run);
            let mut state = new_state();
            run.work(&mut |block| map(&mut state, block));
            lock(&states).push(state);
        }
    };
    let spawn_on = |pool: &rayon::ThreadPool, helpers, joins_in: bool| {
        pool.in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| work()));
            joins_in.then(work);
        });
    };
    match &options.pool {
        Some(pool) => spawn_on(pool, threads, false),
        None if threads == 1 => work(),
        None => match ThreadPoolBuilder::new().num_threads(threads - 1).build() {
            Ok(pool) => spawn_on(&pool, threads - 1, true),
            Err(error) => {
                let cause = format!("cannot start {threads} threads: {error}");
                return Err(Fault::from(std::io::Error::other(cause)).locate("", 0));
            }
        },
    }
    let summary = lock(&run.board).take_outcome()?;
    Ok((summary, std::mem::take(&mut lock(&states))))
}

/// A poisoned lock is still taken, so that the others can learn that the run has ended.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Run<'a, T> {
    context: Context<'a>,
    board: Mutex<Board<T>>,
    changed: Condvar,
    consume: Mutex<Consume<'a, T>>,
    active: Mutex<Vec<ThreadId>>,
}

struct EndOnPanic<'r, 'a, T>(&'r Run<'a, T>);

impl<T> Drop for EndOnPanic<'_, '_, T> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.context.run.stop();
            self.0.announce(lock(&self.0.board));
        }
    }
}

impl<T> Run<'_, T> {
    /// Refuses a second worker on one thread. Rayon starts one if a closure waits for work of its
    /// own, and it would then wait for the block that its thread holds.
    fn enlist(&self) -> bool {
        let (mut active, id) = (lock(&self.active), thread::current().id());
        let is_new = !active.contains(&id);
        active.push(id);
        is_new
    }

    fn work(&self, map: &mut dyn FnMut(&Block<'_>) -> T) {
        let mut worker = Worker::default();
        while let Some(Some(claim)) = self.wait_for(Board::claim) {
            let Claim { ticket, name, mut source } = claim;
            let job = source.next_job(&mut worker, &self.context);
            self.update(|board| board.release(ticket, source));

            let (tally, result) = match job {
                Ok(mut job) => {
                    let tally = worker.split(&mut job, self.context.options);
                    let (skipped, lines) = (job.skipped_lines, tally.lines);
                    self.update(|board| board.count_lines(ticket, skipped, lines));
                    let lines_before =
                        || self.wait_for(|board| board.lines_before(ticket)).unwrap_or(0);
                    let result = map(&worker.block(&job, &name, &lines_before));
                    (tally, Some(result))
                }
                Err(fault) => (Tally { fault: Some(fault), ..Default::default() }, None),
            };
            self.finish(ticket, tally, result);
        }
    }

    fn finish(&self, ticket: Ticket, tally: Tally, result: Option<T>) {
        let mut board = lock(&self.board);
        board.complete(ticket, tally, result);
        if std::mem::replace(&mut board.is_delivering, true) {
            return;
        }
        while !self.context.is_stopped()
            && let Some(delivery) = board.next_delivery()
        {
            self.announce(board);
            self.context.options.monitor.add_rows(delivery.rows);
            let flow = delivery.result.map(|result| lock(&self.consume)(result));
            board = lock(&self.board);
            if flow.is_some_and(|flow| flow.is_break()) {
                board.end(None);
                self.context.run.stop();
            } else if delivery.error.is_some() {
                board.end(delivery.error);
                self.context.run.stop();
            }
        }
        if self.context.options.monitor.is_stopped() {
            board.end(None);
        }
        board.is_delivering = false;
        self.announce(board);
    }

    fn update(&self, change: impl FnOnce(&mut Board<T>)) {
        let mut board = lock(&self.board);
        change(&mut board);
        self.announce(board);
    }

    /// Waking costs a system call even when nobody waits, so waiters are counted.
    fn announce(&self, board: MutexGuard<'_, Board<T>>) {
        let has_waiters = board.waiters > 0;
        drop(board);
        if has_waiters {
            self.changed.notify_all();
        }
    }

    /// Gives `None` if the run is stopped first.
    fn wait_for<R>(&self, mut attempt: impl FnMut(&mut Board<T>) -> Option<R>) -> Option<R> {
        let mut board = lock(&self.board);
        while !self.context.is_stopped() {
            if let Some(result) = attempt(&mut board) {
                return Some(result);
            }
            board.waiters += 1;
            board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
            board.waiters -= 1;
        }
        None
    }
}
