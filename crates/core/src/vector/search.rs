//! Searches for one byte, a chunk at a time, on the grammar's behalf.

use crate::grammar::Search;
use crate::isa::{CHUNK, Isa, Window};

/// Searches slices of `text`. Knowing the whole buffer, it can load full chunks for short slices.
#[derive(Clone, Copy)]
pub(super) struct ChunkSearch<'a, I> {
    pub isa: I,
    pub text: &'a [u8],
}

impl<I: Isa> ChunkSearch<'_, I> {
    #[inline(always)]
    fn matches(self, byte: u8, bytes: &[u8], from: usize) -> u64 {
        let start = bytes.as_ptr().addr() - self.text.as_ptr().addr();
        Window::at(self.isa, self.text, start + from..start + bytes.len()).equal(byte)
    }
}

impl<I: Isa> Search for ChunkSearch<'_, I> {
    #[inline(always)]
    fn first(self, byte: u8, bytes: &[u8]) -> Option<usize> {
        let mut from = 0;
        while from < bytes.len() {
            let found = self.matches(byte, bytes, from);
            if found != 0 {
                return Some(from + found.trailing_zeros() as usize);
            }
            from += CHUNK;
        }
        None
    }

    #[inline(always)]
    fn last(self, byte: u8, mut bytes: &[u8]) -> Option<usize> {
        while !bytes.is_empty() {
            let from = bytes.len().saturating_sub(CHUNK);
            let found = self.matches(byte, bytes, from);
            if found != 0 {
                return Some(from + found.ilog2() as usize);
            }
            bytes = &bytes[..from];
        }
        None
    }
}
