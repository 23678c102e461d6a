/// A block's bytes. Its memory stays initialised between blocks, so reading needs no zeroing.
#[derive(Default)]
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    start: usize,
    end: usize,
}

/// Memory beyond this was taken for one long line, and is given back.
const KEPT_BYTES: usize = 16 << 20;

impl Buffer {
    pub fn text(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    pub fn clear(&mut self) {
        if self.bytes.len() > KEPT_BYTES && self.end < KEPT_BYTES {
            self.bytes = Vec::new();
        }
        (self.start, self.end) = (0, 0);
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

    fn room(&mut self, count: usize) -> &mut [u8] {
        if self.bytes.len() < self.end + count {
            self.bytes.resize(self.end + count, 0);
        }
        &mut self.bytes[self.end..][..count]
    }
}
