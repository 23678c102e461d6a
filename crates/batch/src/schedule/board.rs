//! The shared state of a run: which inputs are open, and which blocks are in flight.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::source::Source;
use crate::worker::{MALFORMED_EXAMPLES, Tally};
use crate::{Error, Input, Summary};

/// Blocks that an input may have in flight, for each thread, while its results are delivered.
const WINDOW: usize = 4;

/// Blocks that an input may read ahead while it waits for its turn.
const READ_AHEAD: usize = 64;

pub(super) struct Board<T> {
    waiting: VecDeque<Input>,
    /// The open inputs, in order. There are at most as many as threads.
    lanes: VecDeque<Lane<T>>,
    opened: usize,
    threads: usize,
    interleave: bool,
    summary: Summary,
    /// Set if the run ended before its inputs did.
    ending: Option<Option<Error>>,
    pub is_delivering: bool,
    pub waiters: usize,
}

struct Lane<T> {
    input: usize,
    name: Arc<str>,
    /// `None` while a worker reads from it, and after its end.
    source: Option<Source>,
    is_exhausted: bool,
    slots: VecDeque<Slot<T>>,
    delivered_blocks: u64,
    delivered_lines: u64,
}

struct Slot<T> {
    /// Lines that were skipped before the block, and lines in it.
    lines: Option<(u64, u64)>,
    done: Option<(Tally, Option<T>)>,
}

/// Names a block in flight.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    input: usize,
    block: u64,
}

/// The right to take one job from a source, which must then be released.
pub(super) struct Claim {
    pub ticket: Ticket,
    pub name: Arc<str>,
    pub source: Source,
}

pub(super) struct Delivery<T> {
    pub result: Option<T>,
    pub rows: u64,
    pub error: Option<Error>,
}

impl<T> Board<T> {
    pub fn new(inputs: Vec<Input>, threads: usize, interleave: bool) -> Self {
        Self {
            waiting: inputs.into(),
            lanes: VecDeque::new(),
            opened: 0,
            threads,
            interleave,
            summary: Summary::default(),
            ending: None,
            is_delivering: false,
            waiters: 0,
        }
    }

    /// `None` if a worker must wait, and `Some(None)` if nothing is left to read.
    pub fn claim(&mut self) -> Option<Option<Claim>> {
        for (position, lane) in self.lanes.iter_mut().enumerate() {
            let is_delivered = position == 0 || self.interleave;
            let window = if is_delivered { WINDOW * self.threads } else { READ_AHEAD };
            if lane.slots.len() < window && lane.source.is_some() {
                return Some(lane.claim());
            }
        }
        if self.lanes.len() < self.threads
            && let Some(input) = self.waiting.pop_front()
        {
            self.lanes.push_back(Lane {
                input: self.opened,
                name: input.name.as_str().into(),
                source: Some(Source::new(input)),
                is_exhausted: false,
                slots: VecDeque::new(),
                delivered_blocks: 0,
                delivered_lines: 0,
            });
            self.opened += 1;
            return self.lanes.back_mut().map(Lane::claim);
        }
        (self.waiting.is_empty() && self.lanes.iter().all(|lane| lane.is_exhausted)).then_some(None)
    }

    pub fn release(&mut self, ticket: Ticket, source: Source) {
        let (lane, _) = self.find(ticket);
        lane.is_exhausted = source.is_exhausted();
        lane.source = (!lane.is_exhausted).then_some(source);
    }

    pub fn count_lines(&mut self, ticket: Ticket, skipped: u64, lines: u64) {
        let (lane, slot) = self.find(ticket);
        lane.slots[slot].lines = Some((skipped, lines));
    }

    /// `None` until every earlier block is counted.
    pub fn lines_before(&mut self, ticket: Ticket) -> Option<u64> {
        let (lane, slot) = self.find(ticket);
        let earlier = lane.slots.range(..slot).map(|slot| slot.lines.map(|(a, b)| a + b));
        Some(lane.delivered_lines + earlier.sum::<Option<u64>>()? + lane.slots[slot].lines?.0)
    }

    pub fn complete(&mut self, ticket: Ticket, tally: Tally, result: Option<T>) {
        let (lane, slot) = self.find(ticket);
        lane.slots[slot].done = Some((tally, result));
    }

    /// Takes the next result in order, if it is ready.
    pub fn next_delivery(&mut self) -> Option<Delivery<T>> {
        let candidates = if self.interleave { self.lanes.len() } else { 1 };
        let is_ready = |lane: &Lane<T>| lane.slots.front().is_some_and(|slot| slot.done.is_some());
        let position = self.lanes.iter().take(candidates).position(is_ready)?;
        let lane = &mut self.lanes[position];
        let slot = lane.slots.pop_front()?;
        let ((tally, result), (skipped, lines)) = (slot.done?, slot.lines.unwrap_or_default());

        let lines_before = lane.delivered_lines + skipped;
        let summary = &mut self.summary;
        summary.rows += tally.rows;
        summary.null_rows += tally.null_rows;
        summary.malformed += tally.malformed;
        let examples =
            tally.first_malformed.into_iter().map(|it| it.locate(&lane.name, lines_before));
        let room = MALFORMED_EXAMPLES - summary.first_malformed.len();
        summary.first_malformed.extend(examples.take(room));
        let error = tally.fault.map(|fault| fault.locate(&lane.name, lines_before));

        lane.delivered_blocks += 1;
        lane.delivered_lines = lines_before + lines;
        if lane.is_exhausted && lane.slots.is_empty() {
            self.lanes.remove(position);
        }
        Some(Delivery { result, rows: tally.rows, error })
    }

    pub fn end(&mut self, error: Option<Error>) {
        self.ending.get_or_insert(error);
    }

    pub fn take_outcome(&mut self) -> Result<Summary, Error> {
        let mut summary = std::mem::take(&mut self.summary);
        match self.ending.take() {
            Some(Some(error)) => Err(error),
            None if summary.malformed > 0 && summary.malformed == summary.rows => {
                let all =
                    format!("all {} records are malformed; --from names the format", summary.rows);
                Err(summary.first_malformed.swap_remove(0).with_note(&all))
            }
            _ => Ok(summary),
        }
    }

    fn find(&mut self, ticket: Ticket) -> (&mut Lane<T>, usize) {
        let lane = self.lanes.iter_mut().find(|lane| lane.input == ticket.input);
        let lane = lane.expect("a lane stays until its blocks are delivered");
        let slot = (ticket.block - lane.delivered_blocks) as usize;
        (lane, slot)
    }
}

impl<T> Lane<T> {
    fn claim(&mut self) -> Option<Claim> {
        let source = self.source.take()?;
        let block = self.delivered_blocks + self.slots.len() as u64;
        self.slots.push_back(Slot { lines: None, done: None });
        Some(Claim { ticket: Ticket { input: self.input, block }, name: self.name.clone(), source })
    }
}
