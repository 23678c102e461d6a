//! The order of a count's rows: the largest count first, and ties in the order of their cells.

use std::cmp::Ordering;

use crate::data::joined::cells;
use crate::keys::Key;

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub count: u64,
    /// Sixteen bytes of the key as a number, which settles most ties without reading the key.
    prefix: u128,
    pub key: Key<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct RowOrder {
    /// The number of cells in a key.
    pub width: usize,
}

impl RowOrder {
    /// Makes a sortable row. Rows that are compared must have the same first `shared` key bytes.
    #[inline]
    pub fn row(self, count: u64, key: Key<'_>, shared: usize) -> Row<'_> {
        // A key of several cells starts with a length, which says nothing of its order.
        let rest = key.filter(|_| self.width == 1).map_or(&[][..], |key| &key[shared..]);
        let bytes = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; size_of::<u128>()];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        Row { count, prefix: u128::from_be_bytes(bytes), key }
    }

    #[inline]
    pub fn compare(self, a: &Row<'_>, b: &Row<'_>) -> Ordering {
        (b.count, a.prefix).cmp(&(a.count, b.prefix)).then_with(|| match self.width {
            1 => a.key.cmp(&b.key),
            width => cells(a.key, width).cmp(cells(b.key, width)),
        })
    }
}

/// The length of the keys' common prefix.
pub(super) fn shared_bytes<'a>(keys: impl Iterator<Item = Key<'a>>) -> usize {
    let shared =
        keys.map(Option::unwrap_or_default).reduce(|shared, key| match key.starts_with(shared) {
            true => shared,
            false => &shared[..shared.iter().zip(key).take_while(|(a, b)| a == b).count()],
        });
    shared.map_or(0, <[u8]>::len)
}
