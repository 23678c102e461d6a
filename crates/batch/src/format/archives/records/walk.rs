//! Walks an archive record by record, and keeps of their content only what is asked for.

use std::{io, mem};

use super::archive_format::{ArchiveFormat, Head};
use super::content::{Content, End};
use super::extracts::Flaw;
use super::pages::Stored;
use super::window::Window;
use crate::error::{ErrorKind, Fault, Unit};
use crate::format::interface::{Ending, Frame, Framer};
use crate::format::scanning::without_line_end;
use crate::io::{Buffer, Spares};
use crate::settings::Parsing;

const NO_RECORD: Flaw =
    Flaw::in_head("no record starts here; the length of the one before may be false");
const INTERRUPTED: Flaw = Flaw::in_head("the record's headers break off");
const NO_LENGTH: Flaw = Flaw::in_length("the record has no valid length");

pub(crate) struct Walk<F> {
    format: F,
    max_bytes: usize,
    block_bytes: usize,
    state: Phase,
    /// Earlier text that is still needed, and where it starts in the file.
    held: Vec<u8>,
    held_start: u64,
    /// The leading bytes of the record's content, and how many of them the format needs.
    content: Vec<u8>,
    wanted_bytes: usize,
}

/// Where the walk is. All numbers are positions in the file.
enum Phase {
    Between {
        next: u64,
    },
    /// In the headers. The current line starts at `line`, and has no LF before `searched`.
    Head {
        start: u64,
        line: u64,
        searched: u64,
    },
    Content(Content),
}

enum Advance {
    Moved,
    NeedsText,
}

fn invalid(cause: impl Into<String>) -> Fault {
    Fault::new(ErrorKind::Io(io::ErrorKind::InvalidData), cause)
}

impl<F: ArchiveFormat> Walk<F> {
    pub fn new(format: F, options: &Parsing, block_bytes: usize) -> Self {
        Self {
            format,
            max_bytes: options.max_line_bytes,
            block_bytes,
            state: Phase::Between { next: 0 },
            held: Vec::new(),
            held_start: 0,
            content: Vec::new(),
            wanted_bytes: 0,
        }
    }

    /// Parses as much of `bytes` as possible, and returns how many can be discarded.
    fn walk(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        frames: &mut Vec<Frame>,
    ) -> Result<usize, Fault> {
        let window = Window { bytes, start: self.held_start, is_last };
        while let Advance::Moved = self.step(window)? {
            if self.format.frame_bytes().is_some_and(|bytes| bytes >= self.block_bytes) {
                frames.push(self.format.frame());
            }
        }
        let needed = match &self.state {
            Phase::Between { next } => *next,
            Phase::Head { start, .. } => *start,
            Phase::Content(content) => content.needed_from(window),
        };
        self.save_content(window, needed);
        // One more byte is kept, to tell whether `needed` starts a line.
        self.held_start = needed.saturating_sub(1);
        Ok((self.held_start - window.start) as usize)
    }

    fn step(&mut self, window: Window<'_>) -> Result<Advance, Fault> {
        match &mut self.state {
            &mut Phase::Between { next } => Ok(self.start_record(window, next)),
            &mut Phase::Head { start, line, searched } => {
                self.read_line(window, start, line, searched)
            }
            Phase::Content(content) => match (content.find_end::<F>(window), content.length) {
                (End::At(end), _) => self.end_record(window, end).map(|()| Advance::Moved),
                (End::NotYet, _) => Ok(Advance::NeedsText),
                (End::CutShort, Some(length)) => {
                    Err(invalid(format!("the file ends before the record's length of {length}")))
                }
                (End::CutShort, None) => Err(invalid("the file ends inside a damaged record")),
            },
        }
    }

    fn start_record(&mut self, window: Window<'_>, next: u64) -> Advance {
        let start = next + window.rest(next).gap(usize::MAX) as u64;
        let rest = window.rest(start);
        let starts_record = if rest.bytes.is_empty() { None } else { F::starts_record(rest) };
        self.state = match starts_record {
            Some(true) => Phase::Head { start, line: start, searched: start },
            Some(false) => Phase::Content(Content::new(start, None, Some(NO_RECORD))),
            None => {
                self.state = Phase::Between { next: start };
                return Advance::NeedsText;
            }
        };
        self.format.start_record();
        self.content.clear();
        self.wanted_bytes = 0;
        Advance::Moved
    }

    fn read_line(
        &mut self,
        window: Window<'_>,
        start: u64,
        line: u64,
        searched: u64,
    ) -> Result<Advance, Fault> {
        let line_end = memchr::memchr(b'\n', window.rest(searched).bytes);
        let next = line_end.map_or(window.end(), |end| searched + end as u64 + 1);
        if without_line_end(window.slice(start..next)).len() > self.max_bytes {
            let cause = format!("a header or WAT record is longer than {} bytes", self.max_bytes);
            return Err(invalid(cause).with_advice(" ({max_line_bytes})"));
        }
        if line_end.is_none() && window.is_last {
            return Err(invalid("the file ends inside the record's headers"));
        }
        if line_end.is_none() {
            self.state = Phase::Head { start, line, searched: next };
            return Ok(Advance::NeedsText);
        }
        self.state = match self.format.add_line(without_line_end(window.slice(line..next)), line) {
            Head::Open => Phase::Head { start, line: next, searched: next },
            Head::Whole { length, wanted_bytes } => {
                self.wanted_bytes = wanted_bytes;
                Phase::Content(Content::new(next, length, length.is_none().then_some(NO_LENGTH)))
            }
            Head::Interrupted(next) => {
                self.format.end_record(Stored { bytes: &[], position: next }, Some(INTERRUPTED))?;
                Phase::Between { next }
            }
        };
        Ok(Advance::Moved)
    }

    /// Copies what is wanted of the content before `end`.
    fn save_content(&mut self, window: Window<'_>, end: u64) {
        let Phase::Content(content) = &self.state else { return };
        let from = content.start + self.content.len() as u64;
        let end = end.min(content.start + self.wanted_bytes as u64);
        if from < end {
            self.content.extend_from_slice(window.slice(from..end));
        }
    }

    fn end_record(&mut self, window: Window<'_>, end: u64) -> Result<(), Fault> {
        let Phase::Content(Content { start, flaw, .. }) = self.state else { return Ok(()) };
        // A record that has come in one piece needs no copy.
        let bytes = if self.content.is_empty() && start >= window.start {
            window.slice(start..end.clamp(start, start + self.wanted_bytes as u64))
        } else {
            self.save_content(window, end);
            &self.content
        };
        self.state = Phase::Between { next: end };
        self.format.end_record(Stored { bytes, position: start }, flaw)
    }

    /// After a read error, ends the current record if all its stated bytes have arrived.
    fn end_whole_record(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        let window = Window { bytes, start: self.held_start, is_last: false };
        let Phase::Content(content) = &self.state else { return Ok(()) };
        match content.stated_end() {
            Some(end) if end <= window.end() => self.end_record(window, end),
            _ => Ok(()),
        }
    }
}

impl<F: ArchiveFormat> Framer for Walk<F> {
    fn take(
        &mut self,
        text: &mut Buffer,
        _: &mut Spares,
        frames: &mut Vec<Frame>,
    ) -> Result<(), Fault> {
        // Whichever of the two is shorter is copied to the other.
        let mut held = mem::take(&mut self.held);
        let outcome = if held.len() <= text.len() && text.prepend(&held) {
            let outcome = self.walk(text.text(), false, frames);
            outcome.map(|done| text.text()[done..].clone_into(&mut held))
        } else {
            held.extend_from_slice(text.text());
            self.walk(&held, false, frames).map(|done| drop(held.drain(..done)))
        };
        self.held = held;
        text.advance(text.len());
        if outcome.is_err() {
            self.format.end_input();
        }
        if self.format.frame_bytes().is_some() {
            frames.push(self.format.frame());
        }
        outcome
    }

    fn finish(&mut self, ending: Ending, frames: &mut Vec<Frame>) -> Result<(), Fault> {
        let held = mem::take(&mut self.held);
        let outcome = match ending {
            Ending::Clean => self.walk(&held, true, frames).map(drop),
            Ending::Broken => self.end_whole_record(&held),
        };
        self.format.end_input();
        frames.push(self.format.frame());
        outcome
    }

    fn unit(&self) -> Unit {
        Unit::Record
    }
}
