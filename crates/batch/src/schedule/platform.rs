//! Locks and threads: the real ones, or in this crate's unit tests the model checker's.

use std::sync::PoisonError;
#[cfg(not(test))]
pub(super) use std::{sync, thread};

#[cfg(test)]
pub(super) use shuttle::{sync, thread};

/// A poisoned lock is still taken, so that the others can learn that the run has ended.
pub(super) fn lock<T>(mutex: &sync::Mutex<T>) -> sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
