//! What an instruction set provides, and the work that is run on one.

use super::lanes::LaneOps;
use super::positions::positions_by_bit;
use crate::ByteSet;

/// Bytes in a block. A mask has one bit for each, the lowest for the first.
pub(crate) const BLOCK: usize = 64;
pub(crate) const HALF: usize = BLOCK / 2;

/// Work that is written twice: without vectors, and once for all instruction sets.
pub(crate) trait Task {
    type Output;

    fn scalar(self) -> Self::Output;

    /// Must be `#[inline(always)]`, with all that it calls, to be compiled for the instruction set.
    fn vector(self, isa: impl Isa) -> Self::Output;
}

/// The primitives of an instruction set. A value proves that the CPU has it.
pub(crate) trait Isa: LaneOps {
    /// 64 bytes in registers.
    type Block: Copy;

    /// Runs a task in a function of its own, compiled for this instruction set.
    fn run<T: Task>(self, task: T) -> T::Output;

    fn load(self, bytes: &[u8; BLOCK]) -> Self::Block;

    fn load_halves(self, low: &[u8; HALF], high: &[u8; HALF]) -> Self::Block;

    fn equal(self, block: Self::Block, byte: u8) -> u64;

    /// `bytes` must be ASCII, and differ in their low nibbles.
    fn any_of<const N: usize>(self, block: Self::Block, bytes: [u8; N]) -> u64;

    /// Whether `any_of` would find a byte.
    #[inline(always)]
    fn has_any<const N: usize>(self, block: Self::Block, bytes: [u8; N]) -> bool {
        self.any_of(block, bytes) != 0
    }

    /// The bytes that `set` lists, whether or not it is their complement.
    fn listed(self, block: Self::Block, set: &ByteSet) -> u64;

    /// Loads at most 64 bytes, if an instruction can do so without touching those that follow.
    #[inline(always)]
    fn load_masked(self, _bytes: &[u8]) -> Option<Self::Block> {
        None
    }

    /// Writes `base` plus the index of each set bit, then rubbish. Writing `GROUP` positions
    /// whether or not they exist spares a branch that would depend on the data.
    #[inline(always)]
    fn positions<const GROUP: usize>(self, mask: u64, base: u32, out: &mut [u32; BLOCK]) {
        positions_by_bit::<GROUP>(mask, base, out);
    }
}
