//! The steps that one block takes, in their order.

use urlslice_batch::Block;

use super::rows::Rows;
use crate::bind::BoundPlan;
use crate::data::Urls;
use crate::error::Error;
use crate::rewrite::{RewriteResult, Rewritten};

/// Calls `with` on the rows that pass, whose table may point into text that lives only for this call.
pub(crate) fn tabulate<T>(
    plan: &BoundPlan,
    block: &Block<'_>,
    with: impl FnOnce(&Rows<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let input = Urls::of_block(block);
    let outcome = if plan.needs_results {
        plan.rewrites.apply(&input, block)?
    } else {
        RewriteResult::default()
    };
    let [rewritten, redacted] =
        [&outcome.result, &outcome.redacted].map(|urls| urls.as_ref().map(Rewritten::urls));
    let mut rows = Rows::new(plan, block, &input, rewritten.as_ref(), redacted.as_ref());
    rows.uncovered = &outcome.uncovered;
    rows.track_fates();
    for index in 0..plan.tests.len() {
        rows.test(index)?;
    }
    if rows.are_links_of_records() {
        rows.keep_one_link_of_each_record();
    }
    let records = if plan.goal.edits() { rows.edit()? } else { None };
    rows.edited = records.as_ref();
    rows.count_fates();
    with(&rows)
}
