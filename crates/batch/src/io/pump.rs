//! Reads a stream that may block on a thread of its own.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use super::stream::take_leaving_copy;
use crate::monitor::Stop;

/// How long bytes wait for more. A fast pipe fills a block well within it.
const LINGER: Duration = Duration::from_millis(20);

/// The first bytes wait longer, since the format is told from them.
const FIRST_LINGER: Duration = Duration::from_millis(100);

/// How often a waiting reader checks whether the run has stopped.
const POLL: Duration = Duration::from_millis(50);

const CHUNK_BYTES: usize = 128 << 10;

/// An empty chunk marks the end, so that a thread that died is not taken for one.
type Chunk = io::Result<Vec<u8>>;

pub(super) struct Pump {
    chunks: Receiver<Chunk>,
    chunk: Cursor<Vec<u8>>,
    ending: Option<io::Result<()>>,
    linger: Duration,
    stop: Stop,
}

pub(super) struct Inlet(SyncSender<Chunk>);

impl Inlet {
    pub fn pour(&mut self, mut reader: impl Read) -> io::Result<()> {
        let mut chunk = vec![0; CHUNK_BYTES];
        loop {
            match reader.read(&mut chunk) {
                Ok(0) => return Ok(()),
                Ok(count) => self.write_all(&chunk[..count])?,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.send(Ok(bytes.to_vec())).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

impl Pump {
    pub fn start(
        stop: &Stop,
        produce: impl FnOnce(&mut Inlet) -> io::Result<()> + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, chunks) = sync_channel(16);
        std::thread::Builder::new().name("urlslice-input".into()).spawn(move || {
            let mut inlet = Inlet(sender);
            let ending = produce(&mut inlet).map(|()| Vec::new());
            // The run may have stopped listening.
            let _ = inlet.0.send(ending);
        })?;
        Ok(Self {
            chunks,
            chunk: Cursor::default(),
            ending: None,
            linger: FIRST_LINGER,
            stop: stop.clone(),
        })
    }
}

impl Read for Pump {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let (mut count, mut deadline) = (0, None);
        loop {
            count += self.chunk.read(&mut out[count..])?;
            if count == out.len() || self.ending.is_some() {
                break;
            }
            let wait = match count {
                0 => POLL,
                _ => *deadline.get_or_insert(Instant::now() + self.linger) - Instant::now(),
            };
            match self.chunks.recv_timeout(wait) {
                _ if self.stop.is_requested() => {
                    self.ending = Some(Err(io::Error::other("the run was stopped")));
                }
                Ok(Ok(chunk)) if !chunk.is_empty() => self.chunk = Cursor::new(chunk),
                Ok(ending) => self.ending = Some(ending.map(drop)),
                Err(RecvTimeoutError::Timeout) if count > 0 => break,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    self.ending = Some(Err(io::Error::other("the reader panicked")));
                }
            }
        }
        self.linger = LINGER;
        match &mut self.ending {
            Some(Err(error)) if count == 0 => Err(take_leaving_copy(error)),
            _ => Ok(count),
        }
    }
}
