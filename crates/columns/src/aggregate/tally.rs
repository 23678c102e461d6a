//! One worker's counts, in a table that is small enough to stay in its cache.

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::data::{Span, Texts};
use crate::keys::{Key, KeyTable, ShortKey, hash};

/// Keys are hashed this many at a time, so that the look-ups come close enough together for their
/// cache misses to overlap.
const BATCH: usize = 256;

/// A count, as the value of a key.
pub(crate) const COUNT_BYTES: usize = size_of::<u64>();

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
        let buffer = &*keys.buffer;
        let (mut short, mut hashes, mut others) =
            ([ShortKey::EMPTY; BATCH], [0; BATCH], [Span::NULL; BATCH]);
        for spans in keys.spans.chunks(BATCH) {
            // Each key is written to both lists and counted in one, since its kind is unpredictable.
            let (mut shorts, mut other_count) = (0, 0);
            for &span in spans {
                let is_short = (span.len() <= ShortKey::MAX_BYTES) & !span.is_null();
                short[shorts % BATCH] = ShortKey::new(&buffer[span.range().start..], span.len());
                others[other_count % BATCH] = span;
                (shorts, other_count) =
                    (shorts + usize::from(is_short), other_count + usize::from(!is_short));
            }
            for (key, hashed) in short[..shorts].iter().zip(&mut hashes) {
                *hashed = key.hash(&self.seed);
            }
            self.warm(&hashes[..shorts]);
            for (key, &hashed) in short[..shorts].iter().zip(&hashes) {
                self.add_short(key, hashed);
            }
            others[..other_count].iter().for_each(|span| self.add_other(span.get(buffer)));
        }
    }

    /// Brings the likeliest entries into the cache, from which each block of text pushes them. In a
    /// loop without stores, many loads are in flight at once.
    #[inline]
    fn warm(&self, hashes: &[u64]) {
        let entries = hashes.iter().filter_map(|&hashed| self.short.find(hashed, |_| true));
        std::hint::black_box(
            entries.fold(0, |all, (key, count)| all ^ u64::from(key.first_byte()) ^ count),
        );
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

    pub fn entries(&self) -> Vec<(Key<'_>, u64)> {
        let mut entries = Vec::with_capacity(self.len());
        entries.extend(self.short.iter().map(|(key, count)| (Some(key.bytes()), *count)));
        self.others
            .arena()
            .for_each(|_, key, count| entries.push((key, u64::from_le_bytes(count))));
        entries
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
