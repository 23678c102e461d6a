//! Inflates a whole gzip member with libdeflate, which is quicker than any streaming inflater.
//!
//! Its safe bindings do not tell where the member ends, and that is what proves the next one's start.

#![expect(unsafe_code)]

use std::ptr::NonNull;

use libdeflate_sys as sys;

pub(crate) struct Inflater(NonNull<sys::libdeflate_decompressor>);

impl Inflater {
    pub fn new() -> Option<Self> {
        // SAFETY: it takes no argument, and gives null or a decompressor that is ours alone.
        NonNull::new(unsafe { sys::libdeflate_alloc_decompressor() }).map(Self)
    }

    /// Inflates and checks the member that `input` starts with. Returns its length and that of its
    /// text, or `None` if it is damaged, cut short or too large for `out`.
    pub fn inflate(&mut self, input: &[u8], out: &mut [u8]) -> Option<(usize, usize)> {
        let (mut read, mut written) = (0, 0);
        // SAFETY: the decompressor is live and not shared. Each pointer comes with the length of
        // its slice, and libdeflate stays within those whatever the input holds.
        let status = unsafe {
            sys::libdeflate_gzip_decompress_ex(
                self.0.as_ptr(),
                input.as_ptr().cast(),
                input.len(),
                out.as_mut_ptr().cast(),
                out.len(),
                &raw mut read,
                &raw mut written,
            )
        };
        (status == sys::libdeflate_result_LIBDEFLATE_SUCCESS).then_some((read, written))
    }
}

impl Drop for Inflater {
    fn drop(&mut self) {
        // SAFETY: it came from `libdeflate_alloc_decompressor`, and is not used again.
        unsafe { sys::libdeflate_free_decompressor(self.0.as_ptr()) }
    }
}
