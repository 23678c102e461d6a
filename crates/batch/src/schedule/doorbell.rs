//! Lets a thread that reads a pipe wake the run when more input arrives.

use std::sync::{Arc, PoisonError};

use super::platform::lock;
use super::platform::sync::{Condvar, Mutex};

/// Counts its rings, so that none is missed: read the count, look for work, then wait past it.
#[derive(Clone, Default)]
pub(crate) struct Doorbell(Arc<Bell>);

#[derive(Default)]
struct Bell {
    rings: Mutex<u64>,
    rung: Condvar,
}

impl Doorbell {
    pub(super) fn ring(&self) {
        *lock(&self.0.rings) += 1;
        self.0.rung.notify_one();
    }

    pub(super) fn rings(&self) -> u64 {
        *lock(&self.0.rings)
    }

    pub(super) fn wait_past(&self, seen: u64) {
        let mut rings = lock(&self.0.rings);
        while *rings == seen {
            rings = self.0.rung.wait(rings).unwrap_or_else(PoisonError::into_inner);
        }
    }
}
