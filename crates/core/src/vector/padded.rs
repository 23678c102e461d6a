//! Gives a whole chunk at any position of a buffer, even near its end.

use crate::isa::{CHUNK, Reach};

/// A buffer that seems to go on with zeros.
#[derive(Clone, Copy)]
pub(super) struct Padded<'a> {
    reach: Reach<'a, CHUNK>,
    /// A copy of the buffer from `end_start` on, then zeros.
    end: &'a [u8; 2 * CHUNK],
    end_start: usize,
}

impl<'a> Padded<'a> {
    /// `zeros` becomes the copy of the buffer's end.
    #[inline(always)]
    pub fn new(text: &'a [u8], zeros: &'a mut [u8; 2 * CHUNK]) -> Self {
        let end_start = text.len().saturating_sub(CHUNK);
        zeros[..text.len() - end_start].copy_from_slice(&text[end_start..]);
        Self { reach: Reach::new(text), end: zeros, end_start }
    }

    /// The 64 bytes at `position`, which must not be past the end of the buffer.
    #[inline(always)]
    pub fn chunk(self, position: u32) -> &'a [u8; CHUNK] {
        match self.reach.get(position) {
            Some(bytes) => bytes,
            None => {
                self.end[position as usize - self.end_start..].first_chunk().expect("in the buffer")
            }
        }
    }
}
