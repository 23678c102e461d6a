//! The threads of a job, for reading and for whatever else it has to do.

use std::convert::Infallible;
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::{io, thread, vec};

use rayon::ThreadPool;

use crate::consumer::{Consumer, Delivery, FollowUps, Task};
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
        let (consumer, work) = (Consumer::new(&mut consume), &work);
        self.run_tasks(items.into_iter().map(|item| consumer.task(move || work(item))).collect());
    }

    fn run_tasks(&self, tasks: Vec<Task<'_>>) {
        let (stages, sources) = (EachTask(PhantomData), vec![tasks.into_iter()]);
        let (mut deliver, stop, doorbell) =
            (Delivery::hand_over, Stop::default(), Doorbell::default());
        let engine =
            Engine::new(&stages, sources, &mut deliver, self.count, Order::Whole, &stop, &doorbell);
        schedule::run(&engine, self.pool());
    }

    pub(crate) fn pool(&self) -> Option<&Pool> {
        self.pool.as_deref()
    }
}

/// Stages in which a task is a job, and all the work is in `map`.
struct EachTask<'a>(PhantomData<fn(Task<'a>)>);

impl<'a> Stages for EachTask<'a> {
    type Scratch = ();
    type Source = vec::IntoIter<Task<'a>>;
    type Loader = Infallible;
    type Piece = Infallible;
    type Job = Task<'a>;
    type Parsed = Task<'a>;
    type Task = Task<'a>;
    type Output = Delivery<'a>;

    fn new_scratch(&self) {}

    fn load(&self, (): &mut (), never: &Infallible, _: u64) -> Infallible {
        *never
    }

    fn cut(
        &self,
        (): &mut (),
        tasks: &mut Self::Source,
        _: Option<Infallible>,
    ) -> Cut<Task<'a>, Self::Source, Infallible> {
        Cut { job: tasks.next(), next: if tasks.len() > 0 { Next::Now } else { Next::Never } }
    }

    fn parse(&self, (): &mut (), task: Task<'a>) -> (Task<'a>, u64) {
        (task, 0)
    }

    fn map(&self, (): &mut (), task: Task<'a>, _: u64) -> (Delivery<'a>, Option<Task<'a>>) {
        (task(), None)
    }

    fn follow_up(&self, task: Task<'a>) -> Delivery<'a> {
        task()
    }
}
