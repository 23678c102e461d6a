//! Runs an engine's workers as rayon tasks.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{io, thread};

use rayon::{Scope, ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::engine::Engine;
use super::stages::Stages;

/// If no step ends for this long, the workers are taken to be blocked and not busy.
const STALL: Duration = Duration::from_millis(10);

/// The threads that workers run on.
#[derive(Debug)]
pub(crate) struct Pool {
    rayon: Arc<ThreadPool>,
    /// Unstarted threads beyond the number of cores. They help only while others are blocked, as on
    /// a slow disk, and otherwise evict each other's blocks. So one starts at each stall.
    reserve: Mutex<Vec<ThreadBuilder>>,
}

impl Pool {
    pub fn callers(rayon: Arc<ThreadPool>) -> Self {
        Self { rayon, reserve: Mutex::default() }
    }

    pub fn new(threads: usize, cores: usize) -> io::Result<Self> {
        let mut reserve = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|thread| {
            if thread.index() < cores {
                return start(thread);
            }
            reserve.push(thread);
            Ok(())
        });
        let rayon = Arc::new(builder.build().map_err(io::Error::other)?);
        Ok(Self { rayon, reserve: reserve.into() })
    }

    /// Starts a worker, and returns when all have ended.
    fn run_workers<S: Stages>(&self, engine: &Engine<'_, S>) {
        let reserve = || self.reserve.lock().unwrap_or_else(PoisonError::into_inner);
        self.rayon.in_place_scope(|scope| {
            // Nothing is sent: the channel closes when the last worker ends.
            let (working, all_ended) = mpsc::channel();
            let mut steps = engine.steps_done();
            start_worker(scope, engine, working);
            while !reserve().is_empty()
                && all_ended.recv_timeout(STALL) == Err(RecvTimeoutError::Timeout)
            {
                if std::mem::replace(&mut steps, engine.steps_done()) == steps {
                    // If the thread cannot start, the others do its share.
                    let _ = reserve().pop().map(start);
                }
            }
        });
    }
}

fn start(thread: ThreadBuilder) -> io::Result<()> {
    thread::Builder::new().spawn(|| thread.run()).map(drop)
}

fn start_worker<'s, S: Stages>(scope: &Scope<'s>, engine: &'s Engine<'_, S>, working: Sender<()>) {
    scope.spawn(move |scope| engine.work(&|| start_worker(scope, engine, working.clone())));
}

/// Runs the engine, and returns its scratch space. Without a pool, only the calling thread works.
pub(crate) fn run<S: Stages>(engine: &Engine<'_, S>, pool: Option<&Pool>) -> Vec<S::Scratch> {
    engine.drive(|| match pool {
        Some(pool) => pool.run_workers(engine),
        None => engine.work(&|| unreachable!("a lone worker asks for no help")),
    })
}
