//! Locks and threads: the real ones, or in this crate's unit tests the model checker's.

use std::sync::PoisonError;
#[cfg(not(test))]
pub(super) use std::{sync, thread};

#[cfg(test)]
pub(super) use shuttle::{sync, thread};

/// Ignores poisoning, so that after a panic the other workers can see that the run has ended.
pub(super) fn lock<T>(mutex: &sync::Mutex<T>) -> sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
