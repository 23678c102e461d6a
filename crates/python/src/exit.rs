//! Keeps native threads out of Python once it exits, since it would kill them in mid-call.
//!
//! `_files/background.py` closes this gate at exit, and waits for the threads that are still inside.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use pyo3::prelude::*;

pub const EXITING: &str = "Python is exiting";

static IS_CLOSED: AtomicBool = AtomicBool::new(false);
static INSIDE: AtomicUsize = AtomicUsize::new(0);

/// For a thread that Python may not have started. Gives `None` if the gate is closed.
pub fn with_python<T>(call: impl FnOnce(Python<'_>) -> T) -> Option<T> {
    // Counting comes first, so a thread is either waited for or turned away.
    let _visit = Visit::begin();
    if IS_CLOSED.load(SeqCst) { None } else { Python::try_attach(call) }
}

/// Whether the exit waits for some thread, which should then stop waiting for its input.
pub fn is_awaited() -> bool {
    IS_CLOSED.load(SeqCst) && INSIDE.load(SeqCst) > 0
}

/// Gives the number of threads that are still inside.
#[pyfunction]
pub fn close_gate() -> usize {
    IS_CLOSED.store(true, SeqCst);
    INSIDE.load(SeqCst)
}

/// For the child of a fork, which has none of its parent's threads.
#[pyfunction]
pub fn reset_gate() {
    IS_CLOSED.store(false, SeqCst);
    INSIDE.store(0, SeqCst);
}

struct Visit;

impl Visit {
    fn begin() -> Self {
        INSIDE.fetch_add(1, SeqCst);
        Self
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        // The count has been reset if this very thread has forked.
        let _ = INSIDE.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1));
    }
}
