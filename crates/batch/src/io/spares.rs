//! A pool of buffers for reuse.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::buffer::{Buffer, HEADROOM};

/// A larger buffer was grown for one long line, and is freed instead of pooled.
const KEPT_BYTES: usize = 16 << 20;

/// A buffer of at least this size has held a whole piece of a compressed file.
const LARGE_BYTES: usize = 4 << 20;

/// How many buffers of each size are pooled: per worker, and shared by the whole run.
const OWN: usize = 2;
const SHARED: usize = 4;

/// One worker's spare buffers, which are likely still in its core's cache.
#[derive(Default)]
pub(crate) struct Spares {
    own: Stacks,
    /// One worker may free what another has allocated, so surplus buffers go to this shared pool.
    shared: Arc<Mutex<Stacks>>,
}

/// Small and large buffers are pooled apart, or every buffer would grow large in time.
#[derive(Default)]
struct Stacks {
    small: Vec<Vec<u8>>,
    large: Vec<Vec<u8>>,
}

impl Stacks {
    fn of_size(&mut self, is_large: bool) -> &mut Vec<Vec<u8>> {
        if is_large { &mut self.large } else { &mut self.small }
    }
}

impl Spares {
    /// A pool for another worker of the same run.
    pub fn fork(&self) -> Self {
        Self { own: Stacks::default(), shared: self.shared.clone() }
    }

    pub fn take(&mut self) -> Buffer {
        self.take_of_size(false)
    }

    #[cfg(feature = "compression")]
    pub fn take_large(&mut self) -> Buffer {
        self.take_of_size(true)
    }

    pub fn give(&mut self, buffer: Buffer) {
        let memory = buffer.into_memory();
        if !(HEADROOM..=KEPT_BYTES).contains(&memory.len()) {
            return;
        }
        let is_large = memory.len() >= LARGE_BYTES;
        if self.own.of_size(is_large).len() < OWN {
            return self.own.of_size(is_large).push(memory);
        }
        let mut shared = self.shared();
        if shared.of_size(is_large).len() < SHARED {
            shared.of_size(is_large).push(memory);
        }
    }

    fn take_of_size(&mut self, is_large: bool) -> Buffer {
        let own = self.own.of_size(is_large).pop();
        Buffer::with_headroom(own.or_else(|| self.shared().of_size(is_large).pop()))
    }

    fn shared(&self) -> MutexGuard<'_, Stacks> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Buffer {
    /// Moves up to `block_bytes` from `text` to this buffer's end. A whole `text` is not copied.
    pub fn take_from(&mut self, text: &mut Self, block_bytes: usize, spares: &mut Spares) {
        if text.len() <= block_bytes && text.prepend(self.text()) {
            spares.give(std::mem::replace(self, std::mem::take(text)));
            return;
        }
        if self.len() < block_bytes {
            let start = std::mem::replace(self, spares.take());
            self.extend(start.text());
            spares.give(start);
        }
        let count = text.len().min(block_bytes);
        self.extend(&text.text()[..count]);
        text.advance(count);
    }
}
