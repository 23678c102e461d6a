//! Checks the scheduler under a model checker, which tries many orders in which threads may run.
//!
//! The model's pool behaves as rayon's does at its worst: in the middle of a stage, a thread may
//! start any queued worker on top of what it is doing. A deadlock or a lost step fails the test.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};

use shuttle::rand::{Rng, thread_rng};
use shuttle::scheduler::{PctScheduler, RandomScheduler};
use shuttle::sync::mpsc::{Receiver, Sender, channel};
use shuttle::sync::{Condvar, Mutex};
use shuttle::{Config, Runner, thread};

use super::board::Order;
use super::doorbell::Doorbell;
use super::engine::Engine;
use super::feeder::Feeder;
use super::stages::{Cut, Loads, Next, Stages};
use crate::monitor::Stop;

const SEED: u64 = 3986;
const SCHEDULES: usize = 300;
/// From this number on, each block has two outputs before its last.
const FIRST_LARGE_BLOCK: u64 = 100;

/// Blocks are numbered across the run, so that their order shows.
enum Source {
    Stream(Range<u64>),
    File(Range<u64>),
    Loading(Range<u64>),
    Sections(Vec<Range<u64>>),
    Pipe(Feeder<Option<u64>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Output {
    Block {
        number: u64,
        lines_before: u64,
    },
    /// An output of a job that is not its last.
    Part {
        number: u64,
        parts_left: u64,
    },
    FollowUp(u64),
}

#[derive(Default)]
struct Pool {
    tasks: Mutex<Tasks>,
    changed: Condvar,
    worker: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

#[derive(Default)]
struct Tasks {
    queued: usize,
    running: usize,
}

impl Pool {
    fn spawn(&self) {
        self.tasks.lock().unwrap().queued += 1;
        self.changed.notify_all();
    }

    /// Runs a queued worker on this thread, if there is one.
    fn steal(&self) {
        let mut tasks = self.tasks.lock().unwrap();
        if tasks.queued > 0 {
            (tasks.queued, tasks.running) = (tasks.queued - 1, tasks.running + 1);
            drop(tasks);
            self.worker.get().unwrap()();
            self.tasks.lock().unwrap().running -= 1;
            self.changed.notify_all();
        }
    }

    /// Returns when no worker is queued or running.
    fn serve(&self) {
        loop {
            let is_busy = |tasks: &mut Tasks| tasks.queued == 0 && tasks.running > 0;
            if self.changed.wait_while(self.tasks.lock().unwrap(), is_busy).unwrap().queued == 0 {
                return;
            }
            self.steal();
        }
    }

    /// Models a rayon join, during which this thread or another may steal a queued worker.
    fn join(&'static self) {
        match thread_rng().gen_range(0..4) {
            0 => self.steal(),
            1 => thread::spawn(|| self.steal()).join().unwrap(),
            _ => thread::yield_now(),
        }
    }
}

struct Model {
    pool: &'static Pool,
    in_flight: AtomicUsize,
    most_in_flight: AtomicUsize,
}

impl Stages for Model {
    type Scratch = ();
    type Source = Source;
    type Loader = u64;
    type Piece = u64;
    type Job = u64;
    /// The block's number, and how many outputs come before its last.
    type Parsed = (u64, u64);
    type Task = u64;
    type Output = Output;

    fn new_scratch(&self) {}

    fn load(&self, (): &mut (), first: &u64, index: u64) -> u64 {
        first + index
    }

    fn cut(&self, (): &mut (), source: &mut Source, piece: Option<u64>) -> Cut<u64, Source, u64> {
        let unless_empty =
            |blocks: &Range<u64>, next| if blocks.is_empty() { Next::Never } else { next };
        let (job, next) = match source {
            Source::Stream(blocks) => (blocks.next(), unless_empty(blocks, Next::Now)),
            Source::File(blocks) => {
                let loads = Loads { loader: blocks.start, count: blocks.end - blocks.start };
                *source = Source::Loading(blocks.clone());
                (None, Next::Loading(loads))
            }
            Source::Loading(blocks) => {
                assert_eq!(piece, blocks.next());
                (piece, unless_empty(blocks, Next::Piece))
            }
            Source::Sections(all) => {
                (None, Next::Sections(all.drain(..).map(Source::Stream).collect()))
            }
            Source::Pipe(feeder) => match feeder.poll().unwrap() {
                Some(Some(block)) => (Some(block), Next::Now),
                Some(None) => (None, Next::Never),
                None => (None, Next::Later),
            },
        };
        if job.is_some() {
            self.most_in_flight.fetch_max(self.in_flight.fetch_add(1, SeqCst) + 1, SeqCst);
        }
        Cut { job, next }
    }

    fn parse(&self, (): &mut (), number: u64) -> ((u64, u64), u64) {
        ((number, if number < FIRST_LARGE_BLOCK { 0 } else { 2 }), 1)
    }

    fn map(
        &self,
        (): &mut (),
        (number, parts_left): (u64, u64),
        lines_before: u64,
    ) -> (Output, Option<(u64, u64)>) {
        self.pool.join();
        match parts_left {
            0 => (Output::Block { number, lines_before }, None),
            _ => (Output::Part { number, parts_left }, Some((number, parts_left - 1))),
        }
    }

    fn follow_up(&self, number: u64) -> Output {
        self.pool.join();
        Output::FollowUp(number)
    }
}

/// Returns what was delivered, and the most blocks that were ever in flight. All that the run
/// borrows is leaked, since the model's threads need it for ever.
fn run(
    threads: usize,
    order: Order,
    sources: impl FnOnce(&Doorbell) -> Vec<Source>,
    mut consume: impl FnMut(Output, &mut Vec<u64>) -> ControlFlow<()> + Send + 'static,
) -> (Vec<Output>, usize) {
    let pool: &Pool = Box::leak(Box::default());
    let model: &Model =
        Box::leak(Box::new(Model { pool, in_flight: 0.into(), most_in_flight: 0.into() }));
    let delivered = Arc::new(std::sync::Mutex::new(Vec::new()));
    let log = delivered.clone();
    let deliver = Box::leak(Box::new(move |output, tasks: &mut Vec<u64>| {
        pool.join();
        log.lock().unwrap().push(output);
        model.in_flight.fetch_sub(matches!(output, Output::Block { .. }).into(), SeqCst);
        consume(output, tasks)
    }));
    let doorbell = Doorbell::default();
    let engine = Engine::new(
        model,
        sources(&doorbell),
        deliver,
        threads,
        order,
        &Stop::default(),
        &doorbell,
    );
    let engine: &Engine<'_, Model> = Box::leak(Box::new(engine));
    pool.worker.get_or_init(|| Box::new(|| engine.work(&|| pool.spawn())));

    let scratches = engine.drive(|| {
        pool.spawn();
        let other = thread::spawn(|| pool.serve());
        pool.serve();
        other.join().unwrap();
    });
    assert!(scratches.len() <= threads);
    let delivered = delivered.lock().unwrap().clone();
    (delivered, model.most_in_flight.load(SeqCst))
}

fn check(test: fn()) {
    let mut config = Config::new();
    config.stack_size = 1 << 18;
    Runner::new(RandomScheduler::new_from_seed(SEED, SCHEDULES), config.clone()).run(test);
    Runner::new(PctScheduler::new_from_seed(SEED, 3, SCHEDULES), config).run(test);
}

fn go_on(_: Output, _: &mut Vec<u64>) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn blocks(numbers: Range<u64>) -> impl Iterator<Item = Output> {
    numbers.zip(0..).map(|(number, lines_before)| Output::Block { number, lines_before })
}

fn every_kind(_: &Doorbell) -> Vec<Source> {
    vec![
        Source::File(0..4),
        Source::Sections(vec![4..6, 6..8]),
        Source::Stream(8..8),
        Source::Stream(8..11),
    ]
}

fn pipe(doorbell: &Doorbell, blocks: Receiver<u64>) -> Source {
    let next = move || match blocks.recv() {
        Ok(block) => ControlFlow::Continue(Some(block)),
        Err(_) => ControlFlow::Break(None),
    };
    Source::Pipe(Feeder::start(doorbell, next).unwrap())
}

#[test]
fn every_kind_of_source_is_delivered_in_order_with_its_lines() {
    check(|| {
        let (delivered, _) = run(3, Order::Whole, every_kind, go_on);
        assert!(delivered.into_iter().eq([0..4, 4..6, 6..8, 8..11].into_iter().flat_map(blocks)));
    });
}

#[test]
fn interleaved_results_keep_the_order_that_is_promised() {
    check(|| {
        for (order, runs) in [
            (Order::ByInput, &[0..4, 4..8, 8..11][..]),
            (Order::BySection, &[0..4, 4..6, 6..8, 8..11]),
        ] {
            let (delivered, _) = run(3, order, every_kind, go_on);
            let numbers = delivered.iter().filter_map(|output| match output {
                Output::Block { number, .. } => Some(*number),
                Output::Part { .. } | Output::FollowUp(_) => None,
            });
            for run in runs {
                assert!(numbers.clone().filter(|number| run.contains(number)).eq(run.clone()));
            }
        }
    });
}

#[test]
fn a_full_window_holds_reading_back_and_ends_no_run() {
    check(|| {
        let (delivered, most_in_flight) =
            run(2, Order::Whole, |_| vec![Source::File(0..20)], go_on);
        assert!(delivered.into_iter().eq(blocks(0..20)));
        // Four for each thread, and the one that is being delivered.
        assert!(most_in_flight <= 9);
    });
}

#[test]
fn a_job_with_several_outputs_delivers_them_all_before_the_next_job() {
    check(|| {
        let sources = |_: &_| vec![Source::File(100..104), Source::Stream(104..106)];
        let (delivered, _) = run(3, Order::Whole, sources, go_on);
        let expected =
            blocks(100..104).chain(blocks(104..106)).zip(100..).flat_map(|(last, number)| {
                let part = |parts_left| Output::Part { number, parts_left };
                [part(2), part(1), last]
            });
        assert!(delivered.into_iter().eq(expected));
    });
}

#[test]
fn follow_ups_come_back_in_the_order_of_their_making() {
    check(|| {
        let add_two = |output, tasks: &mut Vec<u64>| {
            if let Output::Block { number, .. } = output {
                tasks.extend([2 * number, 2 * number + 1]);
            }
            ControlFlow::Continue(())
        };
        let (mut delivered, _) = run(2, Order::Whole, |_| vec![Source::Stream(0..5)], add_two);
        delivered.retain(|output| matches!(output, Output::FollowUp(_)));
        assert!(delivered.into_iter().eq((0..10).map(Output::FollowUp)));
    });
}

/// Each block is sent only once the one before has come out.
#[test]
fn a_pipe_that_waits_holds_no_block_back() {
    check(|| {
        let (sender, receiver) = channel();
        sender.send(0).unwrap();
        let mut sender: Option<Sender<u64>> = Some(sender);
        let answer = move |output, _: &mut Vec<u64>| {
            match output {
                Output::Block { number: number @ 0..3, .. } => {
                    sender.as_ref().unwrap().send(number + 1).unwrap()
                }
                _ => sender = None,
            }
            ControlFlow::Continue(())
        };
        let (delivered, _) =
            run(3, Order::Whole, |bell| vec![pipe(bell, receiver), Source::Stream(4..6)], answer);
        assert!(delivered.into_iter().eq(blocks(0..4).chain(blocks(4..6))));
    });
}

#[test]
fn nothing_is_delivered_after_a_stop() {
    check(|| {
        let stop_at_two = |output, _: &mut Vec<u64>| match output {
            Output::Block { number: 2, .. } => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        assert!(run(3, Order::Whole, every_kind, stop_at_two).0.into_iter().eq(blocks(0..3)));
    });
}
