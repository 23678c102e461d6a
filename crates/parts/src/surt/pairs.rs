//! Writes a query's pairs, sorted by key and then by value. `pair_list` differs: it sorts stably by
//! decoded key alone, and skips empty pairs.

use std::ops::Range;

use super::tail::CHUNK;
use crate::pair_list::key_prefix;

#[derive(Clone, Debug)]
pub(super) struct SurtPair {
    /// The first eight bytes of its key as a number, which settles most comparisons.
    prefix: u64,
    text: Range<u32>,
}

/// Appends `?` and the pairs of the `query` in `text`, where a chunk of padding follows it.
pub(super) fn write_sorted(
    text: &[u8],
    query: Range<usize>,
    ampersands: &[usize],
    pairs: &mut Vec<SurtPair>,
    out: &mut Vec<u8>,
) {
    let mut from = query.start;
    pairs.clear();
    pairs.extend(ampersands.iter().chain([&query.end]).map(|&end| {
        let start = std::mem::replace(&mut from, end + 1);
        let word = text[start..].first_chunk().expect("the text is padded");
        SurtPair { prefix: prefix_of_pair(*word, end - start), text: start as u32..end as u32 }
    }));

    let range = |pair: &SurtPair| pair.text.start as usize..pair.text.end as usize;
    let key_and_value = |pair: &SurtPair| text[range(pair)].splitn(2, |&byte| byte == b'=');
    pairs.sort_unstable_by_key(|pair| pair.prefix);
    for alike in pairs.chunk_by_mut(|a, b| a.prefix == b.prefix).filter(|alike| alike.len() > 1) {
        alike.sort_unstable_by(|a, b| key_and_value(a).cmp(key_and_value(b)));
    }
    for (index, pair) in pairs.iter().enumerate() {
        out.push(if index == 0 { b'?' } else { b'&' });
        append(text, range(pair), out);
    }
}

/// Appends a range. A fixed-size copy and a truncation beat a `memcpy` of variable length.
#[inline(always)]
pub(crate) fn append(text: &[u8], range: Range<usize>, out: &mut Vec<u8>) {
    match text[range.start..].first_chunk::<CHUNK>() {
        Some(chunk) if range.len() <= CHUNK => {
            let end = out.len() + range.len();
            out.extend_from_slice(chunk);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&text[range]),
    }
}

/// The [`key_prefix`] of the pair that `word` starts with. A clean query has no zero byte.
#[inline(always)]
fn prefix_of_pair(word: [u8; 8], pair_length: usize) -> u64 {
    let marks = u64::from_le_bytes(word.map(|byte| u8::from(byte == b'=')));
    key_prefix(word, pair_length.min(marks.trailing_zeros() as usize / 8))
}
