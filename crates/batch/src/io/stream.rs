//! A reader that can look ahead.

use std::io::{self, BufRead, Read};

use super::buffer::Buffer;

/// How much of an input is looked at to learn its line ends and its format.
pub(super) const HEAD_BYTES: usize = 64 << 10;

/// A reader that can look ahead, and knows its position.
pub(crate) struct Stream {
    reader: Box<dyn Read + Send>,
    ahead: Buffer,
    has_ended: bool,
    /// An error met while looking ahead. It is due once the bytes before it are read.
    pub error: Option<io::Error>,
    /// A read may block for long, so what has come must not wait for more.
    pub is_live: bool,
    /// Bytes consumed.
    pub position: u64,
}

impl Stream {
    pub fn new(reader: impl Read + Send + 'static, is_live: bool) -> Self {
        let reader = Box::new(reader);
        Self {
            reader,
            ahead: Buffer::default(),
            has_ended: false,
            error: None,
            is_live,
            position: 0,
        }
    }

    /// The next 64 KiB, or less at the end, or from a live stream as soon as it `is_enough`.
    pub fn head(&mut self, is_enough: impl Fn(&[u8]) -> bool) -> &[u8] {
        while !self.has_ended
            && self.ahead().len() < HEAD_BYTES
            && !(self.is_live && is_enough(self.ahead()))
        {
            self.read_ahead(HEAD_BYTES - self.ahead().len());
        }
        self.ahead()
    }

    /// What has been read but not consumed.
    pub fn ahead(&self) -> &[u8] {
        self.ahead.text()
    }

    /// Whether nothing follows what is [`ahead`](Self::ahead).
    pub fn has_ended(&self) -> bool {
        self.has_ended && self.error.is_none()
    }

    fn read_ahead(&mut self, count: usize) {
        self.ahead.compact();
        let result = self.ahead.read_with(count, |room| self.reader.read(room));
        self.has_ended = !matches!(result, Ok(1..));
        self.error = result.err();
    }
}

impl Read for Stream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.ahead().is_empty() && !self.has_ended {
            return self.reader.read(out).inspect(|&count| self.position += count as u64);
        }
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Stream {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.ahead().is_empty() && !self.has_ended {
            self.read_ahead(HEAD_BYTES);
        }
        match &mut self.error {
            Some(error) if self.ahead.is_empty() => Err(take_leaving_copy(error)),
            _ => Ok(self.ahead.text()),
        }
    }

    fn consume(&mut self, count: usize) {
        self.ahead.advance(count);
        self.position += count as u64;
    }
}

/// An `io::Error` cannot be cloned, but each later read must fail too. The first read gets the
/// original, with its source, and the later ones get its kind and text.
pub(super) fn take_leaving_copy(error: &mut io::Error) -> io::Error {
    let copy = io::Error::new(error.kind(), error.to_string());
    std::mem::replace(error, copy)
}
