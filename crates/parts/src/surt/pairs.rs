//! Writes a query's pairs in order: by key, and then by value.

use std::ops::Range;

/// Stands for a pair's first `=` while pairs are sorted by their text. Being lower than any other
/// byte, it puts `a=1` before `a-b=1`. A clean query has none of its own.
const KEY_END: u8 = 0;

#[derive(Clone, Debug)]
pub(super) struct Pair {
    /// Its first eight bytes as a number, which settles most comparisons.
    start: u64,
    text: Range<usize>,
    equals: Option<usize>,
}

/// Appends `?` and the pairs of `query`, which is left changed.
pub(super) fn write_sorted(query: &mut Vec<u8>, pairs: &mut Vec<Pair>, out: &mut Vec<u8>) {
    let length = query.len();
    // So that eight bytes can be read at any pair.
    query.extend_from_slice(&[0; 8]);
    pairs.clear();
    let mut from = 0;
    for end in memchr::memchr_iter(b'&', query).chain([length]) {
        let word = u64::from_be_bytes(*query[from..].first_chunk().expect("the query is padded"));
        let equals = query[from..end].iter().position(|&byte| byte == b'=');
        // `ab=c&d=e` gives `ab_c____`, where `_` is a byte of zero.
        let byte_from = |index: usize| u64::MAX.unbounded_shr(8 * index.min(8) as u32);
        let hidden = equals.map_or(0, |index| byte_from(index) ^ byte_from(index + 1));
        pairs.push(Pair {
            start: word & !byte_from(end - from) & !hidden,
            text: from..end,
            equals,
        });
        from = end + 1;
    }

    let set_equals = |pairs: &[Pair], query: &mut [u8], byte| {
        for pair in pairs {
            if let Some(index) = pair.equals {
                query[pair.text.start + index] = byte;
            }
        }
    };
    set_equals(pairs, query, KEY_END);
    pairs.sort_unstable_by(|a, b| {
        a.start.cmp(&b.start).then_with(|| query[a.text.clone()].cmp(&query[b.text.clone()]))
    });
    set_equals(pairs, query, b'=');
    for (index, pair) in pairs.iter().enumerate() {
        out.push(if index == 0 { b'?' } else { b'&' });
        out.extend_from_slice(&query[pair.text.clone()]);
    }
}
