//! Splits one URL on its own, without looking at any byte around it.

use std::hint::select_unpredictable;

use super::search::ChunkSearch;

use super::tails;
use crate::cuts::{Head, Tail};
use crate::isa::{CHUNK, Isa, Task, Window, prefetch};
use crate::{Columns, Cuts, Reading, grammar, scalar};

/// A shorter URL would need a padded copy, and a call that costs the others their registers.
const SHORTEST: usize = 16;

/// While one of many URLs is split, the one this far on is fetched from memory.
const AHEAD: usize = 8;

/// Takes `http(s)://host/path` from its masks, and leaves the rest to the grammar.
#[inline(always)]
pub(crate) fn split(isa: impl Isa, url: &[u8], reading: Reading) -> Cuts {
    match usual_cuts(isa, url) {
        Some((head, tail)) => Cuts::new(head, tail, url.len()),
        None => isa.run(ByGrammar { url, reading }),
    }
}

/// Appends a row for each URL.
#[inline(always)]
pub(crate) fn split_slices(isa: impl Isa, urls: &[&[u8]], reading: Reading, columns: &mut Columns) {
    columns.append(
        urls.len(),
        #[inline(always)]
        |row| {
            if let Some(later) = urls.get(row + AHEAD) {
                prefetch(later, 0);
                prefetch(later, CHUNK);
            }
            split(isa, urls[row], reading)
        },
    );
}

#[inline(always)]
fn usual_cuts(isa: impl Isa, url: &[u8]) -> Option<(Head, Tail)> {
    let word = u64::from_le_bytes(*url.get(..SHORTEST)?.first_chunk()?);
    let is_https = word == u64::from_le_bytes(*b"https://");
    // The shift drops the eighth byte, which is the host's first.
    let is_http = word << 8 == u64::from_le_bytes(*b"\0http://");
    let host_start = "http://".len() + usize::from(is_https);

    let first = Window::of(isa, url);
    let tail = tail_without_fragment(first, url)?;
    // The host must end within the first chunk, and at no port or userinfo.
    let ends = first.any_of(*b"/:@") >> host_start;
    let path_start = (host_start + ends.trailing_zeros() as usize).min(tail.path_end);
    let is_plain =
        (path_start < CHUNK) & !matches!(url[path_start.min(url.len() - 1)], b':' | b'@');
    let (scheme_end, authority_start, host_end) =
        (host_start - "://".len(), host_start, path_start);
    let head = Head { scheme_end, authority_start, host_start, host_end, path_start };
    ((is_https | is_http) & is_plain).then_some((head, tail))
}

/// Reads whole chunks from the URL's end backwards, until the `first` covers the rest. `None` for the
/// few URLs that have a `#`.
///
/// Whether a URL has a second chunk, or a query, is hard to predict. So neither takes a branch: one
/// that is too short reads zeros in the place of its last chunk.
#[inline(always)]
fn tail_without_fragment<I: Isa>(first: Window<I>, url: &[u8]) -> Option<Tail> {
    let (isa, mut tail) = (first.isa, Tail::empty(url.len()));
    let mut has_hash = isa.has_any(first.chunk, [b'#']);
    tail.escaped = isa.has_any(first.chunk, [b'%']);
    let first_or = |mask: u64, at: usize, later: usize| {
        select_unpredictable(mask == 0, later, at + mask.trailing_zeros() as usize)
    };
    let mut rest = select_unpredictable(url.len() >= CHUNK, url, &[0; CHUNK]);
    while let Some((before, bytes)) = rest.split_last_chunk() {
        let chunk = isa.load(bytes);
        tail.path_end = first_or(isa.equal(chunk, b'?'), before.len(), tail.path_end);
        tail.escaped |= isa.has_any(chunk, [b'%']);
        has_hash |= isa.has_any(chunk, [b'#']);
        rest = before;
    }
    tail.path_end = first_or(first.equal(b'?'), 0, tail.path_end);
    (!has_hash).then_some(tail)
}

/// A task of its own, which keeps the common case above small.
struct ByGrammar<'a> {
    url: &'a [u8],
    reading: Reading,
}

impl Task for ByGrammar<'_> {
    type Output = Cuts;

    fn scalar(self) -> Cuts {
        scalar::split(self.url, self.reading)
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) -> Cuts {
        let Self { url, reading } = self;
        let tail = tails::of_url(Window::of(isa, url), url, 0..url.len());
        let head = grammar::head(ChunkSearch { isa, text: url }, url, tail.path_end, reading);
        Cuts::new(head, tail, url.len())
    }
}
