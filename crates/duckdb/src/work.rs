//! What each function does with one vector of arguments.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;

use urlslice_columns::{Plan, Prepared, Strings, Values};
use urlslice_core::Tokenizer;
use urlslice_native::{Failure, sql};
use urlslice_parts::{Extractor, Field, Value};

use crate::input::{Argument, Texts};
use crate::output::{Results, TextsBuilder};

/// A batch ends with the row that brings it to this size. A vector may repeat one huge string in all its rows.
const BATCH_BYTES: usize = 1 << 20;

/// Applies a plan of one column.
pub fn apply(
    plan: &Prepared,
    urls: &Texts<'_>,
    bases: Option<&Texts<'_>>,
    results: &mut Results,
) -> Result<(), Failure> {
    thread_local!(static STRINGS: Cell<Strings> = Cell::default());

    let (mut strings, mut rows) = (STRINGS.take(), 0..urls.len());
    while !rows.is_empty() {
        strings.clear();
        for row in rows.by_ref() {
            strings.push(urls.text(row));
            bases.inspect(|bases| strings.push_base(bases.text(row)));
            if strings.bytes() >= BATCH_BYTES {
                break;
            }
        }
        results.push_values(&plan.values(&strings)?[0]);
        if strings.bytes() > 2 * BATCH_BYTES {
            strings = Strings::default();
        }
    }
    STRINGS.set(strings);
    Ok(())
}

pub fn with_key(
    start: &str,
    urls: &Texts<'_>,
    keys: &Texts<'_>,
    results: &mut Results,
) -> Result<(), Failure> {
    let field = |key| Ok(Some(format!("{start}{}", String::from_utf8_lossy(key)).parse()?));
    with_argument(urls, |row| keys.text(row), field, results)
}

pub fn with_position(
    start: &str,
    urls: &Texts<'_>,
    positions: &Argument<'_, i64>,
    results: &mut Results,
) -> Result<(), Failure> {
    with_argument(
        urls,
        |row| positions.get(row),
        |&position| Ok(sql::field_at(start, position)?),
        results,
    )
}

/// The argument is nearly always a constant, but SQL lets each row have its own.
fn with_argument<A: PartialEq>(
    urls: &Texts<'_>,
    argument: impl Fn(usize) -> Option<A>,
    field_with: impl Fn(A) -> Result<Option<Field>, Failure>,
    results: &mut Results,
) -> Result<(), Failure> {
    let field = |row| argument(row).map_or(Ok(None), &field_with);
    if (1..urls.len()).all(|row| argument(row) == argument(0))
        && let Some(field) = field(0)?
    {
        return apply(&plan_of(field)?, urls, None, results);
    }
    let mut extractor = Extractor::default();
    for rows in batches(urls) {
        let (mut texts, mut numbers) = (TextsBuilder::default(), Vec::new());
        for row in rows {
            let value = match field(row)?.zip(urls.text(row)) {
                Some((field, url)) => extractor.get(&field, &urlslice_core::split(url)),
                None => Value::Null,
            };
            match value {
                _ if results.holds_text() => texts.push(value.as_bytes()),
                Value::Integer(number) => numbers.push(Some(number)),
                Value::Boolean(truth) => numbers.push(Some(truth.into())),
                _ => numbers.push(None),
            }
        }
        match results.holds_text() {
            true => texts.write_to(results),
            false => results.push_values(&Values::Numbers(numbers)),
        }
    }
    Ok(())
}

/// Every vector of a query asks for the same few plans, so each thread keeps its latest ones.
fn plan_of(field: Field) -> Result<Prepared, Failure> {
    const KEPT_PLANS: usize = 16;
    thread_local!(static PLANS: RefCell<HashMap<Field, Prepared>> = RefCell::default());

    PLANS.with_borrow_mut(|plans| {
        if let Some(plan) = plans.get(&field) {
            return Ok(plan.clone());
        }
        if plans.len() == KEPT_PLANS {
            plans.clear();
        }
        let plan = Plan::fields([field.clone()])?.prepare()?;
        plans.insert(field, plan.clone());
        Ok(plan)
    })
}

/// A URL without a query has an empty list.
pub fn pairs(urls: &Texts<'_>, results: &mut Results) -> Result<(), Failure> {
    let (tokenizer, mut extractor) = (Tokenizer::new(), Extractor::default());
    for rows in batches(urls) {
        let mut members: [TextsBuilder; 2] = Default::default();
        let count_pairs = |row| {
            let mut count = 0;
            extractor.for_each_pair(&tokenizer.split(urls.text(row)?), |key, value| {
                members[0].push(Some(key.as_bytes()));
                members[1].push(Some(value.as_bytes()));
                count += 1;
            });
            Some(count)
        };
        let lengths: Vec<_> = rows.map(count_pairs).collect();
        results.push_pairs(&lengths, &members)?;
    }
    Ok(())
}

fn batches(urls: &Texts<'_>) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, mut bytes) = (end, 0);
        while end < urls.len() && bytes < BATCH_BYTES {
            bytes += urls.text(end).map_or(0, <[u8]>::len);
            end += 1;
        }
        (start < end).then_some(start..end)
    })
}
