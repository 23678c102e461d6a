//! The primitives for AVX2: a chunk is two vectors of 32 bytes.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::lanes::float::{EXPONENT_BIAS, EXPONENT_MASK, FRACTION_BITS};
use super::lanes::{LaneOps, direct_lane_ops};
use super::nibbles::{HIGH_NIBBLE_BITS, by_low_nibble};
use super::traits::{CHUNK, HALF, Isa, Task};
use crate::ByteSet;

// A shuffle's control has two bits for each place, and is read from the right.
const EVEN_LANES: i32 = 0b10_00_10_00;
const ODD_LANES: i32 = 0b11_01_11_01;
const SWAP_MIDDLE: i32 = 0b11_01_10_00;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2(());

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[inline(never)]
fn enter<T: Task>(isa: Avx2, task: T) -> T::Output {
    task.vector(isa)
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// The mask of the bytes at which two chunks agree.
    #[inline(always)]
    fn agree(self, left: [__m256i; 2], right: [__m256i; 2]) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(left[0], right[0])) as u32;
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(left[1], right[1])) as u32;
            u64::from(low) | u64::from(high) << 32
        }
    }

    /// Looks up each index's low nibble. An index above 127 gives 0.
    #[inline(always)]
    fn look_up(self, table: [u8; 16], indices: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(table)), indices) }
    }
}

impl Isa for Avx2 {
    type Chunk = [__m256i; 2];

    #[inline(always)]
    fn run<T: Task>(self, task: T) -> T::Output {
        // SAFETY: `self` comes from `detect`, which found every feature that `enter` enables.
        unsafe { enter(self, task) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; CHUNK]) -> Self::Chunk {
        cast(*bytes)
    }

    #[inline(always)]
    fn load_halves(self, low: &[u8; HALF], high: &[u8; HALF]) -> Self::Chunk {
        [cast(*low), cast(*high)]
    }

    #[inline(always)]
    fn equal(self, chunk: Self::Chunk, byte: u8) -> u64 {
        // SAFETY: `self` proves AVX2.
        self.agree(chunk, [unsafe { _mm256_set1_epi8(byte as i8) }; 2])
    }

    #[inline(always)]
    fn any_of<const N: usize>(self, chunk: Self::Chunk, bytes: [u8; N]) -> u64 {
        let table = by_low_nibble(bytes);
        self.agree(chunk, [self.look_up(table, chunk[0]), self.look_up(table, chunk[1])])
    }

    #[inline(always)]
    fn has_any<const N: usize>(self, [low, high]: Self::Chunk, bytes: [u8; N]) -> bool {
        let table = by_low_nibble(bytes);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let in_low = _mm256_cmpeq_epi8(low, self.look_up(table, low));
            let in_high = _mm256_cmpeq_epi8(high, self.look_up(table, high));
            _mm256_movemask_epi8(self.or(in_low, in_high)) != 0
        }
    }

    #[inline(always)]
    fn listed(self, mut chunk: Self::Chunk, set: &ByteSet) -> u64 {
        for half in &mut chunk {
            // SAFETY: `self` proves AVX2.
            *half = unsafe {
                let high = _mm256_and_si256(_mm256_srli_epi16::<4>(*half), _mm256_set1_epi8(15));
                let bit = self.look_up(HIGH_NIBBLE_BITS, high);
                _mm256_and_si256(self.look_up(set.by_nibble, *half), bit)
            };
        }
        !self.equal(chunk, 0)
    }
}

impl LaneOps for Avx2 {
    type Vector = __m256i;

    direct_lane_ops! {
        lanes = 8;
        add = _mm256_add_epi32, sub = _mm256_sub_epi32, and = _mm256_and_si256,
        or = _mm256_or_si256, min = _mm256_min_epu32, same = _mm256_cmpeq_epi32
    }

    #[inline(always)]
    fn unzip(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        // The shuffle stays within each half, so the pairs in the middle must then swap:
        //     a0 a2  b0 b2  a4 a6  b4 b6   ->   a0 a2  a4 a6  b0 b2  b4 b6
        // SAFETY: `self` proves AVX2.
        unsafe {
            let even = cast(_mm256_shuffle_ps::<EVEN_LANES>(cast(a), cast(b)));
            let odd = cast(_mm256_shuffle_ps::<ODD_LANES>(cast(a), cast(b)));
            [
                _mm256_permute4x64_epi64::<SWAP_MIDDLE>(even),
                _mm256_permute4x64_epi64::<SWAP_MIDDLE>(odd),
            ]
        }
    }

    #[inline(always)]
    fn trailing_zeros(self, a: __m256i) -> __m256i {
        let lowest = self.and(a, self.sub(self.splat(0), a));
        // SAFETY: `self` proves AVX2.
        let exponent =
            unsafe { _mm256_srli_epi32::<FRACTION_BITS>(cast(_mm256_cvtepi32_ps(lowest))) };
        self.and(self.sub(exponent, self.splat(EXPONENT_BIAS)), self.splat(EXPONENT_MASK))
    }

    #[inline(always)]
    fn lane_bits(self, comparison: __m256i) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_ps(cast(comparison)) as u32 }
    }
}
