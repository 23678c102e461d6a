//! Splits one URL, for callers that have no more at hand.

use super::search::Blocks;
use super::tails::{self, RARE};
use crate::cuts::{Head, Tail};
use crate::isa::{BLOCK, Isa, Task, Window};
use crate::{Cuts, Reading, grammar, scalar};

/// A shorter URL would need a padded copy, and a call that costs the others their registers.
const SHORTEST: usize = 16;

/// Takes `http(s)://host/path` from its first and last block, and leaves the rest to the grammar.
#[inline(always)]
pub(crate) fn split(isa: impl Isa, url: &[u8], reading: Reading) -> Cuts {
    let length = url.len();
    if (SHORTEST..=2 * BLOCK).contains(&length)
        && let Some(first_bytes) = url.first_chunk()
    {
        let word = u64::from_le_bytes(*first_bytes);
        let is_secure = word == u64::from_le_bytes(*b"https://");
        let is_plain = word << 8 == u64::from_le_bytes(*b"\0http://");
        let host_start = 7 + usize::from(is_secure);

        let first = Window::of(isa, url);
        let last = Window::of(isa, &url[length - length.min(BLOCK)..]);
        let mut tail = Tail { path_end: length, query_end: length, escaped: false };
        if first.any_of(RARE) | last.any_of(RARE) != 0 {
            tail = tails::of_url(first, url, 0..length);
        }
        let after_prefix = |mask: u64| host_start + (mask >> host_start).trailing_zeros() as usize;
        let path_start = after_prefix(first.equal(b'/')).min(tail.path_end);
        if (is_secure | is_plain) && path_start <= after_prefix(first.any_of(*b":@")).min(BLOCK) {
            let (scheme_end, authority_start, host_end) = (host_start - 3, host_start, path_start);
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
        let head = grammar::head(Blocks { isa, text: url }, url, tail.path_end, reading);
        Cuts::new(head, tail, url.len())
    }
}
