//! Hides the type of a run's results from the scheduler.
//!
//! The scheduler is a lot of code. If it were generic over results, it would be compiled again for each
//! kind of run, in our crates and in our users'. So it only passes boxed closures around.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

/// Work that a consumer hands back to the workers, since it is too heavy to do in order.
///
/// The results reach the same consumer, in the order in which their tasks were added, between its
/// other results. While many are outstanding, it gets no others, which keeps memory flat.
pub struct FollowUps<'t, T>(Vec<Box<dyn FnOnce() -> T + Send + 't>>);

impl<'t, T> FollowUps<'t, T> {
    /// Adds a task.
    pub fn add(&mut self, task: impl FnOnce() -> T + Send + 't) {
        self.0.push(Box::new(task));
    }
}

impl<T> fmt::Debug for FollowUps<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FollowUps").field(&self.0.len()).finish()
    }
}

/// Work for any thread. It makes one result.
pub(crate) type Task<'a> = Box<dyn FnOnce() -> Delivery<'a> + Send + 'a>;

/// One result, on its way to its consumer.
pub(crate) struct Delivery<'a>(Box<HandOver<'a>>);

type HandOver<'a> = dyn FnOnce(&mut Vec<Task<'a>>) -> ControlFlow<()> + Send + 'a;

impl<'a> Delivery<'a> {
    /// Calls the consumer, and adds its follow-ups to `tasks`.
    pub fn hand_over(self, tasks: &mut Vec<Task<'a>>) -> ControlFlow<()> {
        self.0(tasks)
    }
}

type Consume<'c, 't, T> = &'c mut (dyn FnMut(T, &mut FollowUps<'t, T>) -> ControlFlow<()> + Send);

/// The caller's closure for results. The scheduler delivers one at a time, so nobody waits for the lock.
pub(crate) struct Consumer<'c, 't, T>(Mutex<Consume<'c, 't, T>>);

impl<'c, 't, T: Send> Consumer<'c, 't, T> {
    pub fn new(consume: Consume<'c, 't, T>) -> Self {
        Self(Mutex::new(consume))
    }

    pub fn task<'a>(&'a self, work: impl FnOnce() -> T + Send + 'a) -> Task<'a> {
        Box::new(move || self.delivery(work()))
    }

    pub fn delivery(&self, result: T) -> Delivery<'_> {
        Delivery(Box::new(move |tasks| {
            let mut follow_ups = FollowUps(Vec::new());
            let mut consume = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let flow = consume(result, &mut follow_ups);
            tasks.extend(follow_ups.0.into_iter().map(|work| self.task(work)));
            flow
        }))
    }
}
