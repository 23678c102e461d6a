use std::ops::Range;

use super::{BLOCK, HALF, Isa};

/// Up to 64 bytes in registers, loaded without reading outside their buffer.
#[derive(Clone, Copy)]
pub(crate) struct Window<I: Isa> {
    pub isa: I,
    pub block: I::Block,
    /// How many bytes the block's halves have in common.
    overlap: u32,
    /// A bit for each byte that belongs to the window.
    keep: u64,
}

impl<I: Isa> Window<I> {
    /// The first 64 bytes of `text[range]`, or all of them.
    #[inline(always)]
    pub fn at(isa: I, text: &[u8], range: Range<usize>) -> Self {
        match text[range.start..].first_chunk() {
            Some(bytes) => Self::new(isa, isa.load(bytes), range.end - range.start),
            None => isa.load_short(&text[range]),
        }
    }

    /// The first `len` bytes of a block.
    #[inline(always)]
    pub fn new(isa: I, block: I::Block, len: usize) -> Self {
        let keep = if len < BLOCK { (1 << len) - 1 } else { u64::MAX };
        Self { isa, block, overlap: 0, keep }
    }

    /// Loads fewer than 64 bytes as two halves that overlap, or else from a padded copy.
    #[inline(always)]
    pub(super) fn from_halves(isa: I, bytes: &[u8]) -> Self {
        if let (Some(low), Some(high)) = (bytes.first_chunk(), bytes.last_chunk()) {
            let overlap = (BLOCK - bytes.len()) as u32;
            return Self { overlap, ..Self::new(isa, isa.load_halves(low, high), bytes.len()) };
        }
        let mut padded = [0; HALF];
        padded[..bytes.len()].copy_from_slice(bytes);
        Self::new(isa, isa.load_halves(&padded, &padded), bytes.len())
    }

    /// Turns a mask of the block into a mask of the window's bytes.
    #[inline(always)]
    pub fn in_order(self, mask: u64) -> u64 {
        const LOW: u64 = u32::MAX as u64;
        ((mask & LOW) | (mask & !LOW) >> self.overlap) & self.keep
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        self.in_order(self.isa.equal(self.block, byte))
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(self, bytes: [u8; N]) -> u64 {
        self.in_order(self.isa.any_of(self.block, bytes))
    }
}
