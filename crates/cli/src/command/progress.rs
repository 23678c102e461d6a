//! The progress bar.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use urlslice_batch::Monitor;

const DELAY: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);

/// A bar on standard error. Dropping this wipes it.
pub struct Progress(Option<(Sender<()>, JoinHandle<()>)>);

impl Progress {
    /// `total_bytes` is unknown for pipes.
    pub fn start(monitor: Monitor, total_bytes: Option<u64>) -> Self {
        let (sender, stop) = mpsc::channel();
        let draw = move || {
            let (start, mut wait, mut bar) = (Instant::now(), DELAY, None);
            while stop.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let bar = bar.get_or_insert_with(|| new_bar(total_bytes));
                let rate = monitor.rows() as f64 / start.elapsed().as_secs_f64();
                // A file may have grown since its size was taken.
                bar.set_position(monitor.bytes().min(total_bytes.unwrap_or(u64::MAX)));
                bar.set_message(format!("{} URLs/s", HumanCount(rate as u64)));
                wait = REDRAW;
            }
            bar.inspect(|bar| bar.finish_and_clear());
        };
        Self(thread::Builder::new().spawn(draw).ok().map(|thread| (sender, thread)))
    }
}

fn new_bar(total_bytes: Option<u64>) -> ProgressBar {
    let (bar, template) = match total_bytes {
        Some(total) => {
            (ProgressBar::new(total), "{wide_bar} {bytes}/{total_bytes}  {msg}  {eta} left")
        }
        None => (ProgressBar::no_length(), "{spinner} {bytes}  {msg}  {elapsed}"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the templates are well-formed"))
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

/// A sink that shares its terminal with the bar: the first row ends the bar.
pub struct UntilFirstRow<W> {
    pub sink: W,
    pub progress: Option<Progress>,
}

impl<W: Write> Write for UntilFirstRow<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.progress = None;
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}
