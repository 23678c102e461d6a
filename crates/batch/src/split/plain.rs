//! Lets every worker read its own piece of a plain file, so that reading is not serial.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::supply::{Loader, Piece, Stretch, Supply};
use crate::io::{Buffer, Opened, Progress, RandomAccess, Spares};
use crate::schedule::Loads;

/// How much is read at a time in search of the last line's end.
const STEP_BYTES: usize = 4 << 10;

pub(super) struct PlainSupply {
    loader: Arc<PlainLoader>,
    piece: Option<Piece>,
}

impl PlainSupply {
    /// `None` unless the rest of the stream is read straight from a file, with no decoding.
    pub fn new(opened: &Opened, piece_bytes: usize, max_overrun: usize) -> Option<Self> {
        let (file, stream) = (opened.file.clone()?, &opened.stream);
        let (start, piece_bytes) = (stream.position, piece_bytes as u64);
        let read = start + stream.ahead().len() as u64;
        // Files under /proc and /sys do not tell their true size.
        let is_true_size =
            if stream.has_ended() { file.size() == read } else { file.size() >= read };
        if !is_true_size || file.size() == start || stream.error.is_some() {
            return None;
        }
        let progress = opened.progress.clone();
        let loader = PlainLoader { file, start, piece_bytes, progress, max_overrun };
        Some(Self { loader: Arc::new(loader), piece: None })
    }
}

impl Supply for PlainSupply {
    fn next(&mut self, _: &mut Spares) -> Option<Stretch> {
        Some(self.piece.take()?.stretch)
    }

    fn loads(&self) -> Option<Loads<Arc<dyn Loader>>> {
        let PlainLoader { file, start, piece_bytes, .. } = &*self.loader;
        let count = (file.size() - start).div_ceil(*piece_bytes);
        Some(Loads { loader: self.loader.clone(), count })
    }

    fn needs_piece(&self) -> bool {
        self.piece.is_none()
    }

    fn accept(&mut self, piece: Piece) {
        self.piece = Some(piece);
    }
}

struct PlainLoader {
    file: RandomAccess,
    /// Where the first piece starts.
    start: u64,
    piece_bytes: u64,
    progress: Progress,
    /// How far the last line is followed beyond the size that the file had when it was opened.
    max_overrun: usize,
}

impl PlainLoader {
    fn read(&self, text: &mut Buffer, Range { start, end }: Range<u64>) -> io::Result<()> {
        let length = (end - start) as usize;
        self.file.append_exactly(text, start, length)?;
        // A line that was being written when the file was opened may be whole by now.
        while end == self.file.size()
            && !text.text().ends_with(b"\n")
            && text.len() - length < self.max_overrun
        {
            let searched = text.len();
            let read_on = |room: &mut [u8]| self.file.read_at(room, start + searched as u64);
            if text.read_with(STEP_BYTES, read_on)? == 0 {
                break;
            }
            if let Some(line_end) = memchr::memchr(b'\n', &text.text()[searched..]) {
                text.truncate(searched + line_end + 1);
            }
        }
        Ok(())
    }
}

impl Loader for PlainLoader {
    fn load(&self, index: u64, spares: &mut Spares) -> Piece {
        let start = self.start + index * self.piece_bytes;
        let end = self.file.size().min(start + self.piece_bytes);
        self.progress.reach(end);
        let mut text = spares.take();
        let outcome = self.read(&mut text, start..end);
        let ending = (outcome.is_err() || end == self.file.size()).then_some(outcome);
        Piece { stretch: Stretch { text, ending }, origin: start..end }
    }
}
