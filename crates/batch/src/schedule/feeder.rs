//! Reads a source that may block, such as a pipe, on its own thread outside the pool.
//!
//! Rayon may run a worker on top of a suspended closure. If that worker blocked on a pipe, the
//! closure could not resume, and rows that have already arrived would be held back.

use std::io;
use std::ops::ControlFlow;
use std::sync::mpsc::TryRecvError;

use super::doorbell::Doorbell;
use super::platform::sync::mpsc::{Receiver, sync_channel};
use super::platform::thread;

/// How many values the thread may produce ahead of the consumer.
const AHEAD: usize = 4;

/// Receives values from a dedicated thread, which ends after the last or when this is dropped.
pub(crate) struct Feeder<T>(Receiver<T>);

/// Rings when the thread ends, even by a panic.
struct RingOnDrop(Doorbell);

impl Drop for RingOnDrop {
    fn drop(&mut self) {
        self.0.ring();
    }
}

impl<T: Send + 'static> Feeder<T> {
    /// Starts the thread. `make` returns `Break` with its last value.
    pub fn start(
        doorbell: &Doorbell,
        mut make: impl FnMut() -> ControlFlow<T, T> + Send + 'static,
    ) -> io::Result<Self> {
        let ((sender, receiver), doorbell) = (sync_channel(AHEAD), doorbell.clone());
        thread::Builder::new().name("urlslice-feeder".into()).spawn(move || {
            // Locals drop in reverse order, so the channel closes before the last ring.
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
