//! Counts distinct rows.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::Error;
use crate::column::{Column, Texts, TextsBuilder};
use crate::table::Table;

/// A row as bytes. A row of one cell is that cell, null or not, which spares a copy.
pub(crate) type Key<'a> = Option<&'a [u8]>;

/// Each row's key. Several cells are each preceded by their length plus one, or 0 for null.
pub(crate) fn keys(table: Table<'_>) -> Result<Texts<'_>, Error> {
    let rows = table.len();
    let mut columns: Vec<_> = table.columns.into_iter().map(Column::into_texts).collect();
    if columns.len() == 1 {
        return Ok(columns.swap_remove(0));
    }
    let mut keys = TextsBuilder::with_rows(rows);
    for row in 0..rows {
        keys.push_with(|out| {
            for column in &columns {
                let span = column.spans[row];
                out.extend((span.len() as u32 + u32::from(!span.is_null())).to_le_bytes());
                span.append_to(&column.buffer, out);
            }
            true
        });
    }
    keys.finish()
}

/// The cells in the key of a row that has `width` of them.
pub(crate) fn cells(key: Key<'_>, width: usize) -> impl Iterator<Item = Option<&[u8]>> {
    let mut rest = key.unwrap_or_default();
    (0..width).map(move |_| {
        if width == 1 {
            return key;
        }
        let (length, after) = rest.split_first_chunk()?;
        rest = after;
        rest.split_off(..(u32::from_le_bytes(*length) as usize).checked_sub(1)?)
    })
}

/// Keys and their counts. The hash has a random seed, so input cannot be crafted to collide.
#[derive(Default)]
pub(crate) struct Tally {
    entries: HashTable<Entry>,
    /// All keys back to back, which is far smaller than an allocation for each.
    keys: Vec<u8>,
    nulls: u64,
    seed: RandomState,
}

struct Entry {
    start: usize,
    length: usize,
    count: u64,
}

impl Entry {
    #[inline]
    fn key<'k>(&self, keys: &'k [u8]) -> &'k [u8] {
        &keys[self.start..self.start + self.length]
    }
}

#[inline]
pub(crate) fn hash(seed: &RandomState, key: &[u8]) -> u64 {
    let mut hasher = seed.build_hasher();
    hasher.write(key);
    hasher.finish()
}

impl Tally {
    /// Returns whether the key is new.
    #[inline]
    pub fn add(&mut self, key: Key<'_>, count: u64) -> bool {
        let Self { entries, keys, nulls, seed } = self;
        let Some(key) = key else {
            *nulls += count;
            return *nulls == count;
        };
        let hashed = hash(seed, key);
        if let Some(entry) = entries.find_mut(hashed, |entry| entry.key(keys) == key) {
            entry.count += count;
            return false;
        }
        let entry = Entry { start: keys.len(), length: key.len(), count };
        keys.extend_from_slice(key);
        entries.insert_unique(hashed, entry, |entry| hash(seed, entry.key(keys)));
        true
    }

    #[inline]
    pub fn contains(&self, key: Key<'_>) -> bool {
        key.map_or(self.nulls > 0, |key| {
            self.entries.find(hash(&self.seed, key), |entry| entry.key(&self.keys) == key).is_some()
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key<'_>, u64)> {
        let nulls = (self.nulls > 0).then_some((None, self.nulls));
        self.entries.iter().map(|entry| (Some(entry.key(&self.keys)), entry.count)).chain(nulls)
    }

    /// About how much memory is in use.
    pub fn bytes(&self) -> usize {
        self.entries.len() * size_of::<Entry>() + self.keys.len()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.keys.clear();
        self.nulls = 0;
    }
}

/// Keeps the rows of `table` whose key passes.
pub(crate) fn retain(
    table: &mut Table<'_>,
    mut passes: impl FnMut(Key<'_>) -> bool,
) -> Result<(), Error> {
    let keys = keys(table.slice(0..table.len()))?;
    let rows: Vec<u32> =
        (0..).zip(keys.iter()).filter(|&(_, key)| passes(key)).map(|(row, _)| row).collect();
    table.select(&rows);
    Ok(())
}
