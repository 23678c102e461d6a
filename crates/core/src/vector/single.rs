//! Splits one URL, for callers that have no more at hand.

use super::marks::MARKING;
use super::search::ChunkSearch;
use super::tails;
use crate::cuts::{Head, Tail};
use crate::isa::{CHUNK, Isa, Task, Window};
use crate::{Cuts, Reading, grammar, scalar};

/// A shorter URL would need a padded copy, and a call that costs the others their registers.
const SHORTEST: usize = 16;

/// Takes `http(s)://host/path` from its first and last chunk, and leaves the rest to the grammar.
#[inline(always)]
pub(crate) fn split(isa: impl Isa, url: &[u8], reading: Reading) -> Cuts {
    let length = url.len();
    if (SHORTEST..=2 * CHUNK).contains(&length)
        && let Some(first_bytes) = url.first_chunk()
    {
        let word = u64::from_le_bytes(*first_bytes);
        let is_https = word == u64::from_le_bytes(*b"https://");
        // The shift drops the eighth byte, which is the host's first.
        let is_http = word << 8 == u64::from_le_bytes(*b"\0http://");
        let host_start = "http://".len() + usize::from(is_https);

        let first = Window::of(isa, url);
        let last = Window::of(isa, &url[length - length.min(CHUNK)..]);
        let mut tail = Tail::empty(length);
        if first.any_of(MARKING) | last.any_of(MARKING) != 0 {
            tail = tails::of_url(first, url, 0..length);
        }
        let after_prefix = |mask: u64| host_start + (mask >> host_start).trailing_zeros() as usize;
        let path_start = after_prefix(first.equal(b'/')).min(tail.path_end);
        // The host must end within the first chunk, and before any port or userinfo shows.
        if (is_https | is_http) && path_start <= after_prefix(first.any_of(*b":@")).min(CHUNK) {
            let (scheme_end, authority_start, host_end) =
                (host_start - "://".len(), host_start, path_start);
            let head = Head { scheme_end, authority_start, host_start, host_end, path_start };
            return Cuts::new(head, tail, length);
        }
    }
    isa.run(ByGrammar { url, reading })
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
