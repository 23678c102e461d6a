//! Hints to the compiler and the CPU, which change no result.

/// Asks for the memory some way past `bytes`, which a scan will reach soon.
#[inline(always)]
pub(crate) fn prefetch_ahead(bytes: &[u8]) {
    const DISTANCE: usize = 4096;
    prefetch(bytes, DISTANCE);
}

/// Asks for the memory at `position` of `bytes`, which may be past their end.
#[inline(always)]
pub(crate) fn prefetch(bytes: &[u8], position: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address reads and faults nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(position).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (bytes, position);
}

/// Marks a branch as unlikely. Being opaque, it also keeps the compiler from turning the loop
/// around it into gathers, which are slower than plain loads.
#[cold]
#[inline(always)]
pub(crate) fn rarely() {
    std::hint::black_box(());
}
