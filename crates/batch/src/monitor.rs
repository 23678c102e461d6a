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

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.is_stopped.load(Relaxed)
    }

    /// Counts bytes that a [`RecordSource`](crate::RecordSource) has read.
    #[doc(hidden)]
    pub fn add_bytes(&self, bytes: u64) {
        self.0.bytes.fetch_add(bytes, Relaxed);
    }

    pub(crate) fn add_rows(&self, rows: u64) {
        self.0.rows.fetch_add(rows, Relaxed);
    }
}
