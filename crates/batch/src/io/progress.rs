//! Tells a monitor how much of one input is read.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::monitor::Monitor;

#[derive(Clone)]
pub(crate) struct Progress {
    monitor: Monitor,
    reported: Arc<AtomicU64>,
}

impl Progress {
    pub fn new(monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), reported: Arc::default() }
    }

    /// Reports that the input is read up to `position`. Bytes that are read again count once.
    pub fn reach(&self, position: u64) {
        self.monitor.add_bytes(position.saturating_sub(self.reported.fetch_max(position, Relaxed)));
    }

    /// For a decoder that reports the whole file, whose start has been read already.
    pub fn for_whole_file(&self) -> Monitor {
        self.monitor.after(self.reported.load(Relaxed))
    }

    pub(super) fn counting<R>(&self, reader: R) -> CountingReader<R> {
        CountingReader { reader, count: 0, progress: self.clone() }
    }
}

pub(super) struct CountingReader<R> {
    reader: R,
    count: u64,
    progress: Progress,
}

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(out)?;
        self.count += count as u64;
        self.progress.reach(self.count);
        Ok(count)
    }
}

impl<R: Seek> Seek for CountingReader<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}
