//! From the bits of a mask to their positions.

use super::hints::rarely;

/// Writes the lowest bit's position and clears that bit, `EAGER` times, and then for any others.
///
/// ```text
/// mask                 ..1..1.1    position 2
/// mask - 1             11...1.1
/// mask & (mask - 1)    .....1.1    position 5 is next
/// ```
#[inline(always)]
pub(super) fn positions_by_bit<const EAGER: usize>(mut mask: u64, base: u32, out: &mut [u32; 64]) {
    let (eager, rest) = out.split_at_mut(EAGER);
    for position in eager {
        // SAFETY: the pointer comes from a reference. A volatile store keeps the compiler from
        // assembling these in a vector, which takes longer.
        unsafe { std::ptr::from_mut(position).write_volatile(base + mask.trailing_zeros()) };
        mask &= mask.wrapping_sub(1);
    }
    if mask != 0 {
        rarely();
        for position in rest.iter_mut().take(mask.count_ones() as usize) {
            *position = base + mask.trailing_zeros();
            mask &= mask - 1;
            rarely();
        }
    }
}
