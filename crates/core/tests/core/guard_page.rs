//! Buffers that touch an unreadable page: reading outside the slice would crash the test.

#![cfg(unix)]
#![allow(unsafe_code)]

use urlslice_core::{ByteSet, Kernel};
use urlslice_datasets::Shape;

/// One readable page between two unreadable ones.
fn guarded_page() -> &'static mut [u8] {
    // SAFETY: the mapping is new and never unmapped, and the slice covers only its middle page,
    // which is made readable and writable.
    unsafe {
        let size = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
        let pages = libc::mmap(std::ptr::null_mut(), 3 * size, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(pages, libc::MAP_FAILED);
        let middle = pages.byte_add(size);
        assert_eq!(libc::mprotect(middle, size, libc::PROT_READ | libc::PROT_WRITE), 0);
        std::slice::from_raw_parts_mut(middle.cast(), size)
    }
}

#[test]
fn nothing_reads_outside_the_slice() {
    let page = guarded_page();
    let sets = [ByteSet::of(b"\x7f"), ByteSet::of(b"/")];
    for &(_, shape) in Shape::ALL {
        for len in (0..260).chain(500..530) {
            let text = &shape.lines(600, len as u64)[..len];
            for start in [0, page.len() - len] {
                let guarded = &mut page[start..start + len];
                guarded.copy_from_slice(text);
                crate::assert_kernels_agree(guarded);
                let scan = |kernel: Kernel| {
                    let (found, count) =
                        (kernel.find(&sets[0], guarded), kernel.count(&sets[1], guarded));
                    (found, count, kernel.masks(&sets, guarded))
                };
                assert!(Kernel::variants().all(|kernel| scan(kernel) == scan(Kernel::scalar())));
            }
        }
    }
}
