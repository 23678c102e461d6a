//! Turns an input into jobs. This is the only part of a run that is serial for each input.

mod buffer;
mod compression;
mod encoding;
mod framer;
mod open;
mod pump;
mod regions;
mod stream;

use std::io;

pub(crate) use buffer::Buffer;
use framer::Framer;
use regions::{Region, Regions};
pub(crate) use stream::Stream;

use crate::error::Fault;
use crate::format::Syntax;
use crate::worker::Worker;
use crate::{Input, Monitor, Reader, RecordSource};

pub(crate) struct Context<'a> {
    pub options: &'a Reader,
    /// Stops this run alone, whereas the caller's monitor may serve several.
    pub run: Monitor,
}

impl Context<'_> {
    pub fn is_stopped(&self) -> bool {
        self.run.is_stopped() || self.options.monitor.is_stopped()
    }
}

/// One block's work. Its text or records are in the worker's buffers, unless it has a region.
pub(crate) struct Job {
    pub syntax: Syntax,
    pub region: Option<Region>,
    /// Where the text starts in the file.
    pub offset: Option<u64>,
    /// Lines of title and header before the block.
    pub skipped_lines: u64,
    /// What ended the input after this block.
    pub read_error: Option<io::Error>,
}

impl Job {
    fn new(syntax: Syntax) -> Self {
        Self { syntax, region: None, offset: None, skipped_lines: 0, read_error: None }
    }
}

pub(crate) struct Source(Box<State>);

enum State {
    Closed(Input),
    Regions(Regions),
    Framer(Framer),
    Records(Box<dyn RecordSource>),
    Exhausted,
}

impl Source {
    pub fn new(input: Input) -> Self {
        Self(Box::new(State::Closed(input)))
    }

    pub fn is_exhausted(&self) -> bool {
        matches!(*self.0, State::Exhausted)
    }

    /// Every input gives at least one job, though it may be empty.
    pub fn next_job(&mut self, worker: &mut Worker, context: &Context<'_>) -> Result<Job, Fault> {
        let options = context.options;
        worker.buffer.clear();
        worker.records.reset(1 + options.keep.len());
        let (mut state, skipped_lines) = match std::mem::replace(&mut *self.0, State::Exhausted) {
            State::Closed(input) => open::open(input, context)?,
            state => (state, 0),
        };
        let (job, has_more) = match &mut state {
            State::Regions(regions) => regions.next_job(options),
            State::Framer(framer) => framer.next_job(&mut worker.buffer, options)?,
            State::Records(source) => {
                let records = &mut worker.records;
                let has_more = source.fill(records, options.block_bytes).unwrap_or_else(|error| {
                    records.fault = Some(Fault::from(error).at(records.line_count));
                    false
                });
                (Job::new(Syntax::Records), has_more)
            }
            State::Closed(_) | State::Exhausted => (Job::new(Syntax::Records), false),
        };
        if has_more {
            *self.0 = state;
        }
        Ok(Job { skipped_lines, ..job })
    }
}
