//! What the algorithm needs from an instruction set. All `unsafe` code is in this module.
//!
//! A value of an [`Isa`] type exists only once the CPU is known to have its features, which makes
//! its intrinsics sound to call. Loads take array references, so they cannot leave a slice.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod reach;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod window;

pub(crate) use lanes::Lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
pub(crate) use neon::Neon;
pub(crate) use reach::Reach;
pub(crate) use window::Window;
#[cfg(target_arch = "x86_64")]
pub(crate) use {avx2::Avx2, avx512::Avx512, sse2::Sse2};

use crate::ByteSet;
use crate::kernel::Task;

/// Bytes in a block. A mask has one bit for each, the lowest for the first.
pub(crate) const BLOCK: usize = 64;
pub(crate) const HALF: usize = BLOCK / 2;

/// For each high nibble of an ASCII byte, its bit in [`ByteSet::by_nibble`].
const HIGH_NIBBLE_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

pub(crate) trait Isa: lanes::LaneOps {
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

    /// Loads at most 64 bytes.
    #[inline(always)]
    fn load_short(self, bytes: &[u8]) -> Window<Self> {
        Window::from_quarters(self, bytes)
    }

    /// Writes `base` plus the index of each set bit, then rubbish. Writing `GROUP` positions
    /// whether or not they exist spares a branch that would depend on the data.
    #[inline(always)]
    fn positions<const GROUP: usize>(self, mask: u64, base: u32, out: &mut [u32; BLOCK]) {
        positions_by_bit::<GROUP>(mask, base, out);
    }
}

/// Asks for the memory some way past `bytes`, which a scan will reach soon.
#[inline(always)]
pub(crate) fn prefetch_ahead(bytes: &[u8]) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address reads and faults nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(2048).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = bytes;
}

#[inline(always)]
fn positions_by_bit<const GROUP: usize>(mut mask: u64, base: u32, out: &mut [u32; BLOCK]) {
    let (group, rest) = out.split_at_mut(GROUP);
    for position in group {
        // SAFETY: the pointer comes from a reference. A volatile store keeps the compiler from
        // assembling the group in a vector, which takes longer.
        unsafe { std::ptr::from_mut(position).write_volatile(base + mask.trailing_zeros()) };
        mask &= mask.wrapping_sub(1);
    }
    if mask != 0 {
        reach::rarely();
        for position in rest.iter_mut().take(mask.count_ones() as usize) {
            *position = base + mask.trailing_zeros();
            mask &= mask - 1;
            reach::rarely();
        }
    }
}

/// A table in which a byte finds itself under its low nibble exactly if it is one of `bytes`.
#[inline(always)]
fn by_low_nibble<const N: usize>(bytes: [u8; N]) -> [u8; 16] {
    let mut table = [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    for byte in bytes {
        debug_assert!(byte.is_ascii() && table[usize::from(byte & 15)] <= 1);
        table[usize::from(byte & 15)] = byte;
    }
    table
}
