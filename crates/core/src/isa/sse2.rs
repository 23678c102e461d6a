//! The primitives for SSE2: a chunk is four vectors of 16 bytes.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::lanes::float::{EXPONENT_BIAS, EXPONENT_MASK, FRACTION_BITS};
use super::lanes::{LaneOps, direct_lane_ops};
use super::traits::{CHUNK, HALF, Isa, Task};
use crate::byte_set::{ByteRange, ByteSet};

// A shuffle's control has two bits for each place, and is read from the right.
const EVEN_LANES: i32 = 0b10_00_10_00;
const ODD_LANES: i32 = 0b11_01_11_01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sse2(());

impl Sse2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("sse2").then_some(Self(()))
    }

    #[inline(always)]
    fn matches<const N: usize>(self, chunk: [__m128i; 4], bytes: [u8; N]) -> [__m128i; 4] {
        let mut matches = [self.splat(0); 4];
        for byte in bytes {
            for (found, quarter) in matches.iter_mut().zip(chunk) {
                // SAFETY: `self` proves SSE2.
                *found = self.or(*found, unsafe { _mm_cmpeq_epi8(quarter, cast([byte; 16])) });
            }
        }
        matches
    }

    #[inline(always)]
    fn mask(self, matches: [__m128i; 4]) -> u64 {
        let mut mask = 0;
        for (index, quarter) in matches.into_iter().enumerate() {
            // SAFETY: `self` proves SSE2.
            mask |= u64::from(unsafe { _mm_movemask_epi8(quarter) } as u32) << (16 * index);
        }
        mask
    }
}

impl Isa for Sse2 {
    type Chunk = [__m128i; 4];

    #[inline(never)]
    fn run<T: Task>(self, task: T) -> T::Output {
        task.vector(self)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; CHUNK]) -> Self::Chunk {
        cast(*bytes)
    }

    #[inline(always)]
    fn load_halves(self, low: &[u8; HALF], high: &[u8; HALF]) -> Self::Chunk {
        let ([a, b], [c, d]): ([__m128i; 2], [__m128i; 2]) = (cast(*low), cast(*high));
        [a, b, c, d]
    }

    #[inline(always)]
    fn equal(self, chunk: Self::Chunk, byte: u8) -> u64 {
        self.any_of(chunk, [byte])
    }

    #[inline(always)]
    fn any_of<const N: usize>(self, chunk: Self::Chunk, bytes: [u8; N]) -> u64 {
        self.mask(self.matches(chunk, bytes))
    }

    #[inline(always)]
    fn has_any<const N: usize>(self, chunk: Self::Chunk, bytes: [u8; N]) -> bool {
        let [a, b, c, d] = self.matches(chunk, bytes);
        // SAFETY: `self` proves SSE2.
        unsafe { _mm_movemask_epi8(self.or(self.or(a, b), self.or(c, d))) != 0 }
    }

    #[inline(always)]
    fn listed(self, chunk: Self::Chunk, set: &ByteSet) -> u64 {
        // SAFETY: `self` proves SSE2.
        unsafe {
            let mut matches = [_mm_setzero_si128(); 4];
            for &ByteRange { first, len } in set.ranges() {
                // Moving the range to the lowest signed values lets one comparison test both ends:
                //     byte       /     0     9     :      for the range 0 to 9
                //     moved    127  -128  -119  -118      inside if less than -118
                let shift = _mm_set1_epi8((0x80 - first) as i8);
                let end = _mm_set1_epi8(len.wrapping_add(0x80) as i8);
                for (found, quarter) in matches.iter_mut().zip(chunk) {
                    let inside = _mm_cmplt_epi8(_mm_add_epi8(quarter, shift), end);
                    *found = _mm_or_si128(*found, inside);
                }
            }
            self.mask(matches)
        }
    }
}

impl LaneOps for Sse2 {
    type Vector = __m128i;

    direct_lane_ops! {
        lanes = 4;
        add = _mm_add_epi32, sub = _mm_sub_epi32, and = _mm_and_si128, or = _mm_or_si128,
        same = _mm_cmpeq_epi32
    }

    #[inline(always)]
    fn unzip(self, a: __m128i, b: __m128i) -> [__m128i; 2] {
        let (a, b) = (cast(a), cast(b));
        // SAFETY: `self` proves SSE2.
        unsafe {
            [cast(_mm_shuffle_ps::<EVEN_LANES>(a, b)), cast(_mm_shuffle_ps::<ODD_LANES>(a, b))]
        }
    }

    #[inline(always)]
    fn min(self, a: __m128i, b: __m128i) -> __m128i {
        // SSE2 compares signed lanes only. Flipping the top bit keeps the unsigned order.
        let bias = self.splat(1 << 31);
        // SAFETY: `self` proves SSE2.
        unsafe {
            let is_less = _mm_cmplt_epi32(_mm_xor_si128(a, bias), _mm_xor_si128(b, bias));
            self.or(self.and(is_less, a), _mm_andnot_si128(is_less, b))
        }
    }

    #[inline(always)]
    fn trailing_zeros(self, a: __m128i) -> __m128i {
        let lowest = self.and(a, self.sub(self.splat(0), a));
        // SAFETY: `self` proves SSE2.
        let exponent = unsafe { _mm_srli_epi32::<FRACTION_BITS>(cast(_mm_cvtepi32_ps(lowest))) };
        self.and(self.sub(exponent, self.splat(EXPONENT_BIAS)), self.splat(EXPONENT_MASK))
    }

    #[inline(always)]
    fn lane_bits(self, comparison: __m128i) -> u32 {
        // SAFETY: `self` proves SSE2.
        unsafe { _mm_movemask_ps(cast(comparison)) as u32 }
    }
}
