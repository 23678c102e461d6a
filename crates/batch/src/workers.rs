//! The threads of a job, for reading and for whatever else it has to do.

use std::convert::Infallible;
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::{fmt, io, mem, thread, vec};

use rayon::ThreadPool;

use crate::error::{Error, Fault};
use crate::monitor::Stop;
use crate::schedule::{self, Cut, Doorbell, Engine, Next, Order, Pool, Stages};

/// The workers that [`Reader::workers`](crate::Reader::workers) gives. A job that does all its
/// work on them uses as many threads as it was told to, and no more.
#[derive(Clone, Debug)]
pub struct Workers {
    count: usize,
    /// `None` if the calling thread is the only worker.
    pool: Option<Arc<Pool>>,
}

pub(crate) type Task<'t, T> = Box<dyn FnOnce() -> T + Send + 't>;

/// Work that a consumer hands back to the workers, since it is too heavy to do in order.
///
/// The results reach the same consumer, in the order in which their tasks were added, between its
/// other results. While many are outstanding, it gets no others, which keeps memory flat.
pub struct FollowUps<'t, T>(Vec<Task<'t, T>>);

impl<'t, T> FollowUps<'t, T> {
    /// Adds a task.
    pub fn add(&mut self, task: impl FnOnce() -> T + Send + 't) {
        self.0.push(Box::new(task));
    }

    /// Lets `consume` add to `tasks`.
    pub(crate) fn collect<R>(
        tasks: &mut Vec<Task<'t, T>>,
        consume: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let mut follow_ups = Self(mem::take(tasks));
        let result = consume(&mut follow_ups);
        *tasks = follow_ups.0;
        result
    }
}

impl<T> fmt::Debug for FollowUps<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FollowUps").field(&self.0.len()).finish()
    }
}

impl Workers {
    pub(crate) fn new(threads: usize, pool: Option<Arc<ThreadPool>>) -> Result<Self, Error> {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let count = match (threads, &pool) {
            (0, Some(pool)) => pool.current_num_threads(),
            (0, None) => cores(),
            (threads, _) => threads,
        };
        let pool = match pool {
            Some(pool) => Pool::callers(pool),
            None if count == 1 => return Ok(Self { count, pool: None }),
            None => Pool::new(count, cores()).map_err(|error| {
                let cause = format!("cannot start {count} threads: {error}");
                Fault::from(io::Error::other(cause)).locate("", 0)
            })?,
        };
        Ok(Self { count, pool: Some(Arc::new(pool)) })
    }

    /// How many may work at once.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Calls `work` on every item, side by side, and `consume` on each result in the items' order.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut squares = Vec::new();
    /// urlslice_batch::Reader::new().workers()?.run(1..4, |n| n * n, |square, _| {
    ///     squares.push(square);
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(squares, [1, 4, 9]);
    /// # Ok::<(), urlslice_batch::Error>(())
    /// ```
    pub fn run<'t, I: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        work: impl Fn(I) -> T + Sync,
        mut consume: impl FnMut(T, &mut FollowUps<'t, T>) -> ControlFlow<()> + Send,
    ) {
        let stages = EachItem { work: &work, tasks: PhantomData };
        let mut deliver =
            |result, tasks: &mut _| FollowUps::collect(tasks, |tasks| consume(result, tasks));
        let sources = vec![Vec::from_iter(items).into_iter()];
        let (stop, doorbell) = (Stop::default(), Doorbell::default());
        let engine =
            Engine::new(&stages, sources, &mut deliver, self.count, Order::Whole, &stop, &doorbell);
        schedule::run(&engine, self.pool());
    }

    pub(crate) fn pool(&self) -> Option<&Pool> {
        self.pool.as_deref()
    }
}

/// Stages in which an item is a job, and all the work is in `map`.
struct EachItem<'a, 't, I, T> {
    work: &'a (dyn Fn(I) -> T + Sync),
    tasks: PhantomData<fn(Task<'t, T>)>,
}

impl<'t, I: Send, T: Send> Stages for EachItem<'_, 't, I, T> {
    type Scratch = ();
    type Source = vec::IntoIter<I>;
    type Loader = Infallible;
    type Piece = Infallible;
    type Job = I;
    type Parsed = I;
    type Task = Task<'t, T>;
    type Output = T;

    fn new_scratch(&self) {}

    fn load(&self, (): &mut (), never: &Infallible, _: u64) -> Infallible {
        *never
    }

    fn cut(
        &self,
        (): &mut (),
        items: &mut Self::Source,
        _: Option<Infallible>,
    ) -> Cut<I, Self::Source, Infallible> {
        Cut { job: items.next(), next: if items.len() > 0 { Next::Now } else { Next::Never } }
    }

    fn parse(&self, (): &mut (), item: I) -> (I, u64) {
        (item, 0)
    }

    fn map(&self, (): &mut (), item: I, _: u64) -> (T, Option<I>) {
        ((self.work)(item), None)
    }

    fn follow_up(&self, task: Self::Task) -> T {
        task()
    }
}
