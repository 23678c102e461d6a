//! The one driver: tables are made and encoded on the workers, and written in order.

mod outlet;
mod routing;

use std::mem;
use std::ops::ControlFlow;

pub(crate) use outlet::{Delivery, EachPiece, Halt, Outlet, Task, Writer, outlet};
use routing::Routing;
use urlslice_batch::{Block, FollowUps, Input, Reader, Summary, Workers};

use crate::aggregate::{Counter, Counts, Measures, Ranking, Seen, Totals};
use crate::bind::{BoundPlan, Case, Grouping};
use crate::error::Error;
use crate::eval::{self, HostWatch, Rows};
use crate::report::Report;

/// A plan with its inputs.
pub(crate) struct Run<'a> {
    pub plan: &'a BoundPlan,
    seen: &'a Seen,
    reader: Reader,
    inputs: Vec<Input>,
    workers: Workers,
    hosts: HostWatch,
    counted: Option<Counted>,
}

impl<'a> Run<'a> {
    pub fn new(
        plan: &'a BoundPlan,
        seen: &'a Seen,
        reader: Reader,
        inputs: Vec<Input>,
    ) -> Result<Self, Error> {
        #[cfg(feature = "parquet")]
        let reader = eval::with_screen(reader, plan)?;
        let (workers, hosts) = (reader.workers()?, HostWatch::new(plan.needs_hosts()));
        Ok(Self { plan, seen, reader, inputs, workers, hosts, counted: None })
    }

    /// The columns with their final types. To know that of a sum, this reads the inputs.
    #[cfg(feature = "arrays")]
    pub fn final_headings(&mut self) -> Result<Vec<crate::bind::Heading>, Error> {
        let mut headings = self.plan.headings.clone();
        crate::bind::Heading::check_distinct(&headings)?;
        let mut sums = headings
            .iter_mut()
            .filter(|heading| heading.cell_type == crate::data::Type::Number)
            .peekable();
        if sums.peek().is_some() {
            let counted = self.count()?;
            sums.zip(counted.measures.sum_types())
                .for_each(|(heading, own)| heading.cell_type = own);
            self.counted = Some(counted);
        }
        Ok(headings)
    }

    /// `rejects` must be there exactly if the plan has any.
    pub fn drive(
        mut self,
        result: Box<dyn Outlet + '_>,
        rejects: Option<Box<dyn Outlet + '_>>,
    ) -> Result<Report, Error> {
        let (plan, workers) = (self.plan, self.workers.clone());
        let (mut delivery, mut report) = (Delivery::default(), Report::default());
        report.input = match plan.grouping {
            Grouping::Count { top } => {
                let Counted { summary, arenas, measures } =
                    self.counted.take().map_or_else(|| self.count(), Ok)?;
                let ranking = Ranking::new(&arenas, plan, top, &workers);
                delivery.take_each(&workers, ranking.buckets(), |bucket| {
                    let table = ranking.table(bucket, &measures)?;
                    plan.rules.written.add(table.len());
                    result.encode(table)
                });
                report.hints.extend(measures.hints());
                summary
            }
            Grouping::None | Grouping::Limited => {
                let routing = Routing {
                    plan,
                    seen: self.seen,
                    result: &*result,
                    rejects: rejects.as_deref(),
                };
                self.stream(routing, &mut delivery)?
            }
        };
        let mut outlets: Vec<Box<dyn Outlet + '_>> = vec![result];
        outlets.extend(rejects.map(|rejects| -> Box<dyn Outlet + '_> { rejects }));
        delivery.finish(outlets, &workers, &mut report)?;
        report.hints.extend(plan.hints(&report.input.descriptions));
        let both = [plan].into_iter().chain(plan.rejects.as_deref());
        Ok(Report {
            guarded_cells: both.map(|plan| plan.notes.guarded_cells.total()).sum(),
            lacks_hosts: self.hosts.lacks_hosts(),
            dropped: plan.rules.counts(),
            written: plan.rules.written.total(),
            ..report
        })
    }

    fn stream(&mut self, routing: Routing<'_>, delivery: &mut Delivery) -> Result<Summary, Error> {
        let (plan, inputs, hosts) = (self.plan, mem::take(&mut self.inputs), &self.hosts);
        let prepare = |(): &mut (), block: &Block<'_>| {
            tabulate(plan, hosts, block, |rows| routing.route(rows, block))
        };
        let deliver = |step, queue: &mut _| delivery.take(step, queue);
        Ok(self.reader.run_on(&self.workers, inputs, || (), prepare, deliver)?.0)
    }

    fn count(&mut self) -> Result<Counted, Error> {
        let (plan, inputs, hosts) = (self.plan, mem::take(&mut self.inputs), &self.hosts);
        let (totals, measures) =
            (Totals::new(plan.case == Case::FoldedInTotals), Measures::new(plan));
        let count = |own: &mut Counter, block: &Block<'_>| {
            tabulate(plan, hosts, block, |rows| totals.count(rows.table()?, &measures, own))
        };
        let mut failure = None;
        let mut check = |outcome: Result<(), Error>, _: &mut FollowUps<'_, _>| {
            failure = failure.take().or(outcome.err());
            if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let (summary, counters) =
            self.reader.run_on(&self.workers, inputs, Counter::default, count, &mut check)?;
        self.workers.run(counters, |own| totals.absorb(own), &mut check);
        failure.map_or_else(|| Ok(Counted { summary, arenas: totals.into_arenas(), measures }), Err)
    }
}

/// A count whose inputs are read.
struct Counted {
    summary: Summary,
    arenas: Vec<Counts>,
    measures: Measures,
}

fn tabulate<T>(
    plan: &BoundPlan,
    hosts: &HostWatch,
    block: &Block<'_>,
    with: impl FnOnce(&Rows<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    hosts.look_at(block);
    eval::tabulate(plan, block, with)
}
