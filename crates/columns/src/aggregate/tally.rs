//! Counts distinct rows.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::keys::Key;
use super::short_key::ShortKey;
use crate::data::Texts;

/// Keys are hashed this many at a time, so that the look-ups come close enough together for their
/// cache misses to overlap.
const BATCH: usize = 256;

/// Keys and their counts. The hash has a random seed, so input cannot be crafted to collide.
#[derive(Default)]
pub(crate) struct Tally {
    short: HashTable<(ShortKey, u64)>,
    long: HashTable<(Range<usize>, u64)>,
    /// The long keys back to back, which is far smaller than an allocation for each.
    long_keys: Vec<u8>,
    nulls: u64,
    seed: RandomState,
}

#[inline]
pub(crate) fn hash(seed: &RandomState, key: &[u8]) -> u64 {
    let mut hasher = seed.build_hasher();
    hasher.write(key);
    hasher.finish()
}

impl Tally {
    /// Counts each key once more.
    pub fn add_all(&mut self, keys: &Texts<'_>) {
        let (buffer, mut short) = (&*keys.buffer, Vec::with_capacity(BATCH));
        for spans in keys.spans.chunks(BATCH) {
            for span in spans {
                match ShortKey::new(&buffer[span.range().start..], span.len()) {
                    Some(key) if !span.is_null() => short.push((key, 0)),
                    _ => drop(self.add(span.get(buffer), 1)),
                }
            }
            short.iter_mut().for_each(|(key, hashed)| *hashed = key.hash(&self.seed));
            for (key, hashed) in &short {
                self.add_short(key, *hashed, 1);
            }
            short.clear();
        }
    }

    /// Returns whether the key is new.
    pub fn add(&mut self, key: Key<'_>, count: u64) -> bool {
        let Some(key) = key else {
            self.nulls += count;
            return self.nulls == count;
        };
        if let Some(key) = ShortKey::new(key, key.len()) {
            return self.add_short(&key, key.hash(&self.seed), count);
        }
        let Self { long, long_keys, seed, .. } = self;
        let hashed = hash(seed, key);
        if let Some((_, total)) = long.find_mut(hashed, |(at, _)| long_keys[at.clone()] == *key) {
            *total += count;
            return false;
        }
        long_keys.extend_from_slice(key);
        let entry = (long_keys.len() - key.len()..long_keys.len(), count);
        long.insert_unique(hashed, entry, |(at, _)| hash(seed, &long_keys[at.clone()]));
        true
    }

    #[inline(always)]
    fn add_short(&mut self, key: &ShortKey, hashed: u64, count: u64) -> bool {
        if let Some((_, total)) = self.short.find_mut(hashed, |(known, _)| known == key) {
            *total += count;
            return false;
        }
        self.short.insert_unique(hashed, (*key, count), |(known, _)| known.hash(&self.seed));
        true
    }

    #[inline]
    pub fn contains(&self, key: Key<'_>) -> bool {
        let Some(key) = key else { return self.nulls > 0 };
        match ShortKey::new(key, key.len()) {
            Some(key) => {
                self.short.find(key.hash(&self.seed), |(known, _)| *known == key).is_some()
            }
            None => {
                let is_same = |(at, _): &(Range<usize>, _)| self.long_keys[at.clone()] == *key;
                self.long.find(hash(&self.seed, key), is_same).is_some()
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key<'_>, u64)> {
        let short = self.short.iter().map(|(key, count)| (Some(key.bytes()), *count));
        let long = self.long.iter().map(|(at, count)| (Some(&self.long_keys[at.clone()]), *count));
        short.chain(long).chain((self.nulls > 0).then_some((None, self.nulls)))
    }

    /// About how much memory is in use.
    pub fn bytes(&self) -> usize {
        self.short.len() * size_of::<(ShortKey, u64)>()
            + self.long.len() * size_of::<(Range<usize>, u64)>()
            + self.long_keys.len()
    }

    pub fn clear(&mut self) {
        self.short.clear();
        self.long.clear();
        self.long_keys.clear();
        self.nulls = 0;
    }
}
