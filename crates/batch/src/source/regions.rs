//! Lets every worker read its own part of a plain file, so that reading is not serial.
//!
//! A region owns the lines that start in it. The file is read by position and not mapped, since a
//! log that is truncated under a mapping kills the process.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::{Buffer, Job};
use crate::Reader;
use crate::format::Syntax;

/// Read past a region's end at once, as its last line most likely ends there.
const SLACK: usize = 2 << 10;

pub(super) struct Regions {
    file: Arc<Shared>,
    next: u64,
    syntax: Syntax,
}

struct Shared {
    file: File,
    /// From the first record to the length that the file had when it was opened.
    data: Range<u64>,
    /// What the monitor has been told of already.
    counted: u64,
}

pub(crate) struct Region {
    file: Arc<Shared>,
    bytes: Range<u64>,
}

impl Regions {
    pub fn new(file: File, data: Range<u64>, counted: u64, syntax: Syntax) -> Self {
        Self { next: data.start, file: Arc::new(Shared { file, data, counted }), syntax }
    }

    /// Also says whether more follow.
    pub fn next_job(&mut self, options: &Reader) -> (Job, bool) {
        let bytes = self.next..self.file.data.end.min(self.next + options.block_bytes as u64);
        self.next = bytes.end;
        let region = Some(Region { file: self.file.clone(), bytes });
        (Job { region, ..Job::new(self.syntax.clone()) }, self.next < self.file.data.end)
    }
}

impl Region {
    /// Reads the region's lines, and returns where they start in the file.
    pub fn load(self, buffer: &mut Buffer, options: &Reader) -> io::Result<u64> {
        let Self { file, bytes } = self;
        options.monitor.add_bytes(bytes.end.saturating_sub(bytes.start.max(file.counted)));
        // The byte before the region tells whether a line starts right at its border.
        let is_first = bytes.start == file.data.start;
        let from = bytes.start - u64::from(!is_first);
        let length = (bytes.end - from) as usize;
        let read_more = |buffer: &mut Buffer, count| {
            let position = from + buffer.text().len() as u64;
            match buffer.read_with(count, |room| read_at(&file.file, room, position))? {
                0 if position < file.data.end => {
                    Err(io::Error::other("the file shrank while it was read"))
                }
                count => Ok(count),
            }
        };
        while buffer.text().len() < length {
            read_more(buffer, length + SLACK - buffer.text().len())?;
        }

        let start = match memchr::memchr(b'\n', &buffer.text()[..length - 1]) {
            _ if is_first => 0,
            Some(end) => end + 1,
            None => {
                buffer.clear();
                return Ok(from);
            }
        };
        let mut searched = length - 1;
        loop {
            if let Some(end) = memchr::memchr(b'\n', &buffer.text()[searched..]) {
                buffer.truncate(searched + end + 1);
                break;
            }
            searched = buffer.text().len();
            // What is read by now is enough for the parser to refuse the line.
            if searched - length > options.max_line_bytes + 1 || read_more(buffer, 32 * SLACK)? == 0
            {
                break;
            }
        }
        buffer.advance(start);
        Ok(from + start as u64)
    }
}

#[cfg(unix)]
fn read_at(file: &File, out: &mut [u8], position: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, out, position)
}

#[cfg(windows)]
fn read_at(file: &File, out: &mut [u8], position: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, out, position)
}
