//! The bytes of a block, in memory that is used again.

/// A block's bytes. Its memory stays initialised between blocks, so reading needs no zeroing.
#[derive(Default)]
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    start: usize,
    end: usize,
}

/// Memory beyond this was taken for one long line, and is given back.
const KEPT_BYTES: usize = 16 << 20;

/// Room before the text, for the start of a record that the block before it has left.
const HEADROOM: usize = 64 << 10;

/// A buffer of at least this size has held a whole piece of a compressed file.
const LARGE_BYTES: usize = 4 << 20;

/// How many buffers of each kind a worker keeps for later.
const SPARES: usize = 3;

/// The buffers that a worker is done with. They are likely still in its core's cache.
#[derive(Default)]
pub(crate) struct Spares {
    small: Vec<Vec<u8>>,
    /// Apart, so that not every buffer grows large in time.
    large: Vec<Vec<u8>>,
}

impl Spares {
    pub fn take(&mut self) -> Buffer {
        Buffer::with_headroom(self.small.pop())
    }

    #[cfg(feature = "compression")]
    pub fn take_large(&mut self) -> Buffer {
        Buffer::with_headroom(self.large.pop())
    }

    pub fn give(&mut self, Buffer { bytes, .. }: Buffer) {
        let kind = if bytes.len() < LARGE_BYTES { &mut self.small } else { &mut self.large };
        if kind.len() < SPARES && (HEADROOM..=KEPT_BYTES).contains(&bytes.len()) {
            kind.push(bytes);
        }
    }
}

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

    /// Puts `bytes` before the text, if there is room. Says whether there was.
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
            // Fresh zeros take no memory until they are written to.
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

    fn with_headroom(memory: Option<Vec<u8>>) -> Self {
        Self { bytes: memory.unwrap_or_else(|| vec![0; HEADROOM]), start: HEADROOM, end: HEADROOM }
    }
}
