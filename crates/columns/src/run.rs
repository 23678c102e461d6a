//! Runs a plan over inputs: tables are made and encoded on the workers, and written in order.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{PoisonError, RwLock};

use urlslice_batch::{Block, Input, Reader, Summary};
use urlslice_core::{Part, Reading};
use urlslice_parts::Field;

use crate::count::Totals;
use crate::plan::{Heading, Shape};
use crate::table::Table;
use crate::tally::{self, Tally};
use crate::{Error, Plan};

/// What a run has read, and what its user should be told.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The rows that were read, before any condition.
    pub input: Summary,
    /// CSV cells that got a leading `'`, since a spreadsheet would have run them.
    pub guarded_cells: u64,
    /// Host fields were asked of request targets, and hardly any had a host.
    pub lacks_hosts: bool,
}

/// Why a writer takes no more.
pub(crate) enum Stop {
    #[cfg_attr(not(feature = "arrow"), expect(dead_code))]
    Wanted,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// A plan with its inputs.
pub(crate) struct Run<'a> {
    pub plan: &'a Plan,
    pub headings: Vec<Heading>,
    reader: Reader,
    inputs: Vec<Input>,
}

/// What a worker hands to the writer.
enum Step<P> {
    Encoded(P),
    /// Rows that are too many to encode at once, or that may repeat earlier ones.
    Deferred(Table<'static>),
}

impl<'a> Run<'a> {
    pub fn new(
        plan: &'a Plan,
        reader: &Reader,
        inputs: impl IntoIterator<Item = Input>,
    ) -> Result<Self, Error> {
        let mut reader = (reader.clone())
            .keep(plan.keep.iter().chain(&plan.base_column))
            .has_base(plan.has_base())
            .interleave(plan.shape == Shape::Count);
        if let Some(reading) = plan.reading {
            reader = reader.reading(reading);
        }
        if let Some(kernel) = plan.kernel {
            reader = reader.kernel(kernel);
        }
        if let Some(threads) = plan.threads {
            reader = reader.threads(threads);
        }
        #[cfg(feature = "arrow")]
        let reader = crate::with_columnar(reader);
        Ok(Self { plan, headings: plan.headings()?, reader, inputs: inputs.into_iter().collect() })
    }

    pub fn drive<P: Send>(
        self,
        encode: impl Fn(Table<'_>) -> Result<P, Error> + Sync,
        write: impl FnMut(P) -> Result<(), Stop> + Send,
    ) -> Result<Report, Error> {
        let census = HostCensus::new(self.plan);
        let input = match self.plan.shape {
            Shape::Count => self.count(&census, encode, write),
            _ => self.stream(&census, encode, write),
        }?;
        Ok(Report { input, lacks_hosts: census.lacks_hosts(), ..Report::default() })
    }

    fn stream<P: Send>(
        self,
        census: &HostCensus,
        encode: impl Fn(Table<'_>) -> Result<P, Error> + Sync,
        mut write: impl FnMut(P) -> Result<(), Stop> + Send,
    ) -> Result<Summary, Error> {
        let Self { plan, headings, reader, inputs } = self;
        // Only the writer adds to this, so a row that a worker finds in it is surely a repeat.
        let written = RwLock::new(Tally::default());
        let prepare = |mut table: Table<'_>| {
            if plan.unique {
                let written = written.read().unwrap_or_else(PoisonError::into_inner);
                tally::retain(&mut table, |key| !written.contains(key))?;
            }
            if (plan.unique && table.len() > 0)
                || (plan.shape == Shape::Params && table.is_oversized())
            {
                return Ok(Step::Deferred(table.into_owned()));
            }
            encode(table).map(Step::Encoded)
        };
        let mut deliver = |step: Result<Step<P>, Error>| match step? {
            Step::Encoded(piece) => write(piece),
            Step::Deferred(mut table) => {
                if plan.unique {
                    let mut written = written.write().unwrap_or_else(PoisonError::into_inner);
                    tally::retain(&mut table, |key| written.add(key, 1))?;
                }
                table.pieces().try_for_each(|piece| write(encode(piece)?))
            }
        };

        let mut outcome = Ok(());
        let summary = reader.run(
            inputs,
            |block| plan.tabulate_block(&headings, census.look_at(block), prepare),
            |step| proceed(deliver(step), &mut outcome),
        )?;
        settle(outcome, summary)
    }

    fn count<P>(
        self,
        census: &HostCensus,
        encode: impl Fn(Table<'_>) -> Result<P, Error>,
        mut write: impl FnMut(P) -> Result<(), Stop>,
    ) -> Result<Summary, Error> {
        let Self { plan, headings, reader, inputs } = self;
        let (totals, mut outcome) = (Totals::new(), Ok(()));
        let (summary, mut tallies) = reader.run_with(
            inputs,
            Tally::default,
            |own, block| {
                plan.tabulate_block(&headings, census.look_at(block), |table| {
                    totals.count(table, own)
                })
            },
            |counted| proceed(counted.map_err(Stop::Failed), &mut outcome),
        )?;
        tallies.iter_mut().for_each(|own| totals.absorb(own));
        settle(
            outcome.and_then(|()| totals.rank(plan, &headings, |table| write(encode(table)?))),
            summary,
        )
    }
}

fn proceed(step: Result<(), Stop>, outcome: &mut Result<(), Stop>) -> ControlFlow<()> {
    *outcome = step;
    if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

fn settle(outcome: Result<(), Stop>, summary: Summary) -> Result<Summary, Error> {
    if let Err(Stop::Failed(error)) = outcome { Err(error) } else { Ok(summary) }
}

/// Counts request targets and those with a host, if the plan needs hosts.
struct HostCensus {
    is_wanted: bool,
    targets: AtomicU64,
    hosts: AtomicU64,
}

impl HostCensus {
    fn new(plan: &Plan) -> Self {
        let needs_host = |field: &Field| {
            matches!(field, Field::Host | Field::Authority) || field.info().group == "host"
        };
        let is_wanted = !plan.has_base() && plan.used_fields().any(needs_host);
        Self { is_wanted, targets: 0.into(), hosts: 0.into() }
    }

    fn look_at<'b, 'a>(&self, block: &'b Block<'a>) -> &'b Block<'a> {
        if self.is_wanted && block.reading() == Reading::Target {
            self.targets.fetch_add(block.len() as u64, Relaxed);
            self.hosts
                .fetch_add(block.columns().ranges(Part::Host).flatten().count() as u64, Relaxed);
        }
        block
    }

    /// Any public server's log has a few requests for a proxy.
    fn lacks_hosts(&self) -> bool {
        10 * self.hosts.load(Relaxed) < self.targets.load(Relaxed)
    }
}
