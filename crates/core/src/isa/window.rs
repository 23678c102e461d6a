//! Loads up to 64 bytes, even where the buffer ends before a whole chunk does.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::traits::{CHUNK, Isa};

const QUARTER: usize = CHUNK / 4;

/// The mask of a chunk's first `len` bytes, or of them all.
#[inline(always)]
pub(crate) fn first_bits(len: usize) -> u64 {
    select_unpredictable(len < CHUNK, !(u64::MAX << (len % CHUNK)), u64::MAX)
}

/// Up to 64 bytes in registers, loaded without reading outside their buffer.
#[derive(Clone, Copy)]
pub(crate) struct Window<I: Isa> {
    pub isa: I,
    pub chunk: I::Chunk,
    /// A bit for each of the window's bytes that is at its own position in the chunk.
    in_place: u64,
    /// A bit for each of the others, which are `shift` too far on.
    shifted: u64,
    shift: u32,
}

impl<I: Isa> Window<I> {
    /// The first 64 bytes of `text[range]`, or all of them.
    #[inline(always)]
    pub fn at(isa: I, text: &[u8], range: Range<usize>) -> Self {
        match text[range.start..].first_chunk() {
            Some(bytes) => Self::new(isa, isa.load(bytes), range.end - range.start),
            None => Self::short(isa, &text[range]),
        }
    }

    /// The first 64 of `bytes`, or all of them, for when either is as likely.
    #[inline(always)]
    pub fn of(isa: I, bytes: &[u8]) -> Self {
        Self::short(isa, &bytes[..bytes.len().min(CHUNK)])
    }

    /// All of `bytes`, which are at most 64.
    #[inline(always)]
    pub fn short(isa: I, bytes: &[u8]) -> Self {
        match isa.load_masked(bytes) {
            Some(chunk) => Self::new(isa, chunk, bytes.len()),
            None => Self::from_quarters(isa, bytes),
        }
    }

    /// The first `len` bytes of a chunk.
    #[inline(always)]
    pub fn new(isa: I, chunk: I::Chunk, len: usize) -> Self {
        Self { isa, chunk, in_place: first_bits(len), shifted: 0, shift: 0 }
    }

    /// Loads 16 to 64 bytes without a branch: a quarter that would pass their end moves back.
    ///
    /// ```text
    /// quarter     0        1        2        3         for 40 bytes
    /// holds       0..16    16..32   24..40   24..40
    /// in_place    1111     1111     ....     ....      a digit stands for four bits
    /// shifted     ....     ....     ....     1111      48..64 less a shift of 24 is 24..40
    /// ```
    #[inline(always)]
    fn from_quarters(isa: I, bytes: &[u8]) -> Self {
        let mut quarters = [[0; QUARTER]; 4];
        let Some(last) = bytes.len().checked_sub(QUARTER) else {
            quarters[0][..bytes.len()].copy_from_slice(bytes);
            return Self::new(isa, isa.load(bytemuck::cast_ref(&quarters)), bytes.len());
        };
        let quarter = |index: usize| -> [u8; QUARTER] {
            *bytes[..bytes.len().min(QUARTER * (index + 1))]
                .last_chunk()
                .expect("there is a quarter")
        };
        let quarters = [quarter(0), quarter(1), quarter(2), quarter(3)];
        Self {
            isa,
            chunk: isa.load(bytemuck::cast_ref(&quarters)),
            in_place: (1 << last.next_multiple_of(QUARTER)) - 1,
            shifted: u64::MAX << (CHUNK - QUARTER),
            shift: (CHUNK - bytes.len()) as u32,
        }
    }

    /// Turns a mask of the chunk into a mask of the window's bytes.
    ///
    /// ```text
    /// chunk       a/b.c/d/    the window is a/b.c, and the rest is the next URL's
    /// mask        .1...1.1
    /// in_place    11111...
    /// result      .1......
    /// ```
    #[inline(always)]
    pub fn in_order(self, mask: u64) -> u64 {
        (mask & self.in_place) | (mask & self.shifted) >> self.shift
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        self.in_order(self.isa.equal(self.chunk, byte))
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(self, bytes: [u8; N]) -> u64 {
        self.in_order(self.isa.any_of(self.chunk, bytes))
    }
}
