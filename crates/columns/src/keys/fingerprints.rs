//! Counts keys by a hash of 128 bits, for limits, which never need the keys back.

use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use siphasher::sip128::SipHasher13;

const SHARDS: usize = 64;

/// What a table of 16,384 slots holds. No table grows beyond that: the larger ones that had been freed
/// would lie unused between the others, and add up to half to the memory.
const TABLE_KEYS: usize = 14_336;

/// It is bytes and no `u128`, so that a count beside it needs no padding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fingerprint([u8; 16]);

/// SipHash with a random key, so that nobody can prepare two URLs that collide.
pub(crate) struct Fingerprinter(SipHasher13);

impl Default for Fingerprinter {
    fn default() -> Self {
        // The standard library seeds this from the operating system.
        let random = RandomState::new();
        Self(SipHasher13::new_with_keys(random.hash_one(0), random.hash_one(1)))
    }
}

impl Fingerprinter {
    #[inline]
    pub fn of(&self, key: &[u8]) -> Fingerprint {
        Fingerprint(self.0.hash(key).as_u128().to_le_bytes())
    }
}

impl Fingerprint {
    /// Stands for null where that is a key like any other.
    pub const NULL: Self = Self([0; 16]);

    #[inline]
    fn hash(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }

    /// A shard doubles when it is full, and is then more than half empty. Equal shards would all do
    /// that at once. So the shards get from 64 to 127 shares of the keys, and are always at different
    /// stages: 64² + 2 * 64 + 1 = 65², so of the numbers from 64² to 128², 129 have the root 64, and
    /// 255 have the root 127.
    #[inline]
    fn shard(self) -> usize {
        let (random, least) =
            ((u128::from_le_bytes(self.0) >> 112) as u32, (SHARDS * SHARDS) as u32);
        let square = least + ((random * 3 * least) >> 16);
        (square as f32).sqrt() as usize - SHARDS
    }
}

type Table<const N: usize> = HashTable<(Fingerprint, [u8; N])>;

/// Tables of one size, whose number is a power of two.
struct Shard<const N: usize>(Vec<Table<N>>);

impl<const N: usize> Shard<N> {
    /// By bits that neither choose the shard nor the slot.
    #[inline]
    fn index_of(&self, key: Fingerprint) -> usize {
        (u128::from_le_bytes(key.0) >> 64) as usize & (self.0.len() - 1)
    }

    #[inline]
    fn table_of(&self, key: Fingerprint) -> &Table<N> {
        &self.0[self.index_of(key)]
    }

    /// Doubles the tables. Each gives about half of its keys to a new one.
    #[cold]
    fn double(&mut self) {
        let (count, mut spare) = (self.0.len(), HashTable::with_capacity(TABLE_KEYS));
        self.0.resize_with(2 * count, || HashTable::with_capacity(TABLE_KEYS));
        for old in 0..count {
            std::mem::swap(&mut self.0[old], &mut spare);
            for &entry in &spare {
                let index = self.index_of(entry.0);
                self.0[index].insert_unique(entry.0.hash(), entry, |(known, _)| known.hash());
            }
            spare.clear();
        }
    }
}

/// How many rows of each key have been taken, up to `most`. A count has `N` bytes, and is stored
/// less one, so a limit of one row needs no byte.
pub(crate) struct FingerprintCounts<const N: usize> {
    shards: [Shard<N>; SHARDS],
    most: u64,
}

impl<const N: usize> FingerprintCounts<N> {
    pub fn new(most: u64) -> Self {
        Self { shards: std::array::from_fn(|_| Shard(vec![HashTable::new()])), most }
    }

    /// Brings the likely entries of these keys into the cache. In a loop this tight, many loads are
    /// in flight at once.
    #[inline]
    pub fn warm(&self, keys: impl Iterator<Item = Fingerprint>) {
        let likely = keys
            .filter_map(|key| self.shards[key.shard()].table_of(key).find(key.hash(), |_| true));
        std::hint::black_box(likely.fold(0, |all, (key, _)| all ^ key.0[0]));
    }

    #[inline]
    pub fn has_room(&self, key: Fingerprint) -> bool {
        let found =
            self.shards[key.shard()].table_of(key).find(key.hash(), |(known, _)| *known == key);
        found.map_or(0, |(_, count)| taken(count)) < self.most
    }

    /// Counts a row, if its key has room for one.
    #[inline]
    pub fn take(&mut self, key: Fingerprint) -> bool {
        let shard = &mut self.shards[key.shard()];
        if shard.table_of(key).len() >= TABLE_KEYS {
            shard.double();
        }
        let index = shard.index_of(key);
        match shard.0[index].entry(
            key.hash(),
            |(known, _)| *known == key,
            |(known, _)| known.hash(),
        ) {
            Entry::Vacant(_) if self.most == 0 => return false,
            Entry::Vacant(place) => _ = place.insert((key, [0; N])),
            Entry::Occupied(place) => {
                let (_, count) = place.into_mut();
                let rows = taken(count);
                if rows == self.most {
                    return false;
                }
                count.copy_from_slice(&rows.to_le_bytes()[..N]);
            }
        }
        true
    }
}

#[inline]
fn taken<const N: usize>(count: &[u8; N]) -> u64 {
    let mut bytes = [0; size_of::<u64>()];
    bytes[..N].copy_from_slice(count);
    u64::from_le_bytes(bytes) + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_outlast_the_doubling_of_their_shard() {
        let (mut counts, mut random) =
            (FingerprintCounts::<1>::new(2), fastrand::Rng::with_seed(25));
        // Without their highest bits, all fall into one shard.
        let keys = Vec::from_iter(
            (0..5 * TABLE_KEYS).map(|_| Fingerprint((random.u128(..) >> 16).to_le_bytes())),
        );
        for has_room in [true, true, false] {
            assert!(
                keys.iter()
                    .all(|&key| counts.has_room(key) == has_room && counts.take(key) == has_room)
            );
        }
        assert_eq!(counts.shards[0].0.len(), 8);
    }
}
