//! The part of a run that happens in order: limits, and writing.

use std::ops::ControlFlow;

use urlslice_batch::{Block, FollowUps, Workers};

use crate::aggregate::Seen;
use crate::bind::BoundPlan;
use crate::data::Table;
use crate::error::Error;
use crate::eval::LongQueries;

/// Makes a piece of output, on any worker. The block is there if the table is of just one.
pub(crate) type Encode<'a, P> =
    &'a (dyn Fn(Table<'_>, Option<&Block<'_>>) -> Result<P, Error> + Sync);

/// Work that a writer hands back to the workers. It gets their pieces in the tasks' order.
pub(crate) type Task<P> = Box<dyn FnOnce() -> Result<P, Error> + Send>;

/// Takes the pieces of an output, in order. A closure is a writer that has no tasks.
pub(crate) trait Writer<P>: Send {
    fn write(&mut self, piece: P) -> Result<Vec<Task<P>>, Halt>;

    /// Is called once all rows are written.
    fn last_tasks(&mut self) -> Result<Vec<Task<P>>, Error> {
        Ok(Vec::new())
    }
}

impl<P, F: FnMut(P) -> Result<(), Halt> + Send> Writer<P> for F {
    fn write(&mut self, piece: P) -> Result<Vec<Task<P>>, Halt> {
        self(piece).map(|()| Vec::new())
    }
}

/// Why a writer takes no more.
pub(crate) enum Halt {
    #[cfg_attr(not(feature = "arrow"), expect(dead_code))]
    Wanted,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// What a worker hands over to be written.
pub(super) enum Handover<P> {
    Encoded(P),
    /// Rows that a limit may yet drop.
    Unadmitted {
        table: Table<'static>,
        is_large: bool,
    },
    /// Rows that are too many to encode at once.
    Large(Table<'static>),
    LongQueries(LongQueries),
}

type Outcome<P> = Result<Handover<P>, Error>;

pub(super) struct Delivery<'a, P> {
    pub plan: &'a BoundPlan,
    pub seen: &'a Seen,
    pub encode: Encode<'a, P>,
    pub writer: &'a mut dyn Writer<P>,
    pub halt: Option<Halt>,
}

impl<'a, P: Send + 'static> Delivery<'a, P> {
    pub fn take(
        &mut self,
        outcome: Outcome<P>,
        tasks: &mut FollowUps<'a, Outcome<P>>,
    ) -> ControlFlow<()> {
        self.halt = self.deliver(outcome, tasks).err();
        if self.halt.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn write_each<I: Send>(
        &mut self,
        workers: &Workers,
        items: impl IntoIterator<Item = I>,
        encode: impl Fn(I) -> Result<P, Error> + Sync,
    ) {
        let work = |item| encode(item).map(Handover::Encoded);
        workers.run(items, work, |outcome, tasks| self.take(outcome, tasks));
    }

    fn deliver(
        &mut self,
        outcome: Outcome<P>,
        tasks: &mut FollowUps<'a, Outcome<P>>,
    ) -> Result<(), Halt> {
        let Self { plan, seen, encode, .. } = *self;
        match outcome? {
            Handover::Encoded(piece) => self.write(piece, tasks),
            Handover::Large(table) => self.write_in_pieces(&table, tasks),
            Handover::LongQueries(long) => long.for_each_table(plan, |mut table| {
                seen.admit(&mut table)?;
                self.write_in_pieces(&table, tasks)
            }),
            Handover::Unadmitted { mut table, is_large } => {
                seen.admit(&mut table)?;
                // Long queries are written at once, so no earlier pair may wait in a follow-up.
                if plan.has_pairs() {
                    return self.write_in_pieces(&table, tasks);
                }
                // Even a large table takes its turn among the follow-ups, to stay in order.
                tasks.add(move || {
                    if is_large {
                        Ok(Handover::Large(table))
                    } else {
                        encode(table, None).map(Handover::Encoded)
                    }
                });
                Ok(())
            }
        }
    }

    fn write_in_pieces(
        &mut self,
        table: &Table<'_>,
        tasks: &mut FollowUps<'a, Outcome<P>>,
    ) -> Result<(), Halt> {
        table.pieces().try_for_each(|piece| self.write((self.encode)(piece, None)?, tasks))
    }

    fn write(&mut self, piece: P, tasks: &mut FollowUps<'a, Outcome<P>>) -> Result<(), Halt> {
        for task in self.writer.write(piece)? {
            tasks.add(|| task().map(Handover::Encoded));
        }
        Ok(())
    }
}
