//! Keeps a source that may wait for input off the pool.
//!
//! A worker that waited for a pipe could be on top of a suspended closure, and would hold back rows
//! that have already come.

use std::io;
use std::ops::ControlFlow;
use std::sync::mpsc::TryRecvError;

use super::doorbell::Doorbell;
use super::platform::sync::mpsc::{Receiver, sync_channel};
use super::platform::thread;

/// How many values the thread makes before any is taken.
const AHEAD: usize = 4;

/// The values that a thread of its own makes. It ends after the last, or when this is dropped.
pub(crate) struct Feeder<T>(Receiver<T>);

/// Rings when the thread ends, even by a panic.
struct RingOnDrop(Doorbell);

impl Drop for RingOnDrop {
    fn drop(&mut self) {
        self.0.ring();
    }
}

impl<T: Send + 'static> Feeder<T> {
    /// `make` breaks with its last value.
    pub fn start(
        doorbell: &Doorbell,
        mut make: impl FnMut() -> ControlFlow<T, T> + Send + 'static,
    ) -> io::Result<Self> {
        let ((sender, receiver), doorbell) = (sync_channel(AHEAD), doorbell.clone());
        thread::Builder::new().name("urlslice-feeder".into()).spawn(move || {
            // In this order, the channel is closed before the last ring.
            let doorbell = RingOnDrop(doorbell);
            let sender = sender;
            loop {
                match make() {
                    ControlFlow::Continue(value) => match sender.send(value) {
                        Ok(()) => doorbell.0.ring(),
                        Err(_) => return,
                    },
                    ControlFlow::Break(last) => return drop(sender.send(last)),
                }
            }
        })?;
        Ok(Self(receiver))
    }

    /// The next value, if it is there. The doorbell rings when one comes.
    pub fn poll(&self) -> io::Result<Option<T>> {
        match self.0.try_recv() {
            Ok(value) => Ok(Some(value)),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(io::Error::other("the reader panicked")),
        }
    }
}
