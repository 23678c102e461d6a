//! Progress and stopping, across threads.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Watches and stops runs from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Monitor {
    state: Arc<State>,
    /// How many more of the bytes that are added have been counted already.
    counted: Option<Arc<AtomicU64>>,
}

#[derive(Debug, Default)]
struct State {
    bytes: AtomicU64,
    rows: AtomicU64,
    is_stopped: AtomicBool,
}

impl Monitor {
    /// Bytes read so far, before decompression.
    pub fn bytes(&self) -> u64 {
        self.state.bytes.load(Relaxed)
    }

    /// Rows delivered so far.
    pub fn rows(&self) -> u64 {
        self.state.rows.load(Relaxed)
    }

    /// Ends the run soon and without an error, even if it waits for input.
    pub fn stop(&self) {
        self.state.is_stopped.store(true, Relaxed);
    }

    /// Counts more bytes as read. A [`Decoder`](crate::decode::Decoder) tells its progress so.
    pub fn add_bytes(&self, bytes: u64) {
        let take = |counted: &AtomicU64| {
            counted.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(bytes)))
        };
        let counted = self.counted.as_deref().and_then(|counted| take(counted).ok()).unwrap_or(0);
        self.state.bytes.fetch_add(bytes.saturating_sub(counted), Relaxed);
    }

    /// The same monitor, except that it ignores the first `bytes` that are added to it.
    pub(crate) fn after(&self, bytes: u64) -> Self {
        Self { state: self.state.clone(), counted: Some(Arc::new(bytes.into())) }
    }

    pub(crate) fn add_rows(&self, rows: u64) {
        self.state.rows.fetch_add(rows, Relaxed);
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
        self.has_failed.load(Relaxed) || self.callers.state.is_stopped.load(Relaxed)
    }
}
