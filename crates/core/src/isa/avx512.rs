//! The primitives for AVX-512, with or without VBMI2: a chunk is one vector.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::Avx2;
use super::hints::rarely;
use super::lanes::float::{EXPONENT_BIAS, FRACTION_BITS};
use super::lanes::{LaneOps, direct_lane_ops};
use super::nibbles::{HIGH_NIBBLE_BITS, by_low_nibble};
use super::positions::positions_by_bit;
use super::traits::{CHUNK, HALF, Isa, Task};
use crate::ByteSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx512<const VBMI2: bool>(());

#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512dq,bmi1,bmi2,lzcnt,popcnt")]
#[inline(never)]
fn enter<T: Task>(isa: impl Isa, task: T) -> T::Output {
    task.vector(isa)
}

#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512dq,bmi1,bmi2,lzcnt,popcnt,avx512vbmi2")]
#[inline(never)]
fn enter_with_vbmi2<T: Task>(isa: impl Isa, task: T) -> T::Output {
    task.vector(isa)
}

/// How many positions are written without asking whether the mask has that many.
const USUAL_BITS: usize = 8;

const BYTE_INDICES: [u8; CHUNK] = {
    let mut indices = [0; CHUNK];
    let mut index = 0;
    while index < CHUNK {
        indices[index] = index as u8;
        index += 1;
    }
    indices
};

impl<const VBMI2: bool> Avx512<VBMI2> {
    pub fn detect() -> Option<Self> {
        let present = Avx2::detect().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512dq")
            && (!VBMI2 || is_x86_feature_detected!("avx512vbmi2"));
        present.then_some(Self(()))
    }

    /// Looks up each index's low nibble. An index above 127 gives 0.
    #[inline(always)]
    fn look_up(self, table: [u8; 16], indices: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F and BW.
        unsafe { _mm512_shuffle_epi8(_mm512_broadcast_i32x4(cast(table)), indices) }
    }
}

impl<const VBMI2: bool> Isa for Avx512<VBMI2> {
    type Chunk = __m512i;

    #[inline(always)]
    fn run<T: Task>(self, task: T) -> T::Output {
        // SAFETY: `self` comes from `detect`, which found every feature that the entry enables.
        unsafe { if VBMI2 { enter_with_vbmi2(self, task) } else { enter(self, task) } }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; CHUNK]) -> __m512i {
        cast(*bytes)
    }

    #[inline(always)]
    fn load_halves(self, low: &[u8; HALF], high: &[u8; HALF]) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(cast(*low)), cast(*high)) }
    }

    #[inline(always)]
    fn equal(self, chunk: __m512i, byte: u8) -> u64 {
        // SAFETY: `self` proves AVX-512 BW.
        unsafe { _mm512_cmpeq_epi8_mask(chunk, _mm512_set1_epi8(byte as i8)) }
    }

    #[inline(always)]
    fn any_of<const N: usize>(self, chunk: __m512i, bytes: [u8; N]) -> u64 {
        // SAFETY: `self` proves AVX-512 BW.
        unsafe { _mm512_cmpeq_epi8_mask(chunk, self.look_up(by_low_nibble(bytes), chunk)) }
    }

    #[inline(always)]
    fn listed(self, chunk: __m512i, set: &ByteSet) -> u64 {
        // SAFETY: `self` proves AVX-512 F and BW.
        unsafe {
            let high = _mm512_and_si512(_mm512_srli_epi16::<4>(chunk), _mm512_set1_epi8(15));
            let bit = self.look_up(HIGH_NIBBLE_BITS, high);
            _mm512_test_epi8_mask(self.look_up(set.by_nibble, chunk), bit)
        }
    }

    #[inline(always)]
    fn load_masked(self, bytes: &[u8]) -> Option<__m512i> {
        // SAFETY: `self` proves AVX-512 BW and BMI2. The mask has at most `bytes.len()` bits, the
        // lowest ones, and a masked load neither reads nor faults on the other bytes.
        let chunk = unsafe {
            let present = _bzhi_u64(u64::MAX, bytes.len() as u32);
            _mm512_maskz_loadu_epi8(present, bytes.as_ptr().cast())
        };
        Some(chunk)
    }

    #[inline(always)]
    fn positions<const EAGER: usize>(self, mask: u64, base: u32, out: &mut [u32; CHUNK]) {
        if !VBMI2 {
            return positions_by_bit::<EAGER>(mask, base, out);
        }
        // SAFETY: `self` proves AVX-512 F, and here VBMI2.
        unsafe {
            // Compressing moves the indices of the set bits to the front:
            //     indices    0 1 2 3 4 5 6 7
            //     mask       . . 1 . . 1 . 1
            //     result     2 5 7 3 4 5 6 7
            // Merging, unlike zeroing, does not wait for the register's last value on Zen 4.
            let all = cast(BYTE_INDICES);
            let mut indices = _mm512_mask_compress_epi8(all, mask, all);
            let first = _mm256_cvtepu8_epi32(_mm512_castsi512_si128(indices));
            let first: [u32; USUAL_BITS] =
                cast(_mm256_add_epi32(first, _mm256_set1_epi32(base as i32)));
            out[..USUAL_BITS].copy_from_slice(&first);
            if mask.count_ones() > USUAL_BITS as u32 {
                rarely();
                for sixteen in out.as_chunks_mut::<16>().0 {
                    let widened = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(indices));
                    *sixteen = cast(self.add(widened, self.splat(base)));
                    indices = _mm512_alignr_epi64::<2>(indices, indices);
                }
            }
        }
    }
}

impl<const VBMI2: bool> LaneOps for Avx512<VBMI2> {
    type Vector = __m512i;

    direct_lane_ops! {
        lanes = 16;
        add = _mm512_add_epi32, sub = _mm512_sub_epi32, and = _mm512_and_si512,
        or = _mm512_or_si512, min = _mm512_min_epu32
    }

    #[inline(always)]
    fn unzip(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        let even = cast([0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30_u32]);
        let odd = self.add(even, self.splat(1));
        // SAFETY: `self` proves AVX-512 F.
        unsafe { [_mm512_permutex2var_epi32(a, even, b), _mm512_permutex2var_epi32(a, odd, b)] }
    }

    #[inline(always)]
    fn same(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F and DQ.
        unsafe { _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b)) }
    }

    #[inline(always)]
    fn trailing_zeros(self, a: __m512i) -> __m512i {
        let lowest = self.and(a, self.sub(self.splat(0), a));
        // SAFETY: `self` proves AVX-512 F.
        let exponent = unsafe {
            _mm512_srli_epi32::<{ FRACTION_BITS as u32 }>(cast(_mm512_cvtepu32_ps(lowest)))
        };
        self.sub(exponent, self.splat(EXPONENT_BIAS))
    }

    #[inline(always)]
    fn lane_bits(self, comparison: __m512i) -> u32 {
        // SAFETY: `self` proves AVX-512 DQ.
        u32::from(unsafe { _mm512_movepi32_mask(comparison) })
    }
}
