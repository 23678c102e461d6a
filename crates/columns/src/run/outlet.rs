//! An output, as the driver sees it: tables are encoded on any worker, and written in order.
//!
//! A run may have two outputs in different formats, whose pieces have different types. So a worker
//! hands over no piece but a [`Step`], which holds the piece and knows where to write it.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use urlslice_batch::{FollowUps, Workers};

use crate::data::Table;
use crate::error::Error;
use crate::report::Report;

/// Work that a writer hands back to the workers. It gets their pieces in the tasks' order.
pub(crate) type Task<P> = Box<dyn FnOnce() -> Result<P, Error> + Send>;

/// Takes the pieces of an output, in order.
pub(crate) trait Writer: Send + Sized {
    type Piece: Send + 'static;

    fn write(&mut self, piece: Self::Piece) -> Result<Vec<Task<Self::Piece>>, Halt>;

    /// Is called once all rows are written.
    fn last_tasks(&mut self) -> Vec<Task<Self::Piece>> {
        Vec::new()
    }

    /// Is called once those tasks are done too.
    fn finish(self, _: &Workers, _: &mut Report) -> Result<(), Error> {
        Ok(())
    }
}

/// Why a writer takes no more.
pub(crate) enum Halt {
    #[cfg_attr(not(feature = "arrays"), expect(dead_code))]
    Wanted,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// Where a step leaves work for the workers. Each result is a later step.
pub(super) type Queue<'a> = FollowUps<'a, Result<Step<'a>, Error>>;

type Action<'a> = dyn FnOnce(&mut Queue<'a>) -> Result<(), Halt> + Send + 'a;

/// Something that must happen in the order of the input.
pub(crate) struct Step<'a>(Box<Action<'a>>);

impl<'a> Step<'a> {
    pub(super) fn new(action: impl FnOnce(&mut Queue<'a>) -> Result<(), Halt> + Send + 'a) -> Self {
        Self(Box::new(action))
    }

    pub(super) fn take(self, queue: &mut Queue<'a>) -> Result<(), Halt> {
        self.0(queue)
    }

    pub(super) fn then(self, next: Self) -> Self {
        Self::new(|queue| self.take(queue).and_then(|()| next.take(queue)))
    }
}

pub(crate) trait Outlet: Sync {
    /// Encodes a table. The step writes it.
    fn encode(&self, table: Table<'_>) -> Result<Step<'_>, Error>;

    fn last_step(&self) -> Step<'_>;

    fn finish(self: Box<Self>, workers: &Workers, report: &mut Report) -> Result<(), Error>;
}

/// Joins a format's two halves.
pub(crate) fn outlet<'a, W: Writer + 'a>(
    encode: impl Fn(Table<'_>) -> Result<W::Piece, Error> + Sync + 'a,
    writer: W,
) -> Box<dyn Outlet + 'a> {
    Box::new(Halves { encode, writer: writer.into() })
}

struct Halves<E, W> {
    encode: E,
    /// Steps never overlap, so nobody waits for this lock.
    writer: Mutex<W>,
}

/// A step that calls the writer, and hands the tasks that it gets to the workers.
fn step_of<'a, W: Writer>(
    writer: &'a Mutex<W>,
    call: impl FnOnce(&mut W) -> Result<Vec<Task<W::Piece>>, Halt> + Send + 'a,
) -> Step<'a> {
    Step::new(move |queue| {
        for task in call(&mut writer.lock().unwrap_or_else(PoisonError::into_inner))? {
            queue.add(move || Ok(writing(writer, task()?)));
        }
        Ok(())
    })
}

fn writing<W: Writer>(writer: &Mutex<W>, piece: W::Piece) -> Step<'_> {
    step_of(writer, |writer| writer.write(piece))
}

impl<E: Fn(Table<'_>) -> Result<W::Piece, Error> + Sync, W: Writer> Outlet for Halves<E, W> {
    fn encode(&self, table: Table<'_>) -> Result<Step<'_>, Error> {
        Ok(writing(&self.writer, (self.encode)(table)?))
    }

    fn last_step(&self) -> Step<'_> {
        step_of(&self.writer, |writer| Ok(writer.last_tasks()))
    }

    fn finish(self: Box<Self>, workers: &Workers, report: &mut Report) -> Result<(), Error> {
        self.writer.into_inner().unwrap_or_else(PoisonError::into_inner).finish(workers, report)
    }
}

/// A closure is a writer that has no tasks.
pub(crate) struct EachPiece<'a, P>(pub &'a mut (dyn FnMut(P) -> Result<(), Halt> + Send));

impl<P: Send + 'static> Writer for EachPiece<'_, P> {
    type Piece = P;

    fn write(&mut self, piece: P) -> Result<Vec<Task<P>>, Halt> {
        self.0(piece).map(|()| Vec::new())
    }
}

/// Takes steps until one halts.
#[derive(Default)]
pub(crate) struct Delivery {
    halt: Option<Halt>,
}

impl Delivery {
    pub(super) fn take<'a>(
        &mut self,
        step: Result<Step<'a>, Error>,
        queue: &mut Queue<'a>,
    ) -> ControlFlow<()> {
        self.halt = step.map_err(Halt::Failed).and_then(|step| step.take(queue)).err();
        if self.halt.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Makes a step of each item, side by side, and takes them in order.
    pub fn take_each<'a, I: Send>(
        &mut self,
        workers: &Workers,
        items: impl IntoIterator<Item = I>,
        step_of: impl Fn(I) -> Result<Step<'a>, Error> + Sync,
    ) {
        if self.halt.is_none() {
            workers.run(items, step_of, |step, queue| self.take(step, queue));
        }
    }

    /// Ends the outputs, unless a step has failed.
    pub fn finish(
        mut self,
        outlets: Vec<Box<dyn Outlet + '_>>,
        workers: &Workers,
        report: &mut Report,
    ) -> Result<(), Error> {
        self.take_each(workers, &outlets, |outlet| Ok(outlet.last_step()));
        match self.halt {
            Some(Halt::Failed(error)) => Err(error),
            _ => outlets.into_iter().try_for_each(|outlet| outlet.finish(workers, report)),
        }
    }
}
