//! The one driver: tables are made and encoded on the workers, and written in order.

mod delivery;

use std::mem;
use std::ops::ControlFlow;

#[cfg(feature = "parquet")]
pub(crate) use delivery::Task;
use delivery::{Delivery, Encode, Handover};
pub(crate) use delivery::{Halt, Writer};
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
    #[cfg(feature = "arrow")]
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

    pub fn drive<P: Send + 'static>(
        mut self,
        encode: Encode<'_, P>,
        writer: &mut dyn Writer<P>,
    ) -> Result<Report, Error> {
        let (plan, workers) = (self.plan, self.workers.clone());
        let mut delivery = Delivery { plan, seen: self.seen, encode, writer, halt: None };
        let mut hints = Vec::new();
        let input = match plan.grouping {
            Grouping::Count { top } => {
                let Counted { summary, arenas, measures } =
                    self.counted.take().map_or_else(|| self.count(), Ok)?;
                let ranking = Ranking::new(&arenas, plan, top, &workers);
                let encode = |bucket| encode(ranking.table(bucket, &measures)?, None);
                delivery.write_each(&workers, ranking.buckets(), encode);
                hints.extend(measures.hints());
                summary
            }
            Grouping::None | Grouping::Limited => self.stream(&mut delivery)?,
        };
        if delivery.halt.is_none() {
            let tasks = delivery.writer.last_tasks()?;
            delivery.write_each(&workers, tasks, |task| task());
        }
        if let Some(Halt::Failed(error)) = delivery.halt {
            return Err(error);
        }
        hints.extend(plan.hints(&input.descriptions));
        Ok(Report { input, lacks_hosts: self.hosts.lacks_hosts(), hints, ..Report::default() })
    }

    fn stream<P: Send + 'static>(
        &mut self,
        delivery: &mut Delivery<'_, P>,
    ) -> Result<Summary, Error> {
        let (plan, inputs, encode) = (self.plan, mem::take(&mut self.inputs), delivery.encode);
        let (seen, hosts) = (self.seen, &self.hosts);
        let may_be_cut = plan.repeats_cells();
        let prepare = |(): &mut (), block: &Block<'_>| {
            tabulate(plan, hosts, block, |rows| {
                if may_be_cut
                    && plan.has_pairs()
                    && let Some(long) = rows.long_queries()?
                {
                    return Ok(Handover::LongQueries(long));
                }
                let mut table = rows.table()?;
                seen.thin(&mut table)?;
                let is_large = may_be_cut && table.outgrows(block.text());
                Ok(match plan.grouping {
                    Grouping::Limited => {
                        Handover::Unadmitted { table: table.into_owned(), is_large }
                    }
                    _ if is_large => Handover::Large(table.into_owned()),
                    _ => Handover::Encoded(encode(table, Some(block))?),
                })
            })
        };
        let deliver = |outcome, tasks: &mut _| delivery.take(outcome, tasks);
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
