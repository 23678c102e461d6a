//! Drops, redacts and sorts the pairs of a query or a fragment. All other bytes stay.

use std::ops::Range;

use urlslice_core::Kernel;

use super::keys::Keys;
use crate::Separators;
use crate::pair_list::{self, Pair};
use crate::tracking::is_tracking;

pub(super) const REDACTED: &[u8] = b"REDACTED";

/// Which pairs to drop or redact, and whether to sort them.
#[derive(Clone, Debug, Default)]
pub(super) struct Cleaning {
    pub drops_tracking: bool,
    pub dropped: Keys,
    pub redacted: Keys,
    pub sorts: bool,
}

/// The settings and reusable buffers for a [`Cleaning`].
#[derive(Clone, Debug, Default)]
pub(super) struct Workspace {
    pub kernel: Kernel,
    pub separators: Separators,
    pub pairs: Vec<Pair>,
    kept: Vec<Pair>,
    lower: Vec<u8>,
}

impl Cleaning {
    pub fn is_empty(&self) -> bool {
        !self.drops_tracking && !self.sorts && self.dropped.is_empty() && self.redacted.is_empty()
    }

    pub fn redacts(&self, key: &[u8], workspace: &mut Workspace) -> bool {
        match key.iter().any(|byte| b"%+".contains(byte)) {
            true => self.redacted.has(&pair_list::decoded(key), &mut workspace.lower),
            false => self.redacted.has(key, &mut workspace.lower),
        }
    }

    /// The new query, which may be in `out`, or `None` if it has lost its last pair.
    pub fn query<'a>(
        &self,
        query: &'a [u8],
        workspace: &mut Workspace,
        out: &'a mut Vec<u8>,
    ) -> Option<&'a [u8]> {
        let Workspace { kernel, separators, pairs, kept, lower } = workspace;
        pair_list::split(query, separators, *kernel, pairs);
        let mut is_dropped = |pair: &Pair| {
            let key = pair.key(query);
            (self.drops_tracking && is_tracking(&key)) || self.dropped.has(&key, lower)
        };
        if !self.sorts && self.redacted.is_empty() && !pairs.iter().any(&mut is_dropped) {
            return Some(query);
        }
        kept.clear();
        kept.extend(pairs.iter().filter(|pair| !is_dropped(pair)).cloned());
        if kept.is_empty() {
            return pairs.is_empty().then_some(query);
        }
        let mut places = Vec::from_iter(kept.iter().map(Pair::range)).into_iter().peekable();
        if self.sorts {
            pair_list::sort(kept, query);
        }

        // Kept pairs, perhaps sorted, fill the kept positions. A dropped pair loses one separator.
        let (mut kept, mut copied, mut has_pair) = (kept.iter(), 0, false);
        out.clear();
        for place in pairs.iter().map(Pair::range) {
            out.extend_from_slice(&query[copied..place.start]);
            copied = place.end;
            match places.next_if_eq(&place).and_then(|_| kept.next()) {
                Some(pair) => {
                    let secret =
                        pair.value().filter(|_| self.redacted.has(&pair.key(query), lower));
                    let end = secret.as_ref().map_or(pair.range().end, |value| value.start);
                    out.extend_from_slice(&query[pair.range().start..end]);
                    out.extend_from_slice(if secret.is_some() { REDACTED } else { b"" });
                    has_pair = true;
                }
                None if has_pair => _ = out.pop(),
                None => copied += 1,
            }
        }
        out.extend_from_slice(&query[copied..]);
        Some(out)
    }

    /// The redacted fragment.
    pub fn fragment<'a>(
        &self,
        fragment: &'a [u8],
        workspace: &mut Workspace,
        out: &'a mut Vec<u8>,
    ) -> &'a [u8] {
        let mut copied = 0;
        out.clear();
        self.for_each_secret_in_fragment(fragment, workspace, |_, value| {
            out.extend([&fragment[copied..value.start], REDACTED].into_iter().flatten());
            copied = value.end;
        });
        out.extend_from_slice(&fragment[copied..]);
        out
    }

    /// Calls `each` with the places of key and value, for every pair of a query that is redacted.
    pub fn for_each_secret_in_query(
        &self,
        query: &[u8],
        workspace: &mut Workspace,
        mut each: impl FnMut(Range<usize>, Range<usize>),
    ) {
        let Workspace { kernel, separators, pairs, lower, .. } = workspace;
        pair_list::split(query, separators, *kernel, pairs);
        for pair in pairs.iter() {
            if let Some(value) = pair.value().filter(|_| self.redacted.has(&pair.key(query), lower))
            {
                each(pair.range().start..value.start - 1, value);
            }
        }
    }

    /// The same for a fragment. That may hold a route, so a key may also start after a `?`.
    pub fn for_each_secret_in_fragment(
        &self,
        fragment: &[u8],
        workspace: &mut Workspace,
        mut each: impl FnMut(Range<usize>, Range<usize>),
    ) {
        let Workspace { kernel, separators, pairs, lower, .. } = workspace;
        pair_list::split(fragment, separators, *kernel, pairs);
        for pair in pairs.iter().map(Pair::range) {
            let mut start = pair.start;
            for piece in fragment[pair.clone()].split(|&byte| byte == b'?') {
                // `#!token=1` and `#/token=1` are pairs too.
                let lead =
                    piece.iter().take_while(|byte| start == 0 && b"!/".contains(byte)).count();
                if let Some(equals) = memchr::memchr(b'=', piece)
                    && let Some(from) = [0, lead].into_iter().find(|&from| {
                        self.redacted.has(&pair_list::decoded(&piece[from..equals]), lower)
                    })
                {
                    each(start + from..start + equals, start + equals + 1..pair.end);
                    break;
                }
                start += piece.len() + 1;
            }
        }
    }
}
