//! Takes the rows of one block through the limits, and on to the result or to the rejects.

use urlslice_batch::Block;

use super::outlet::{Outlet, Step};
use crate::aggregate::{RowKeys, Seen};
use crate::bind::{BoundPlan, Grouping};
use crate::data::Table;
use crate::error::Error;
use crate::eval::{LongQueries, Rejected, Rows};

#[derive(Clone, Copy)]
pub(super) struct Routing<'a> {
    pub plan: &'a BoundPlan,
    pub seen: &'a Seen,
    pub result: &'a dyn Outlet,
    pub rejects: Option<&'a dyn Outlet>,
}

/// Which of a block's two tables are too large to be encoded at once.
#[derive(Clone, Copy)]
struct Sizes {
    is_result_large: bool,
    are_rejects_large: bool,
}

impl<'a> Routing<'a> {
    /// Does what any worker can do, and leaves the rest to a step.
    pub fn route(self, rows: &Rows<'_>, block: &Block<'_>) -> Result<Step<'a>, Error> {
        let (plan, may_be_cut) = (self.plan, self.plan.repeats_cells());
        if may_be_cut
            && plan.has_pairs()
            && let Some(long) = rows.long_queries()?
        {
            return Ok(self.of_long_queries(long));
        }
        let rejected = rows.rejected()?;
        let mut table = rows.table()?;
        let is_limited = plan.grouping == Grouping::Limited;
        let keys =
            is_limited.then(|| self.seen.keys(&mut table, rejected.is_none())).transpose()?;
        let sizes = Sizes {
            is_result_large: may_be_cut && table.outgrows(block.text()),
            are_rejects_large: rejected
                .as_ref()
                .is_some_and(|own| own.table.outgrows(block.text())),
        };
        match keys {
            Some(keys) => Ok(self.limited(
                table.into_owned(),
                keys,
                rejected.map(Rejected::into_owned),
                sizes,
            )),
            None => self.encode(table, rejected, sizes),
        }
    }

    /// Limits apply in order. What they let through goes back to the workers to be encoded.
    fn limited(
        self,
        mut table: Table<'static>,
        keys: RowKeys,
        mut rejected: Option<Rejected<'static>>,
        sizes: Sizes,
    ) -> Step<'a> {
        Step::new(move |queue| {
            let left = self.admit(&keys, table.len());
            let encode = move || {
                if let Some(kept) = left.last().filter(|kept| kept.len() < table.len()) {
                    table.select(kept);
                }
                rejected.iter_mut().for_each(|own| own.apply_limits(&left, &self.plan.rules));
                self.encode(table, rejected, sizes)
            };
            // Long queries are written at once, so no earlier pair may wait in the queue.
            if self.plan.has_pairs() {
                return encode()?.take(queue);
            }
            queue.add(encode);
            Ok(())
        })
    }

    /// As [`Seen::admit`], for so many rows. It counts those that each limit drops.
    fn admit(self, keys: &RowKeys, mut rows: usize) -> Vec<Vec<u32>> {
        let (rules, left) = (&self.plan.rules, self.seen.admit(keys));
        if !left.is_empty() {
            rules.count(rules.first_limit, keys.thinned);
        }
        for (rule, own) in (rules.first_limit..).zip(&left) {
            rules.count(rule, std::mem::replace(&mut rows, own.len()) - own.len());
        }
        left
    }

    fn encode(
        self,
        table: Table<'_>,
        rejected: Option<Rejected<'_>>,
        sizes: Sizes,
    ) -> Result<Step<'a>, Error> {
        self.plan.rules.written.add(table.len());
        let step = encoded(self.result, table, sizes.is_result_large)?;
        let Some((outlet, rejected)) = self.rejects.zip(rejected) else { return Ok(step) };
        Ok(step.then(encoded(
            outlet,
            rejected.into_table(&self.plan.rules)?,
            sizes.are_rejects_large,
        )?))
    }

    fn of_long_queries(self, long: LongQueries) -> Step<'a> {
        let sizes = Sizes { is_result_large: true, are_rejects_large: false };
        Step::new(move |queue| {
            long.for_each_table(self.plan, |mut table| {
                let keys = self.seen.keys(&mut table, false)?;
                if let Some(kept) = self.admit(&keys, table.len()).last() {
                    table.select(kept);
                }
                self.encode(table, None, sizes)?.take(queue)
            })
        })
    }
}

/// A large table is encoded piece by piece, when its turn has come.
fn encoded<'a>(
    outlet: &'a dyn Outlet,
    table: Table<'_>,
    is_large: bool,
) -> Result<Step<'a>, Error> {
    if !is_large {
        return outlet.encode(table);
    }
    let table = table.into_owned();
    Ok(Step::new(move |queue| {
        table.pieces().try_for_each(|piece| outlet.encode(piece)?.take(queue))
    }))
}
