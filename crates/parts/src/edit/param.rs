//! Gives one key of a query a value.

use super::pairs::Workspace;
use crate::pair_list::{self, Pair};
use crate::percent::encode;

#[derive(Clone, Debug)]
pub(super) struct ParamSetting {
    pub key: String,
    /// Escaped.
    value: Vec<u8>,
}

impl ParamSetting {
    pub fn new(key: &str, text: &str) -> Self {
        let mut value = Vec::new();
        encode(text.as_bytes(), &mut value);
        Self { key: key.into(), value }
    }

    /// Replaces `out` with the new query. The key's first pair stays in its place, and keeps its
    /// spelling of the key.
    pub fn apply(&self, query: &[u8], workspace: &mut Workspace, out: &mut Vec<u8>) {
        let Workspace { kernel, separators, pairs, .. } = workspace;
        pair_list::split(query, separators, *kernel, pairs);
        let is_own = |pair: &&Pair| *pair.key(query) == *self.key.as_bytes();
        let mut own_pairs = pairs.iter().filter(is_own);
        let first = own_pairs.next();
        out.clear();
        if let Some(pair) = first {
            let key_end = pair.value().map_or(pair.range().end, |value| value.start - 1);
            out.extend_from_slice(&query[..key_end]);
        } else {
            out.extend_from_slice(query);
            out.extend(query.last().is_some_and(|&last| last != b'&').then_some(b'&'));
            encode(self.key.as_bytes(), out);
        }
        out.push(b'=');
        out.extend_from_slice(&self.value);

        // Each later pair goes, with the separator before it.
        let mut copied = first.map_or(query.len(), |pair| pair.range().end);
        for later in own_pairs.map(Pair::range) {
            out.extend_from_slice(&query[copied..later.start - 1]);
            copied = later.end;
        }
        out.extend_from_slice(&query[copied..]);
    }
}
