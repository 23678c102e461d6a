//! Progress and stopping, across threads.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Watches and stops runs from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<State>);

#[derive(Debug, Default)]
struct State {
    bytes: AtomicU64,
    rows: AtomicU64,
    is_stopped: AtomicBool,
}

impl Monitor {
    /// Bytes read so far, before decompression.
    pub fn bytes(&self) -> u64 {
        self.0.bytes.load(Relaxed)
    }

    /// Rows delivered so far.
    pub fn rows(&self) -> u64 {
        self.0.rows.load(Relaxed)
    }

    /// Ends the run soon and without an error, even if it waits for input.
    pub fn stop(&self) {
        self.0.is_stopped.store(true, Relaxed);
    }

    /// Counts more bytes as read. A [`Decoder`](crate::decode::Decoder) tells its progress so.
    pub fn add_bytes(&self, bytes: u64) {
        self.0.bytes.fetch_add(bytes, Relaxed);
    }

    pub(crate) fn add_rows(&self, rows: u64) {
        self.0.rows.fetch_add(rows, Relaxed);
    }
}

/// Stops one run, whereas the caller's monitor may serve several.
#[derive(Clone, Default)]
pub(crate) struct Stop {
    own: Arc<AtomicBool>,
    has_failed: Arc<AtomicBool>,
    callers: Monitor,
}

impl Stop {
    pub fn obeying(self, monitor: &Monitor) -> Self {
        Self { callers: monitor.clone(), ..self }
    }

    pub fn request(&self) {
        self.own.store(true, Relaxed);
    }

    /// An input has failed. The follow-ups of the rows before that are still to be done.
    pub fn wind_down(&self) {
        self.has_failed.store(true, Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.is_own() || self.is_winding_down()
    }

    /// A worker has panicked, or the consumer wants no more.
    pub fn is_own(&self) -> bool {
        self.own.load(Relaxed)
    }

    pub fn is_winding_down(&self) -> bool {
        self.has_failed.load(Relaxed) || self.callers.0.is_stopped.load(Relaxed)
    }
}
