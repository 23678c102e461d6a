//! The pairs of one query, to be picked, sorted and written again.

use std::borrow::Cow;
use std::ops::Range;

use urlslice_core::Kernel;

use crate::Separators;
use crate::percent::{Plus, unescape};

const MASK_BYTES: usize = u64::BITS as usize;

/// A non-empty pair, as offsets in its query.
#[derive(Clone, Debug)]
pub(crate) struct Pair {
    start: u32,
    key_end: u32,
    end: u32,
    /// The key holds no `%` or `+`.
    is_plain: bool,
    /// The first eight bytes of the decoded key as a number, which settles most comparisons.
    prefix: u64,
}

impl Pair {
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The value's range, or `None` if the pair has no `=`.
    pub fn value(&self) -> Option<Range<usize>> {
        (self.key_end < self.end).then(|| self.key_end as usize + 1..self.end as usize)
    }

    /// The decoded key.
    #[inline]
    pub fn key<'q>(&self, query: &'q [u8]) -> Cow<'q, [u8]> {
        let key = &query[self.start as usize..self.key_end as usize];
        if self.is_plain { key.into() } else { decoded(key).into() }
    }
}

pub(crate) fn decoded(key: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(key.len());
    unescape(key, Plus::Space, false, &mut plain);
    plain
}

/// Replaces `pairs` with those of `query`.
#[inline]
pub(crate) fn split(query: &[u8], separators: &Separators, kernel: Kernel, pairs: &mut Vec<Pair>) {
    pairs.clear();
    let sets = separators.with_ends_of_plain_keys();
    let mut start = 0;
    while start < query.len() {
        let rest = &query[start..];
        let [ends, marks] = kernel.masks(sets, rest);
        let length = match ends {
            0 if rest.len() > MASK_BYTES => kernel.find(&sets[0], rest).unwrap_or(rest.len()),
            _ => rest.len().min(ends.trailing_zeros() as usize),
        };
        let mark = length.min(marks.trailing_zeros() as usize);
        let is_plain = mark == length || rest[mark] == b'=';
        let key_length =
            if is_plain { mark } else { memchr::memchr(b'=', &rest[..length]).unwrap_or(length) };
        let prefix = match rest.first_chunk() {
            Some(&word) if is_plain => key_prefix(word, key_length),
            _ if is_plain => padded_prefix(&rest[..key_length]),
            _ => padded_prefix(&decoded(&rest[..key_length])),
        };
        if length > 0 {
            let [start, key_end, end] = [0, key_length, length].map(|at| (start + at) as u32);
            pairs.push(Pair { start, key_end, end, is_plain, prefix });
        }
        start += length + 1;
    }
}

/// A key's first eight bytes as a big-endian number, zero-padded. `word` may run past the key.
#[inline(always)]
pub(crate) fn key_prefix(word: [u8; 8], key_length: usize) -> u64 {
    u64::from_be_bytes(word) & !u64::MAX.unbounded_shr(8 * key_length.min(8) as u32)
}

pub(crate) fn padded_prefix(key: &[u8]) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| key.get(at).copied().unwrap_or(0)))
}

/// A stable sort by decoded key.
#[inline]
pub(crate) fn sort(pairs: &mut [Pair], query: &[u8]) {
    pairs.sort_by_key(|pair| pair.prefix);
    for alike in pairs.chunk_by_mut(|a, b| a.prefix == b.prefix).filter(|alike| alike.len() > 1) {
        alike.sort_by(|a, b| a.key(query).cmp(&b.key(query)));
    }
}
