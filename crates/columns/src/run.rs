//! The one driver: tables are made and encoded on the workers, and written in order.

use std::ops::ControlFlow;

use urlslice_batch::{Block, FollowUps, Input, Reader, Summary, Workers};

use crate::aggregate::{Counter, Ranking, Seen, Totals};
use crate::data::Table;
use crate::error::Error;
use crate::eval::{self, HostWatch, LongQueries, Rows};
use crate::plan::{Case, Checked, Grouping, Subject};
use crate::report::Report;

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

/// A plan with its inputs.
pub(crate) struct Run<'a> {
    pub plan: &'a Checked<'a>,
    pub reader: Reader,
    pub inputs: Vec<Input>,
}

impl Run<'_> {
    pub fn drive<P: Send + 'static>(
        self,
        encode: Encode<'_, P>,
        writer: &mut dyn Writer<P>,
    ) -> Result<Report, Error> {
        let Self { plan, reader, inputs } = self;
        let (workers, hosts, seen) = (reader.workers()?, HostWatch::default(), Seen::default());
        let driver = Driver { plan, reader, workers, hosts, seen, encode };
        let mut delivery = Delivery { driver: &driver, writer, halt: None };
        let input = match plan.grouping {
            Grouping::Count { top } => driver.count(inputs, top, &mut delivery),
            Grouping::None | Grouping::Unique => driver.stream(inputs, &mut delivery),
        }?;
        if delivery.halt.is_none() {
            let tasks = delivery.writer.last_tasks()?;
            driver.write_each(tasks, |task| task(), &mut delivery);
        }
        match delivery.halt {
            Some(Halt::Failed(error)) => Err(error),
            _ => {
                let (lacks_hosts, hints) = (driver.hosts.lacks_hosts(), plan.hints());
                Ok(Report { input, lacks_hosts, hints, ..Report::default() })
            }
        }
    }
}

/// What the workers share.
struct Driver<'a, P> {
    plan: &'a Checked<'a>,
    reader: Reader,
    workers: Workers,
    hosts: HostWatch,
    seen: Seen,
    encode: Encode<'a, P>,
}

/// What a worker hands over to be written.
enum Handover<P> {
    Encoded(P),
    /// Rows that are too many to encode at once, or that may repeat earlier ones.
    Deferred(Table<'static>),
    LongQueries(LongQueries),
    Nothing,
}

type Outcome<P> = Result<Handover<P>, Error>;

impl<P: Send + 'static> Driver<'_, P> {
    fn stream(&self, inputs: Vec<Input>, delivery: &mut Delivery<'_, P>) -> Result<Summary, Error> {
        let is_unique = self.plan.grouping == Grouping::Unique;
        // An array must give one batch.
        let may_be_cut = self.plan.repeats_cells() && self.plan.subject == Subject::Files;
        let prepare = |(): &mut (), block: &Block<'_>| {
            self.tabulate(block, |rows| {
                if may_be_cut
                    && self.plan.has_pairs
                    && let Some(long) = rows.long_queries()?
                {
                    return Ok(Handover::LongQueries(long));
                }
                let mut table = rows.table()?;
                if is_unique {
                    self.seen.thin(&mut table)?;
                }
                if (is_unique && table.len() > 0) || (may_be_cut && table.outgrows(block.text())) {
                    return Ok(Handover::Deferred(table.into_owned()));
                }
                (self.encode)(table, Some(block)).map(Handover::Encoded)
            })
        };
        let deliver = |outcome, tasks: &mut _| delivery.take(outcome, tasks);
        Ok(self.reader.run_on(&self.workers, inputs, || (), prepare, deliver)?.0)
    }

    fn count(
        &self,
        inputs: Vec<Input>,
        top: Option<usize>,
        delivery: &mut Delivery<'_, P>,
    ) -> Result<Summary, Error> {
        let totals = Totals::new(self.plan.case == Case::FoldedInTotals);
        let count = |own: &mut Counter, block: &Block<'_>| {
            self.tabulate(block, |rows| {
                totals.count(rows.table()?, own).map(|()| Handover::Nothing)
            })
        };
        let deliver = |outcome, tasks: &mut _| delivery.take(outcome, tasks);
        let (summary, counters) =
            self.reader.run_on(&self.workers, inputs, Counter::default, count, deliver)?;
        if delivery.halt.is_none() {
            let absorb = |own| totals.absorb(own).map(|()| Handover::Nothing);
            self.workers.run(counters, absorb, |outcome, tasks| delivery.take(outcome, tasks));
        }
        if delivery.halt.is_none() {
            let arenas = totals.into_arenas();
            let ranking = Ranking::new(&arenas, self.plan, top, &self.workers);
            let encode = |bucket| (self.encode)(ranking.table(bucket)?, None);
            self.write_each(ranking.buckets(), encode, delivery);
        }
        Ok(summary)
    }

    fn tabulate(
        &self,
        block: &Block<'_>,
        with: impl FnOnce(&Rows<'_>) -> Outcome<P>,
    ) -> Outcome<P> {
        if self.plan.needs_hosts {
            self.hosts.look_at(block);
        }
        eval::tabulate(self.plan, block, with)
    }

    fn write_each<I: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        encode: impl Fn(I) -> Result<P, Error> + Sync,
        delivery: &mut Delivery<'_, P>,
    ) {
        let work = |item| encode(item).map(Handover::Encoded);
        self.workers.run(items, work, |outcome, tasks| delivery.take(outcome, tasks));
    }
}

/// The part of a run that happens in order.
struct Delivery<'a, P> {
    driver: &'a Driver<'a, P>,
    writer: &'a mut dyn Writer<P>,
    halt: Option<Halt>,
}

impl<P: Send + 'static> Delivery<'_, P> {
    fn take(
        &mut self,
        outcome: Outcome<P>,
        tasks: &mut FollowUps<'static, Outcome<P>>,
    ) -> ControlFlow<()> {
        self.halt = self.deliver(outcome, tasks).err();
        if self.halt.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn deliver(
        &mut self,
        outcome: Outcome<P>,
        tasks: &mut FollowUps<'static, Outcome<P>>,
    ) -> Result<(), Halt> {
        let mut write = |piece| {
            for task in self.writer.write(piece)? {
                tasks.add(|| task().map(Handover::Encoded));
            }
            Ok(())
        };
        let Driver { plan, seen, encode, .. } = self.driver;
        let mut write_table = |mut table: Table<'_>| {
            if plan.grouping == Grouping::Unique {
                seen.admit(&mut table)?;
            }
            table.pieces().try_for_each(|piece| write(encode(piece, None)?))
        };
        match outcome? {
            Handover::Deferred(table) => write_table(table),
            Handover::LongQueries(long) => long.for_each_table(plan, write_table),
            Handover::Encoded(piece) => write(piece),
            Handover::Nothing => Ok(()),
        }
    }
}
