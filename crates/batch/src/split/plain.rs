//! Lets every worker read its own piece of a plain file, so that reading is not serial.

use std::io;

use super::supply::{Loader, Piece};
use crate::io::{Buffer, Opened, RandomAccess, Spares};
use crate::monitor::Monitor;

/// How much is read at a time in search of the last line's end.
const STEP_BYTES: usize = 4 << 10;

pub(super) struct PlainFile {
    file: RandomAccess,
    /// Where the first piece starts.
    start: u64,
    piece_bytes: u64,
    /// The monitor has been told of the bytes before this.
    counted: u64,
    monitor: Monitor,
    /// How far past the file's first size its last line is followed.
    max_overrun: usize,
}

impl PlainFile {
    /// `None` unless the rest of the stream is a file's own bytes.
    pub fn new(opened: &Opened, piece_bytes: usize, max_overrun: usize) -> Option<Self> {
        let (file, stream) = (opened.file.clone()?, &opened.stream);
        let (start, piece_bytes) = (stream.position, piece_bytes as u64);
        let counted = start + stream.ahead().len() as u64;
        // Files under /proc and /sys do not tell their true size.
        let is_true_size =
            if stream.has_ended() { file.size() == counted } else { file.size() >= counted };
        (is_true_size && file.size() > start && stream.error.is_none()).then(|| Self {
            file,
            start,
            piece_bytes,
            counted,
            monitor: opened.monitor.clone(),
            max_overrun,
        })
    }

    pub fn piece_count(&self) -> u64 {
        (self.file.size() - self.start).div_ceil(self.piece_bytes)
    }

    fn read(&self, text: &mut Buffer, start: u64, end: u64) -> io::Result<()> {
        let read_more = |text: &mut Buffer, count| {
            let position = start + text.len() as u64;
            text.read_with(count, |room| self.file.read_at(room, position))
        };
        let length = (end - start) as usize;
        while text.len() < length {
            if read_more(text, length - text.len())? == 0 {
                return Err(io::Error::other("the file shrank while it was read"));
            }
        }
        // A line that was being written when the file was opened may be whole by now.
        while end == self.file.size()
            && !text.text().ends_with(b"\n")
            && text.len() - length < self.max_overrun
        {
            let searched = text.len();
            if read_more(text, STEP_BYTES)? == 0 {
                break;
            }
            if let Some(line_end) = memchr::memchr(b'\n', &text.text()[searched..]) {
                text.truncate(searched + line_end + 1);
            }
        }
        Ok(())
    }
}

impl Loader for PlainFile {
    fn load(&self, index: u64, spares: &mut Spares) -> Piece {
        let start = self.start + index * self.piece_bytes;
        let end = self.file.size().min(start + self.piece_bytes);
        self.monitor.add_bytes(end.saturating_sub(start.max(self.counted)));
        let mut text = spares.take();
        let outcome = self.read(&mut text, start, end);
        Piece { text, ending: (outcome.is_err() || end == self.file.size()).then_some(outcome) }
    }
}
