//! What an instruction set provides, and the work that is run on one.

use super::lanes::LaneOps;
use super::positions::positions_by_bit;
use crate::ByteSet;

/// Bytes in a chunk. A mask has one bit for each, the lowest for the first.
pub(crate) const CHUNK: usize = 64;
pub(crate) const HALF: usize = CHUNK / 2;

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
    type Chunk: Copy;

    /// Runs a task in a function of its own, compiled for this instruction set.
    fn run<T: Task>(self, task: T) -> T::Output;

    fn load(self, bytes: &[u8; CHUNK]) -> Self::Chunk;

    /// Joins bytes from two places, so that one comparison serves two URLs.
    fn load_halves(self, low: &[u8; HALF], high: &[u8; HALF]) -> Self::Chunk;

    /// The mask of the bytes that are `byte`.
    fn equal(self, chunk: Self::Chunk, byte: u8) -> u64;

    /// The mask of the bytes that are among `bytes`, which must be ASCII, and differ in their
    /// low nibbles.
    fn any_of<const N: usize>(self, chunk: Self::Chunk, bytes: [u8; N]) -> u64;

    /// Whether `any_of` would find a byte.
    #[inline(always)]
    fn has_any<const N: usize>(self, chunk: Self::Chunk, bytes: [u8; N]) -> bool {
        self.any_of(chunk, bytes) != 0
    }

    /// The bytes that `set` lists, whether or not it is their complement.
    fn listed(self, chunk: Self::Chunk, set: &ByteSet) -> u64;

    /// Loads at most 64 bytes, if an instruction can do so without touching those that follow.
    #[inline(always)]
    fn load_masked(self, _bytes: &[u8]) -> Option<Self::Chunk> {
        None
    }

    /// Writes `base` plus the index of each set bit, then rubbish. Writing `EAGER` positions
    /// whether or not they exist spares a branch that would depend on the data.
    #[inline(always)]
    fn positions<const EAGER: usize>(self, mask: u64, base: u32, out: &mut [u32; CHUNK]) {
        positions_by_bit::<EAGER>(mask, base, out);
    }
}
