//! Ends a run that has no more memory as any other failure ends it, and not with an abort.
#![expect(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

const MESSAGE: &str = "urlslice: out of memory. count, --unique, --unique-by, --max-per and lists \
    hold each distinct key: divide the rows with --partition KEY=N and take one part at a time, or with \
    --shard KEY=I/N among machines; see \"Beyond memory\" in the guide\n";

/// In the Python package, the same allocator also serves programs that must not be ended.
static IS_COMMAND: AtomicBool = AtomicBool::new(false);

/// The system's allocator. Once the command runs, a failure ends the process.
pub struct Allocator;

pub(super) fn exit_from_now_on() {
    IS_COMMAND.store(true, Relaxed);
}

// SAFETY: each method passes its arguments to `System` and returns that result, or ends the process.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above, and `System` has allocated `memory`.
        checked(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as for `realloc`.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[inline]
fn checked(memory: *mut u8) -> *mut u8 {
    if memory.is_null() && IS_COMMAND.load(Relaxed) { exit() } else { memory }
}

/// Nothing here allocates.
#[cold]
fn exit() -> ! {
    static IS_EXITING: AtomicBool = AtomicBool::new(false);
    // Several workers may fail at once. The first tells of it, and the others wait for the end.
    while IS_EXITING.swap(true, Relaxed) {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    crate::command::unfinished::delete_without_allocating();
    // SAFETY: the pointer and the length are those of a constant, and `_exit` has no precondition.
    unsafe {
        libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
        libc::_exit(1)
    }
}
