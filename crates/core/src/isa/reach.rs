//! Reads a fixed number of bytes at any position, with a cheap bounds check.

use super::hints::rarely;

/// Reads `N` bytes at any position of a buffer, for the price of one comparison.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a, const N: usize> {
    text: &'a [u8],
    /// How many positions have `N` bytes after them.
    starts: usize,
}

impl<'a, const N: usize> Reach<'a, N> {
    #[inline(always)]
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, starts: text.len().saturating_sub(N - 1) }
    }

    /// The bytes at `position`, or `None` if the buffer ends too soon.
    #[inline(always)]
    pub fn get(self, position: u32) -> Option<&'a [u8; N]> {
        if position as usize >= self.starts {
            rarely();
            return None;
        }
        // SAFETY: `position < len - (N - 1)`, so all `N` bytes lie in `text`.
        Some(unsafe { &*self.text.as_ptr().add(position as usize).cast() })
    }

    /// The same as a copy, or zeros.
    #[inline(always)]
    pub fn read(self, position: u32) -> [u8; N] {
        self.get(position).map_or([0; N], |bytes| *bytes)
    }
}
