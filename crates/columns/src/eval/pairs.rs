//! Turns a table with a row for each URL into one with a row for each query pair.

use urlslice_core::Tokenizer;

use crate::bind::{BoundPlan, CellSource};
use crate::data::{Column, SlicesBuilder, Table, Texts};
use crate::error::Error;

/// How many pairs of long queries are laid out at a time.
const PAIRS_PER_TABLE: usize = 1 << 16;

/// Query pairs, each with the row of its URL.
pub(super) struct Pairs<'a> {
    rows: Vec<u32>,
    keys: SlicesBuilder<'a>,
    values: SlicesBuilder<'a>,
}

impl<'a> Pairs<'a> {
    /// With room for `count` pairs. Keys and values that are slices of `text` are not copied.
    pub fn new(text: &'a [u8], count: usize) -> Self {
        let [keys, values] = [(); 2].map(|()| SlicesBuilder::new(text, count));
        Self { rows: Vec::with_capacity(count), keys, values }
    }

    #[inline(always)]
    pub fn push(&mut self, row: u32, key: &[u8], value: &[u8]) {
        self.rows.push(row);
        self.keys.push(Some(key));
        self.values.push(Some(value));
    }

    /// `others` has the plan's other columns, with a row for each URL.
    pub fn beside(self, plan: &BoundPlan, mut others: Table<'a>) -> Result<Table<'a>, Error> {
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
            |pairs: Pairs<'_>| each(pairs.beside(plan, self.others.slice(0..self.others.len()))?);
        let no_pairs = || Pairs::new(&self.urls.buffer.main, PAIRS_PER_TABLE);
        let (mut pairs, mut outcome) = (no_pairs(), Ok(()));
        for (row, url) in (0..).zip(self.urls.iter()) {
            extractor.for_each_pair(&tokenizer.split(url.unwrap_or_default()), |key, value| {
                if outcome.is_ok() {
                    pairs.push(row, key.as_bytes(), value.as_bytes());
                }
                if pairs.rows.len() == PAIRS_PER_TABLE {
                    outcome = hand_over(std::mem::replace(&mut pairs, no_pairs()));
                }
            });
        }
        outcome.and_then(|()| hand_over(pairs))
    }
}
