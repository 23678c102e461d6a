//! Finds the tail of one URL on its own.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::cuts::Tail;
use crate::isa::{CHUNK, Isa, Window};

/// The tail of `text[url]`, whose first bytes are in `window`.
#[inline(always)]
pub(super) fn of_url<I: Isa>(mut window: Window<I>, text: &[u8], url: Range<usize>) -> Tail {
    let length = url.end - url.start;
    let mut tail = Tail::empty(length);
    let mut at = 0;
    loop {
        let first = |mask: u64| {
            select_unpredictable(mask == 0, length, at + mask.trailing_zeros() as usize)
        };
        let hashes = window.equal(b'#');
        tail.path_end = tail.path_end.min(first(hashes | window.equal(b'?')));
        tail.query_end = tail.query_end.min(first(hashes));
        tail.escaped |= window.equal(b'%') != 0;
        at += CHUNK;
        if at >= length {
            return tail;
        }
        window = Window::at(window.isa, text, url.start + at..url.end);
    }
}
