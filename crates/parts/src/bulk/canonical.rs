//! The shortcut to `canonical`, for URLs that are in normal form already.

use urlslice_core::{Part, Vectors};

use super::grammar::{Abnormal, is_normal};
use super::pairs::{PairSorter, bytes_equal, for_each_piece, key_of, prefix_of};
use super::row::Row;
use super::{Answer, Shortcut};
use crate::canonical::has_subdomain;
use crate::context::Context;
use crate::pair_list::{decoded, padded_prefix};
use crate::tracking::{is_tracking, may_be_tracking};

pub(super) struct Canonical<'a>(pub &'a mut Context);

fn decoded_key(pair: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    let key = key_of(pair);
    if memchr::memchr2(b'%', b'+', key).is_some() { decoded(key).into() } else { key.into() }
}

/// Keeps a pair whose first bytes do not show its place in the order, or whether it is for tracking.
#[inline(never)]
fn push_by_whole_key(text: &[u8], pair: std::ops::Range<usize>, sorter: &mut PairSorter) {
    let key = decoded_key(&text[pair.clone()]);
    if !pair.is_empty() && !is_tracking(&key) {
        sorter.push(padded_prefix(&key), pair);
    }
}

impl Canonical<'_> {
    #[inline(always)]
    fn try_answer(&mut self, row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Option<Answer> {
        let Context { separators, suffixes, sorter, .. } = &mut *self.0;
        let (cuts, text) = (row.url.cuts(), row.url.text());
        if !(is_normal(row) & row.is_http()) {
            return None;
        }
        let name = row.plain_hostname()?;
        let has_www = name.text.starts_with(b"www.") && has_subdomain(name, suffixes);
        let start = cuts.host_start + "www.".len() * usize::from(has_www);
        let mut end = cuts.path_end - usize::from(text[cuts.path_end - 1] == b'/');
        while text[end - 1] == b'/' {
            end -= 1;
        }
        if cuts.path_end == cuts.length {
            return Some(row.slice(start..end));
        }

        let first = out.len();
        row.append(start..end, out);
        if let Some(query) = cuts.range(Part::Query) {
            sorter.clear();
            for_each_piece(
                row.vectors,
                separators.set(),
                row.text,
                row.in_block(query),
                #[inline(always)]
                |pair| {
                    let prefix = prefix_of(row.text, pair.clone());
                    let is_encoded = bytes_equal(prefix, b'%') | bytes_equal(prefix, b'+') != 0;
                    let [start @ .., _, _, _, _, _] = prefix.to_be_bytes();
                    if is_encoded | pair.is_empty() | may_be_tracking(start) {
                        push_by_whole_key(row.text, pair, sorter);
                    } else {
                        sorter.push(prefix, pair);
                    }
                },
            )?;
            sorter.write(row.text, |a, b| decoded_key(a).cmp(&decoded_key(b)), out);
        }
        if let fragment @ [b'#', b'!' | b'/', ..] = &text[cuts.query_end..] {
            out.extend_from_slice(fragment);
        }
        Some(Answer::since(first, out))
    }
}

impl Shortcut for Canonical<'_> {
    type Pattern = Abnormal;
    type Answer = Answer;

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, out: &mut Vec<u8>) -> Answer {
        self.try_answer(row, out).unwrap_or(Answer::UNKNOWN)
    }
}
