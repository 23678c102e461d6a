//! A hash table over an arena of keys.
//!
//! It is written here because it must take a batch of keys at once, so that their cache misses
//! overlap, and must grow without reading a key. A library's table can do neither.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;

use super::arena::{Arena, EntryId, Key};

/// The seed is random, so input cannot be crafted to collide.
#[inline]
pub(crate) fn hash(seed: &RandomState, key: Key<'_>) -> u64 {
    let mut hasher = seed.build_hasher();
    hasher.write(key.unwrap_or_default());
    hasher.finish()
}

/// The high bits of a key's hash, then its [`EntryId`]. The hash bits choose the slot and settle
/// most comparisons. With 36 bits for the id, one table has room for 64 GiB of keys.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot(u64);

pub(super) const ID_BITS: u32 = 36;
const ID_MASK: u64 = (1 << ID_BITS) - 1;
const EMPTY: Slot = Slot(u64::MAX);

const FEWEST_SLOTS: usize = 16;

/// Maps a hash to `0..limit`, using only the bits that a slot stores.
#[inline(always)]
pub(super) fn scale(hash: u64, limit: usize) -> usize {
    (((hash >> ID_BITS) * limit as u64) >> (u64::BITS - ID_BITS)) as usize
}

/// Maps keys to values of `N` bytes, by open addressing with linear probing.
#[derive(Default)]
pub(crate) struct KeyTable<const N: usize> {
    /// The load factor is at most 3/4.
    slots: Vec<Slot>,
    arena: Arena<N>,
}

impl<const N: usize> KeyTable<N> {
    pub fn arena(&self) -> &Arena<N> {
        &self.arena
    }

    pub fn into_arena(self) -> Arena<N> {
        self.arena
    }

    /// The slot of each key. Its high bits are the hash's, so [`scale`] treats it as the hash.
    pub fn high_hashes(&self) -> impl Iterator<Item = u64> {
        self.slots.iter().filter(|&&slot| slot != EMPTY).map(|slot| slot.0)
    }

    /// Brings the slots of these hashes into the cache. In a loop this tight, many loads are in
    /// flight at once.
    #[inline]
    pub fn warm(&self, hashes: impl Iterator<Item = u64>) {
        let slots = hashes.filter_map(|hash| self.slots.get(self.home(hash)));
        std::hint::black_box(slots.fold(0, |all, slot| all ^ slot.0));
    }

    #[inline]
    pub fn contains(&self, key: Key<'_>, hash: u64) -> bool {
        !self.slots.is_empty() && self.find(key, hash).is_ok()
    }

    pub fn id_of(&self, key: Key<'_>, hash: u64) -> Option<EntryId> {
        (!self.slots.is_empty()).then(|| self.find(key, hash).ok())?
    }

    pub fn get(&self, key: Key<'_>, hash: u64) -> Option<[u8; N]> {
        Some(self.arena.get(self.id_of(key, hash)?).1)
    }

    /// Returns the key's value and whether the key is new. A new key's value is all zeros.
    #[inline]
    pub fn entry(&mut self, key: Key<'_>, hash: u64) -> (&mut [u8; N], bool) {
        if 4 * self.arena.len() >= 3 * self.slots.len() {
            self.resize(2 * self.slots.len());
        }
        match self.find(key, hash) {
            Ok(id) => (self.arena.value_mut(id), false),
            Err(free) => {
                let id = self.arena.push(key, [0; N]);
                assert!(id.0 < ID_MASK, "a table of keys has outgrown its positions");
                self.slots[free] = Slot(hash & !ID_MASK | id.0);
                (self.arena.value_mut(id), true)
            }
        }
    }

    /// The key's entry, or else the index of the free slot where it belongs.
    #[inline(always)]
    fn find(&self, key: Key<'_>, hash: u64) -> Result<EntryId, usize> {
        let mut index = self.home(hash);
        loop {
            let slot = self.slots[index];
            if slot == EMPTY {
                return Err(index);
            }
            let id = EntryId(slot.0 & ID_MASK);
            if (slot.0 ^ hash) >> ID_BITS == 0 && self.arena.get(id).0 == key {
                return Ok(id);
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    /// The first slot to probe. It uses the high bits, so slots stay in order when the table grows.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        scale(hash, self.slots.len())
    }

    #[cold]
    fn resize(&mut self, slots: usize) {
        let old = std::mem::replace(&mut self.slots, vec![EMPTY; slots.max(FEWEST_SLOTS)]);
        for slot in old.into_iter().filter(|&slot| slot != EMPTY) {
            let mut index = self.home(slot.0);
            while self.slots[index] != EMPTY {
                index = (index + 1) & (self.slots.len() - 1);
            }
            self.slots[index] = slot;
        }
    }
}
