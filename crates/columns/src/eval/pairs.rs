//! Turns a table with a row for each URL into one with a row for each query pair.

use urlslice_core::Tokenizer;

use crate::bind::{BoundPlan, CellSource};
use crate::data::{Column, Table, Texts, TextsBuilder};
use crate::error::Error;

/// How many pairs of long queries are laid out at a time.
const PAIRS_PER_TABLE: usize = 1 << 16;

/// Query pairs, each with the row of its URL.
#[derive(Default)]
pub(super) struct Pairs {
    rows: Vec<u32>,
    keys: TextsBuilder,
    values: TextsBuilder,
}

impl Pairs {
    /// It is quickest where key and value are slices of `text`.
    #[inline(always)]
    pub fn push(&mut self, row: u32, text: &[u8], key: &[u8], value: &[u8]) {
        self.rows.push(row);
        self.keys.push_from(text, Some(key));
        self.values.push_from(text, Some(value));
    }

    /// `others` has the plan's other columns, with a row for each URL.
    pub fn beside<'a>(self, plan: &BoundPlan, mut others: Table<'a>) -> Result<Table<'a>, Error> {
        others.select(&self.rows);
        let headings = plan.headings.iter();
        let index =
            headings.take_while(|heading| !matches!(heading.content, CellSource::PairKey)).count();
        let own = [self.keys.finish()?, self.values.finish()?].map(Column::Text);
        others.columns.splice(index..index, own);
        Ok(others)
    }
}

/// The rows of a block whose pairs are too many to hold at once: a pair of two bytes takes forty.
pub(crate) struct LongQueries {
    pub(super) urls: Texts<'static>,

    pub(super) others: Table<'static>,
}

impl LongQueries {
    pub fn for_each_table<E: From<Error>>(
        &self,
        plan: &BoundPlan,
        mut each: impl FnMut(Table<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        // The query is the same in every reading.
        let tokenizer = Tokenizer::new().kernel(plan.kernel);
        let mut extractor = plan.goal.plan.extractor.clone();
        let mut hand_over =
            |pairs: Pairs| each(pairs.beside(plan, self.others.slice(0..self.others.len()))?);
        let (mut pairs, mut outcome) = (Pairs::default(), Ok(()));
        for (row, url) in (0..).zip(self.urls.iter()) {
            extractor.for_each_pair(&tokenizer.split(url.unwrap_or_default()), |key, value| {
                if outcome.is_ok() {
                    pairs.push(row, &self.urls.buffer, key.as_bytes(), value.as_bytes());
                }
                if pairs.rows.len() == PAIRS_PER_TABLE {
                    outcome = hand_over(std::mem::take(&mut pairs));
                }
            });
        }
        outcome.and_then(|()| hand_over(pairs))
    }
}
