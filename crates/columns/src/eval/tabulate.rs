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
    for (index, (condition, content)) in plan.tests.iter().enumerate() {
        rows.test(index, condition, content)?;
    }
    if plan.goal.records.is_some() && block.has_links() {
        rows.keep_first_of_each_record();
    }
    let records = if plan.goal.edits() { rows.edit()? } else { None };
    rows.edited = records.as_ref();
    with(&rows)
}
