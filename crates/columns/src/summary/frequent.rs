//! Counts the most frequent values in bounded memory.
//!
//! Counts are exact until the table is full. Then its rarer half is forgotten, as in lossy
//! counting. A value that enters later may have been forgotten before, so it is ranked as if it had
//! been seen `max_error` times already. That keeps `max_error` within 2 / `CAPACITY` of the total.

use std::cmp::Reverse;
use std::collections::HashMap;

use foldhash::fast::RandomState;

use crate::keys::{ShortCounts, ShortKey};

/// The most distinct values that are counted exactly.
const CAPACITY: usize = 1 << 16;
/// A longer value is truncated to this length. No domain name is that long.
const MAX_VALUE_BYTES: usize = 255;
const LISTED_VALUES: usize = 10;
/// How many values are looked up together, so that their cache misses overlap.
const BATCH: usize = 256;

/// The most frequent values of one kind, such as domains.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Top {
    /// Up to ten values with their counts, the most frequent first, and ties in the order of their
    /// bytes. A value of over 255 bytes is counted by its start, and ends in `…`.
    pub values: Vec<(String, u64)>,
    /// How many values there were, listed or not. This is exact.
    pub total: u64,
    /// By how much a count may be too low. It is 0, and the list exact, unless there were more than
    /// 65,536 distinct values. An estimate may differ from run to run.
    pub max_error: u64,
}

#[derive(Default)]
pub(super) struct Frequent {
    /// Beside each count is its [`Estimate::missed`].
    short: ShortCounts<u64>,
    long: HashMap<Box<[u8]>, Estimate, RandomState>,
    /// Short values that are not counted yet, with their hashes.
    waiting: Vec<(ShortKey, u64)>,
    total: u64,
    /// No forgotten value had a higher rank.
    forgotten_rank: u64,
    /// The errors of the tables that were merged into this one.
    merged_error: u64,
}

#[derive(Clone, Copy)]
struct Estimate {
    count: u64,
    /// How often the value may have been seen before it entered.
    missed: u64,
}

impl Estimate {
    fn rank(self) -> u64 {
        self.count + self.missed
    }
}

impl Frequent {
    /// Queues `value` for the next [`flush`](Self::flush). It is faster if it is a slice of `text`.
    #[inline(always)]
    pub fn push(&mut self, value: &[u8], text: &[u8]) {
        if value.len() > ShortKey::MAX_BYTES {
            return self.add(value, 1);
        }
        let start = value.first().and_then(|first| text.element_offset(first));
        let key = ShortKey::new(start.map_or(value, |start| &text[start..]), value.len());
        self.waiting.push((key, self.short.hash(&key)));
        if self.waiting.len() == BATCH {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        let mut waiting = std::mem::take(&mut self.waiting);
        self.short.warm(waiting.iter().map(|&(_, hash)| hash));
        waiting.iter().for_each(|(key, hash)| self.add_short(key, *hash, 1));
        self.total += waiting.len() as u64;
        waiting.clear();
        self.waiting = waiting;
    }

    pub fn add(&mut self, value: &[u8], times: u64) {
        self.total += times;
        if value.len() <= ShortKey::MAX_BYTES {
            let key = ShortKey::new(value, value.len());
            return self.add_short(&key, self.short.hash(&key), times);
        }
        // One extra byte is kept, to show that the value was truncated.
        let value = &value[..value.len().min(MAX_VALUE_BYTES + 1)];
        match self.long.get_mut(value) {
            Some(entry) => entry.count += times,
            None => {
                self.long
                    .insert(value.into(), Estimate { count: times, missed: self.forgotten_rank });
                self.make_room();
            }
        }
    }

    #[inline(always)]
    fn add_short(&mut self, key: &ShortKey, hash: u64, times: u64) {
        if self.short.add(key, hash, times, self.forgotten_rank) {
            self.make_room();
        }
    }

    fn make_room(&mut self) {
        if self.short.entries.len() + self.long.len() <= CAPACITY {
            return;
        }
        let mut ranks: Vec<u64> = self.entries().map(|(_, entry)| entry.rank()).collect();
        let median = *ranks.select_nth_unstable(CAPACITY / 2).1;
        self.short
            .entries
            .retain(|&mut (_, count, missed)| Estimate { count, missed }.rank() > median);
        self.long.retain(|_, entry| entry.rank() > median);
        self.forgotten_rank = median;
    }

    /// Adds the counts of `other`. The result is an estimate exactly if the two together have too
    /// many distinct values, however the rows were shared among the workers.
    pub fn merge(&mut self, other: &Self) {
        let total = self.total + other.total;
        other.entries().for_each(|(value, entry)| self.add(value, entry.count));
        self.merged_error += other.max_error();
        self.total = total;
    }

    fn max_error(&self) -> u64 {
        self.forgotten_rank + self.merged_error
    }

    fn entries(&self) -> impl Iterator<Item = (&[u8], Estimate)> {
        let short = self.short.entries.iter();
        let short =
            short.map(|&(ref key, count, missed)| (key.bytes(), Estimate { count, missed }));
        short.chain(self.long.iter().map(|(value, entry)| (&**value, *entry)))
    }

    /// The top values, after merging those that `spell` maps to the same string. Doing that once
    /// for each distinct value is far cheaper than for each row.
    pub fn top(&self, spell: impl Fn(&[u8]) -> String) -> Top {
        let mut counts = HashMap::<String, u64, RandomState>::default();
        for (value, Estimate { count, .. }) in self.entries() {
            let spelled = if value.len() > MAX_VALUE_BYTES {
                spell(&value[..MAX_VALUE_BYTES]) + "…"
            } else {
                spell(value)
            };
            *counts.entry(spelled).or_default() += count;
        }
        let mut ranked: Vec<_> =
            counts.into_iter().map(|(value, count)| (Reverse(count), value)).collect();
        if ranked.len() > LISTED_VALUES {
            ranked.select_nth_unstable(LISTED_VALUES);
            ranked.truncate(LISTED_VALUES);
        }
        ranked.sort_unstable();
        let values = ranked.into_iter().map(|(Reverse(count), value)| (value, count)).collect();
        Top { values, total: self.total, max_error: self.max_error() }
    }
}
