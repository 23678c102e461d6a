//! The extra columns of a count: for each key, sums and numbers of distinct values.

use urlslice_batch::Message;

use super::sums::Sums;
use super::tally::{self, COUNT_BYTES};
use crate::bind::{BoundPlan, CellSource, Measure};
use crate::data::{Column, Texts, joined};
use crate::error::Error;
use crate::keys::Shards;

pub(crate) struct Measures(Vec<Accumulator>);

enum Accumulator {
    Sum(Box<Sums>),
    Distinct { pairs: Box<Shards<0>>, counts: Box<Shards<COUNT_BYTES>> },
}

impl Measures {
    pub fn new(plan: &BoundPlan) -> Self {
        let headings =
            plan.headings.iter().filter(|heading| matches!(heading.content, CellSource::Measure));
        let accumulators =
            plan.measures.iter().zip(headings).map(|(measure, heading)| match measure {
                Measure::Sum => Accumulator::Sum(Sums::new(&heading.name).into()),
                Measure::Distinct => {
                    Accumulator::Distinct { pairs: Box::default(), counts: Box::default() }
                }
            });
        Self(accumulators.collect())
    }

    /// `values` has a column for each measure.
    pub(super) fn add(&self, keys: &Texts<'_>, values: &[Texts<'_>]) -> Result<(), Error> {
        self.0.iter().zip(values).try_for_each(|(measure, values)| match measure {
            Accumulator::Sum(sums) => sums.add(keys, values),
            Accumulator::Distinct { pairs, counts } => {
                let rows = keys.spans.len();
                let (both, mut new) =
                    (joined::join(vec![keys.slice(0..rows), values.slice(0..rows)])?, Vec::new());
                let pair_at = |row: usize| both.get(row);
                pairs.visit(rows, pair_at, |pairs, row, hash| {
                    if !values.spans[row].is_null() && pairs.entry(pair_at(row), hash).1 {
                        new.push(keys.get(row));
                    }
                });
                counts.visit(
                    new.len(),
                    |index| new[index],
                    |counts, index, hash| tally::add(counts, new[index], hash, 1),
                );
                Ok(())
            }
        })
    }

    /// A column for each measure.
    pub(super) fn of<'k>(
        &self,
        keys: impl Iterator<Item = Option<&'k [u8]>>,
    ) -> Result<Vec<Column<'static>>, Error> {
        if self.0.is_empty() {
            return Ok(Vec::new());
        }
        let keys = Texts::collect(keys)?;
        let column = |measure: &Accumulator| match measure {
            Accumulator::Sum(sums) => sums.of(&keys),
            Accumulator::Distinct { counts, .. } => {
                let counts = counts.values(&keys).into_iter();
                Ok(Column::Int64(
                    counts.map(|count| Some(count.map_or(0, i64::from_le_bytes))).collect(),
                ))
            }
        };
        self.0.iter().map(column).collect()
    }

    /// The Arrow type of each sum.
    #[cfg(feature = "arrays")]
    pub fn sum_types(&self) -> impl Iterator<Item = crate::data::Type> {
        self.sums().map(Sums::arrow_type)
    }

    pub fn hints(&self) -> impl Iterator<Item = Message> {
        self.sums().filter_map(Sums::hint)
    }

    fn sums(&self) -> impl Iterator<Item = &Sums> {
        self.0.iter().filter_map(|measure| {
            if let Accumulator::Sum(sums) = measure { Some(&**sums) } else { None }
        })
    }
}
