//! One worker's counts, in a table that is small enough to stay in its cache.

use foldhash::fast::RandomState;

use crate::data::{Span, Texts};
use crate::keys::{Key, KeyTable, ShortCounts, ShortKey, hash};

/// Keys are hashed this many at a time, so that the look-ups come close enough together for their
/// cache misses to overlap.
const BATCH: usize = 256;

/// The size of a count when it is stored as a key's value.
pub(crate) const COUNT_BYTES: usize = size_of::<u64>();

/// Adds to a key's count.
#[inline]
pub(super) fn add(table: &mut KeyTable<COUNT_BYTES>, key: Key<'_>, hash: u64, count: u64) {
    let (total, _) = table.entry(key, hash);
    *total = (u64::from_le_bytes(*total) + count).to_le_bytes();
}

#[derive(Default)]
pub(super) struct Tally {
    short: ShortCounts<()>,
    others: KeyTable<COUNT_BYTES>,
    seed: RandomState,
}

impl Tally {
    /// Adds one to the count of each key.
    pub fn add_all(&mut self, keys: &Texts<'_>) {
        let buffer = keys.buffer.view();
        let (mut short, mut hashes, mut others) =
            ([ShortKey::EMPTY; BATCH], [0; BATCH], [Span::NULL; BATCH]);
        for spans in keys.spans.chunks(BATCH) {
            // To avoid an unpredictable branch, write each key to both lists and advance only one.
            let (mut shorts, mut other_count) = (0, 0);
            for &span in spans {
                let is_short = (span.len() <= ShortKey::MAX_BYTES) & !span.is_null();
                short[shorts % BATCH] = ShortKey::new(span.and_rest(buffer), span.len());
                others[other_count % BATCH] = span;
                (shorts, other_count) =
                    (shorts + usize::from(is_short), other_count + usize::from(!is_short));
            }
            for (key, hashed) in short[..shorts].iter().zip(&mut hashes) {
                *hashed = self.short.hash(key);
            }
            self.short.warm(hashes[..shorts].iter().copied());
            for (key, &hashed) in short[..shorts].iter().zip(&hashes) {
                self.short.add(key, hashed, 1, ());
            }
            others[..other_count].iter().for_each(|span| self.add_other(span.get(buffer)));
        }
    }

    fn add_other(&mut self, key: Key<'_>) {
        add(&mut self.others, key, hash(&self.seed, key), 1);
    }

    pub fn entries(&self) -> Vec<(Key<'_>, u64)> {
        let mut entries = Vec::with_capacity(self.len());
        entries.extend(self.short.entries.iter().map(|(key, n, ())| (Some(key.bytes()), *n)));
        let others = self.others.arena();
        others.for_each(|_, key, count| entries.push((key, u64::from_le_bytes(count))));
        entries
    }

    /// The number of distinct keys.
    pub fn len(&self) -> usize {
        self.short.entries.len() + self.others.arena().len()
    }

    /// About how much memory is in use.
    pub fn bytes(&self) -> usize {
        self.short.entries.len() * size_of::<(ShortKey, u64)>() + self.others.arena().bytes()
    }
}
