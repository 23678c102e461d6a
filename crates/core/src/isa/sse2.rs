use std::arch::x86_64::*;

use bytemuck::cast;

use super::{BLOCK, HALF, Isa};
use crate::ByteSet;
use crate::kernel::Task;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sse2(());

impl Sse2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("sse2").then_some(Self(()))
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
    type Block = [__m128i; 4];

    #[inline(never)]
    fn run<T: Task>(self, task: T) -> T::Output {
        task.vector(self)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; BLOCK]) -> Self::Block {
        cast(*bytes)
    }

    #[inline(always)]
    fn load_halves(self, low: &[u8; HALF], high: &[u8; HALF]) -> Self::Block {
        let ([a, b], [c, d]): ([__m128i; 2], [__m128i; 2]) = (cast(*low), cast(*high));
        [a, b, c, d]
    }

    #[inline(always)]
    fn equal(self, block: Self::Block, byte: u8) -> u64 {
        self.any_of(block, [byte])
    }

    #[inline(always)]
    fn any_of<const N: usize>(self, block: Self::Block, bytes: [u8; N]) -> u64 {
        // SAFETY: `self` proves SSE2.
        unsafe {
            let mut matches = [_mm_setzero_si128(); 4];
            for byte in bytes {
                for (found, quarter) in matches.iter_mut().zip(block) {
                    let equal = _mm_cmpeq_epi8(quarter, _mm_set1_epi8(byte as i8));
                    *found = _mm_or_si128(*found, equal);
                }
            }
            self.mask(matches)
        }
    }

    #[inline(always)]
    fn listed(self, block: Self::Block, set: &ByteSet) -> u64 {
        // SAFETY: `self` proves SSE2.
        unsafe {
            let mut matches = [_mm_setzero_si128(); 4];
            for &(first, len) in set.runs() {
                // Moving the run to the lowest signed values lets one comparison test both ends.
                let shift = _mm_set1_epi8((0x80 - first) as i8);
                let end = _mm_set1_epi8(len.wrapping_add(0x80) as i8);
                for (found, quarter) in matches.iter_mut().zip(block) {
                    let inside = _mm_cmplt_epi8(_mm_add_epi8(quarter, shift), end);
                    *found = _mm_or_si128(*found, inside);
                }
            }
            self.mask(matches)
        }
    }
}
