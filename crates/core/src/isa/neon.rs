//! The primitives for NEON: a chunk is four interleaved vectors of 16 bytes.

use std::arch::aarch64::*;
use std::ops::Range;

use super::lanes::{LaneOps, direct_lane_ops};
use super::nibbles::{HIGH_NIBBLE_BITS, by_low_nibble};
use super::traits::{CHUNK, HALF, Isa, Task};
use crate::ByteSet;

/// The 32 bytes from the space to `?`, which one table can cover.
const PUNCTUATION: Range<u8> = 0x20..0x40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neon(());

#[target_feature(enable = "neon")]
#[inline(never)]
fn enter<T: Task>(isa: Neon, task: T) -> T::Output {
    task.vector(isa)
}

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    /// NEON has no movemask. A chunk is held interleaved, with byte `4 * i + k` in lane `i` of
    /// vector `k`, so three inserts gather each lane's four bits and a narrowing shift packs them.
    ///
    /// ```text
    /// lane 0    aaaaaaaa bbbbbbbb cccccccc dddddddd  ->  abcdabcd
    /// lane 1    eeeeeeee ffffffff gggggggg hhhhhhhh  ->  efghefgh
    /// mask      the second half of one and the first of the other: abcdefgh
    /// ```
    #[inline(always)]
    fn mask(self, [a, b, c, d]: [uint8x16_t; 4]) -> u64 {
        // SAFETY: `self` proves NEON.
        unsafe {
            let high_nibbles = vsriq_n_u8::<2>(vsriq_n_u8::<1>(d, c), vsriq_n_u8::<1>(b, a));
            let both_nibbles = vsriq_n_u8::<4>(high_nibbles, high_nibbles);
            let packed = vshrn_n_u16::<4>(vreinterpretq_u16_u8(both_nibbles));
            vget_lane_u64::<0>(vreinterpret_u64_u8(packed))
        }
    }

    #[inline(always)]
    fn matches<const N: usize>(
        self,
        mut chunk: [uint8x16_t; 4],
        bytes: [u8; N],
    ) -> [uint8x16_t; 4] {
        if bytes.iter().all(|byte| PUNCTUATION.contains(byte)) {
            return self.matches_punctuation(chunk, bytes);
        }
        for quarter in &mut chunk {
            // SAFETY: `self` proves NEON.
            *quarter = unsafe { vceqq_u8(*quarter, self.look_up(by_low_nibble(bytes), *quarter)) };
        }
        chunk
    }

    /// A table of 32 entries holds the answers themselves, and an index past its end gives 0.
    ///
    /// ```text
    /// text          a    ?    /    #     with the table for ?#%
    /// less 0x20     65   31   15   3
    /// looked up     0    255  0    255
    /// ```
    #[inline(always)]
    fn matches_punctuation<const N: usize>(
        self,
        mut chunk: [uint8x16_t; 4],
        bytes: [u8; N],
    ) -> [uint8x16_t; 4] {
        let mut table = [0; 32];
        for byte in bytes {
            table[usize::from(byte - PUNCTUATION.start)] = u8::MAX;
        }
        let [low, high] = bytemuck::cast(table);
        for quarter in &mut chunk {
            // SAFETY: `self` proves NEON.
            *quarter = unsafe {
                let indices = vsubq_u8(*quarter, vdupq_n_u8(PUNCTUATION.start));
                vqtbl2q_u8(uint8x16x2_t(low, high), indices)
            };
        }
        chunk
    }

    /// Looks up each byte's low nibble.
    #[inline(always)]
    fn look_up(self, table: [u8; 16], bytes: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves NEON, and the table has the 16 bytes that are loaded.
        unsafe { vqtbl1q_u8(vld1q_u8(table.as_ptr()), vandq_u8(bytes, vdupq_n_u8(15))) }
    }
}

impl Isa for Neon {
    type Chunk = [uint8x16_t; 4];

    #[inline(always)]
    fn run<T: Task>(self, task: T) -> T::Output {
        // SAFETY: `self` comes from `detect`, which found NEON.
        unsafe { enter(self, task) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; CHUNK]) -> Self::Chunk {
        // SAFETY: `self` proves NEON, and the array has the 64 bytes that are loaded.
        let uint8x16x4_t(a, b, c, d) = unsafe { vld4q_u8(bytes.as_ptr()) };
        [a, b, c, d]
    }

    #[inline(always)]
    fn load_halves(self, low: &[u8; HALF], high: &[u8; HALF]) -> Self::Chunk {
        // SAFETY: `self` proves NEON, and each array has the 32 bytes that are loaded.
        unsafe {
            let uint8x16x2_t(low_even, low_odd) = vld2q_u8(low.as_ptr());
            let uint8x16x2_t(high_even, high_odd) = vld2q_u8(high.as_ptr());
            [
                vuzp1q_u8(low_even, high_even),
                vuzp1q_u8(low_odd, high_odd),
                vuzp2q_u8(low_even, high_even),
                vuzp2q_u8(low_odd, high_odd),
            ]
        }
    }

    #[inline(always)]
    fn equal(self, mut chunk: Self::Chunk, byte: u8) -> u64 {
        for quarter in &mut chunk {
            // SAFETY: `self` proves NEON.
            *quarter = unsafe { vceqq_u8(*quarter, vdupq_n_u8(byte)) };
        }
        self.mask(chunk)
    }

    #[inline(always)]
    fn any_of<const N: usize>(self, chunk: Self::Chunk, bytes: [u8; N]) -> u64 {
        self.mask(self.matches(chunk, bytes))
    }

    #[inline(always)]
    fn has_any<const N: usize>(self, chunk: Self::Chunk, bytes: [u8; N]) -> bool {
        let [a, b, c, d] = self.matches(chunk, bytes);
        // SAFETY: `self` proves NEON.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u8(vorrq_u8(vorrq_u8(a, b), vorrq_u8(c, d)))) != 0 }
    }

    #[inline(always)]
    fn listed(self, mut chunk: Self::Chunk, set: &ByteSet) -> u64 {
        for quarter in &mut chunk {
            // SAFETY: `self` proves NEON.
            *quarter = unsafe {
                let bit = self.look_up(HIGH_NIBBLE_BITS, vshrq_n_u8::<4>(*quarter));
                vtstq_u8(self.look_up(set.by_nibble, *quarter), bit)
            };
        }
        self.mask(chunk)
    }
}

impl LaneOps for Neon {
    type Vector = uint32x4_t;

    direct_lane_ops! {
        lanes = 4;
        add = vaddq_u32, sub = vsubq_u32, and = vandq_u32, or = vorrq_u32, min = vminq_u32,
        same = vceqq_u32
    }

    #[inline(always)]
    fn unzip(self, a: uint32x4_t, b: uint32x4_t) -> [uint32x4_t; 2] {
        // SAFETY: `self` proves NEON.
        unsafe { [vuzp1q_u32(a, b), vuzp2q_u32(a, b)] }
    }

    #[inline(always)]
    fn trailing_zeros(self, a: uint32x4_t) -> uint32x4_t {
        // SAFETY: `self` proves NEON.
        unsafe { vclzq_u32(vreinterpretq_u32_u8(vrbitq_u8(vrev32q_u8(vreinterpretq_u8_u32(a))))) }
    }

    #[inline(always)]
    fn lane_bits(self, comparison: uint32x4_t) -> u32 {
        // SAFETY: `self` proves NEON.
        unsafe { vaddvq_u32(self.and(comparison, self.load_lanes(&[1, 2, 4, 8]))) }
    }
}
