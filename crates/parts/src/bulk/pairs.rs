//! Finds a query's pairs with one mask for every 64 bytes, and sorts them without a branch.

use std::ops::Range;

use urlslice_core::{ByteSet, Vectors};

use super::CHUNK;
use super::chunk::first_bits;
use crate::pair_list::key_prefix;

/// Up to so many pairs, comparing each with all others is quicker than a sort's mispredicted branches.
const FEW: usize = 63;

/// Calls `each` with the pieces of `text[query]` between separators, empty ones included. Gives up
/// unless a chunk's length of `text` follows the query.
#[inline(always)]
pub(crate) fn for_each_piece(
    vectors: impl Vectors,
    separators: &ByteSet,
    text: &[u8],
    query: Range<usize>,
    mut each: impl FnMut(Range<usize>),
) -> Option<()> {
    text.get(query.end + CHUNK)?;
    let mut start = query.start;
    for at in (query.start..query.end + 1).step_by(CHUNK) {
        let (chunk, left) = (vectors.load(text[at..].first_chunk()?), query.end - at);
        // The query's end counts as one more separator.
        let mut ends = (vectors.members(chunk, separators) & first_bits(left))
            | 1_u64.unbounded_shl(left.min(CHUNK) as u32);
        while ends != 0 {
            let end = at + ends.trailing_zeros() as usize;
            each(start..end);
            (start, ends) = (end + 1, ends & (ends - 1));
        }
    }
    Some(())
}

/// The top bit of each of a word's bytes that is `byte`, and perhaps of later ones.
///
/// ```text
/// word            i     d     =     1
/// xor '='         0x54  0x59  0x00  0x0c
/// less 1          0x53  0x58  0xff  0x0b    only a zero byte gains its top bit
/// ```
#[inline(always)]
pub(super) fn bytes_equal(word: u64, byte: u8) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let difference = word ^ (ONES * u64::from(byte));
    difference.wrapping_sub(ONES) & !difference & (ONES << 7)
}

pub(super) fn key_of(pair: &[u8]) -> &[u8] {
    &pair[..memchr::memchr(b'=', pair).unwrap_or(pair.len())]
}

/// The [`key_prefix`] of the pair at this range of `text`, after which eight bytes must follow.
#[inline(always)]
pub(super) fn prefix_of(text: &[u8], pair: Range<usize>) -> u64 {
    let word = *text[pair.start..].first_chunk().expect("eight bytes follow");
    let before_equals = bytes_equal(u64::from_le_bytes(word), b'=').trailing_zeros() as usize / 8;
    key_prefix(word, pair.len().min(before_equals))
}

/// One query's pairs, as ranges of some text. The buffers are kept for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct PairSorter {
    prefixes: Vec<u64>,
    pairs: Vec<Range<usize>>,
    order: Vec<u32>,
}

impl PairSorter {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.prefixes.clear();
        self.pairs.clear();
    }

    #[inline(always)]
    pub(super) fn push(&mut self, prefix: u64, pair: Range<usize>) {
        self.prefixes.push(prefix);
        self.pairs.push(pair);
    }

    /// Appends `?` and the pairs, if there are any. They are sorted stably by their prefixes, and where
    /// those are equal by `compare`.
    #[inline(always)]
    pub(super) fn write(
        &mut self,
        text: &[u8],
        compare: impl Fn(&[u8], &[u8]) -> std::cmp::Ordering,
        out: &mut Vec<u8>,
    ) {
        let Self { prefixes, pairs, order } = self;
        if sort_indices(prefixes, order) {
            let text_of = |index: u32| &text[pairs[index as usize].clone()];
            for alike in order.chunk_by_mut(|&a, &b| prefixes[a as usize] == prefixes[b as usize]) {
                if alike.len() > 1 {
                    alike.sort_by(|&a, &b| compare(text_of(a), text_of(b)));
                }
            }
        }
        let mut separator = b'?';
        for &index in &*order {
            out.push(std::mem::replace(&mut separator, b'&'));
            crate::surt::append(text, pairs[index as usize].clone(), out);
        }
    }
}

/// Makes `order` the indices of the numbers, sorted stably. Returns false only if no two are equal.
#[inline(always)]
fn sort_indices(numbers: &[u64], order: &mut Vec<u32>) -> bool {
    order.clear();
    order.extend(0..numbers.len() as u32);
    if numbers.len() > FEW {
        order.sort_by_key(|&index| numbers[index as usize]);
        return true;
    }
    // A number's place is after all smaller ones, and after the equal ones that have taken theirs.
    let (mut taken, mut has_ties) = (0_u64, false);
    for (&number, index) in numbers.iter().zip(0..) {
        let smaller = numbers.iter().filter(|&&other| other < number).count();
        let equal = (taken >> smaller).trailing_ones() as usize;
        order[smaller + equal] = index;
        (taken, has_ties) = (taken | 1 << (smaller + equal), has_ties | (equal > 0));
    }
    has_ties
}
