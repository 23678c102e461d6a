//! A reusable buffer for the bytes of a block.

/// A block's bytes. Its memory stays initialised between blocks, so reading needs no zeroing.
#[derive(Default)]
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    start: usize,
    end: usize,
}

/// Space before the text, for the partial record that the previous block has left over.
pub(super) const HEADROOM: usize = 64 << 10;

impl From<&[u8]> for Buffer {
    fn from(text: &[u8]) -> Self {
        Self { bytes: text.to_vec(), start: 0, end: text.len() }
    }
}

impl Buffer {
    pub fn text(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    pub fn len(&self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Puts `bytes` before the text if there is room, and returns whether there was.
    pub fn prepend(&mut self, bytes: &[u8]) -> bool {
        let Some(start) = self.start.checked_sub(bytes.len()) else { return false };
        self.bytes[start..self.start].copy_from_slice(bytes);
        self.start = start;
        true
    }

    /// Drops the first `count` bytes.
    pub fn advance(&mut self, count: usize) {
        self.start += count;
    }

    pub fn truncate(&mut self, len: usize) {
        self.end = self.end.min(self.start + len);
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.end += bytes.len();
    }

    /// Appends up to `count` bytes by one call of `read`, and returns how many came.
    pub fn read_with(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut [u8]) -> std::io::Result<usize>,
    ) -> std::io::Result<usize> {
        loop {
            match read(self.room(count)) {
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                result => return result.inspect(|received| self.end += received),
            }
        }
    }

    /// Moves the text to the front, so that a buffer that is read and advanced stays small.
    pub fn compact(&mut self) {
        self.bytes.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
    }

    /// Space after the text, to be written and then [committed](Self::commit).
    pub fn room(&mut self, count: usize) -> &mut [u8] {
        let needed = self.end + count;
        if self.bytes.len() < needed && self.is_empty() {
            // A new zeroed allocation takes no physical memory until it is written to.
            self.bytes = vec![0; needed];
        } else if self.bytes.len() < needed {
            self.bytes.resize(needed, 0);
        }
        &mut self.bytes[self.end..needed]
    }

    /// Adds the first `count` bytes of the [`room`](Self::room) to the text.
    pub fn commit(&mut self, count: usize) {
        self.end += count;
    }

    pub(super) fn into_memory(self) -> Vec<u8> {
        self.bytes
    }

    /// `memory` must be at least as long as the headroom.
    pub(super) fn with_headroom(memory: Option<Vec<u8>>) -> Self {
        Self { bytes: memory.unwrap_or_else(|| vec![0; HEADROOM]), start: HEADROOM, end: HEADROOM }
    }
}
