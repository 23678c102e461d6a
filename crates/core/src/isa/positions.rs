//! From the bits of a mask to their positions.

use super::hints::rarely;

#[inline(always)]
pub(super) fn positions_by_bit<const GROUP: usize>(mut mask: u64, base: u32, out: &mut [u32; 64]) {
    let (group, rest) = out.split_at_mut(GROUP);
    for position in group {
        // SAFETY: the pointer comes from a reference. A volatile store keeps the compiler from
        // assembling the group in a vector, which takes longer.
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
