//! One worker's counts, in a table that is small enough to stay in its cache.

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::data::Texts;
use crate::keys::{Key, KeyTable, ShortKey, hash};

/// Keys are hashed this many at a time, so that the look-ups come close enough together for their
/// cache misses to overlap.
const BATCH: usize = 256;

/// A count, as the value of a key.
pub(super) const COUNT_BYTES: usize = size_of::<u64>();

/// Adds to a key's count.
#[inline]
pub(super) fn add(table: &mut KeyTable<COUNT_BYTES>, key: Key<'_>, hash: u64, count: u64) {
    let (total, _) = table.entry(key, hash);
    *total = (u64::from_le_bytes(*total) + count).to_le_bytes();
}

#[derive(Default)]
pub(super) struct Tally {
    short: HashTable<(ShortKey, u64)>,
    others: KeyTable<COUNT_BYTES>,
    seed: RandomState,
}

impl Tally {
    /// Counts each key once more.
    pub fn add_all(&mut self, keys: &Texts<'_>) {
        let (buffer, mut short) = (&*keys.buffer, Vec::with_capacity(BATCH));
        for spans in keys.spans.chunks(BATCH) {
            for span in spans {
                match ShortKey::new(&buffer[span.range().start..], span.len()) {
                    Some(key) if !span.is_null() => short.push((key, 0)),
                    _ => self.add_other(span.get(buffer)),
                }
            }
            short.iter_mut().for_each(|(key, hashed)| *hashed = key.hash(&self.seed));
            for (key, hashed) in &short {
                self.add_short(key, *hashed);
            }
            short.clear();
        }
    }

    fn add_other(&mut self, key: Key<'_>) {
        add(&mut self.others, key, hash(&self.seed, key), 1);
    }

    #[inline(always)]
    fn add_short(&mut self, key: &ShortKey, hashed: u64) {
        match self.short.find_mut(hashed, |(known, _)| known == key) {
            Some((_, total)) => *total += 1,
            None => drop(
                self.short.insert_unique(hashed, (*key, 1), |(known, _)| known.hash(&self.seed)),
            ),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key<'_>, u64)> {
        let short = self.short.iter().map(|(key, count)| (Some(key.bytes()), *count));
        let arena = self.others.arena();
        let others = arena.places().map(|place| arena.get(place));
        short.chain(others.map(|(key, count)| (key, u64::from_le_bytes(count))))
    }

    /// The number of distinct keys.
    pub fn len(&self) -> usize {
        self.short.len() + self.others.arena().len()
    }

    /// About how much memory is in use.
    pub fn bytes(&self) -> usize {
        self.short.len() * size_of::<(ShortKey, u64)>() + self.others.arena().bytes()
    }
}
