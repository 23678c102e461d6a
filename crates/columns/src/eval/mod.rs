//! Makes a table of one block: rewrite its URLs, test its rows, then derive the columns.

mod hosts;
mod pairs;
mod parts;
mod rest;
mod rows;

pub(crate) use hosts::HostWatch;
pub(crate) use pairs::LongQueries;
pub(crate) use rows::Rows;
use urlslice_batch::Block;

use crate::data::Urls;
use crate::error::Error;
use crate::plan::Checked;
use crate::rewrite::Rewritten;

/// Calls `with` on the rows that pass, whose table may point into text that lives only for this call.
pub(crate) fn tabulate<T>(
    plan: &Checked<'_>,
    block: &Block<'_>,
    with: impl FnOnce(&Rows<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let input = Urls::of_block(block);
    let rewritten = plan.rewrites.apply(&input, block)?;
    let rewritten = rewritten.as_ref().map(Rewritten::urls);
    let mut rows = Rows::new(plan, block, &input, rewritten.as_ref());
    for (condition, content) in &plan.tests {
        rows.test(condition, content)?;
    }
    with(&rows)
}
