//! Everything that is in flight in a run, and the rules for what may happen next.
//!
//! Later stages go first, and so do earlier inputs. All limits are linear in the number of threads.

use std::collections::{BTreeMap, VecDeque};

use super::doorbell::Doorbell;
use super::in_order::InOrder;
use super::queue::{Queue, Turn, Unmapped};
use super::stages::{Cut, Next, Stages};

/// Blocks that the first queue may have in flight, for each thread.
const BLOCKS_PER_THREAD: usize = 4;

/// Blocks that all later queues may have in flight together, for each thread but one. It is large
/// because it limits how far compressed files are read in parallel while their results wait.
const READ_AHEAD_PER_THREAD: usize = 64;

/// How far work may go ahead, in queues for each thread. Small sections that are done wait for a slow
/// one before them, and should not keep the other threads idle.
const QUEUES_PER_THREAD: usize = 8;

/// The limit on pieces loaded or loading: per thread for the first queue, in total for others.
const PIECES: usize = 2;

/// Which results may be delivered out of order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Order {
    /// None: all are delivered in input order.
    #[default]
    Whole,
    /// Those of different inputs.
    ByInput,
    /// Those of different inputs or sections.
    BySection,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct QueueId {
    input: usize,
    /// Sections count from 1. The input's own source is 0.
    section: usize,
}

/// Identifies a piece or a block in flight, by its queue and its sequence number there.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    queue: QueueId,
    pub place: u64,
}

/// A unit of work, which a worker does without holding the board's lock.
pub(super) enum Step<S: Stages> {
    Load { ticket: Ticket, loader: S::Loader },
    Cut { queue: QueueId, source: S::Source, piece: Option<S::Piece> },
    Parse { ticket: Ticket, job: S::Job },
    Map { ticket: Ticket, parsed: S::Parsed, lines_before: u64 },
    Deliver(S::Output),
    FollowUp { place: u64, task: S::Task },
}

/// The result of a [`Step`].
pub(super) enum Done<S: Stages> {
    Load { ticket: Ticket, piece: S::Piece },
    Cut { queue: QueueId, source: S::Source, cut: CutOf<S>, rings_before: u64 },
    Parse { ticket: Ticket, parsed: S::Parsed, lines: u64 },
    Map { ticket: Ticket, output: S::Output, rest: Unmapped<S> },
    Deliver(Vec<S::Task>),
    FollowUp { place: u64, output: S::Output },
}

type CutOf<S> = Cut<<S as Stages>::Job, <S as Stages>::Source, <S as Stages>::Loader>;

/// Where the next step is to be found.
enum Choice {
    DeliverFollowUp,
    Deliver(QueueId),
    Ready,
    Cut(QueueId),
    Load(QueueId),
}

pub(super) struct Board<S: Stages> {
    threads: usize,
    order: Order,
    doorbell: Doorbell,
    /// One queue for each source. Of those that are not yet cut to their end, the first `threads` get new work.
    queues: BTreeMap<QueueId, Queue<S>>,
    /// How many blocks are cut but not yet delivered, in all queues.
    blocks: usize,
    /// Steps that need nothing but a worker.
    ready: VecDeque<Step<S>>,
    follow_ups: InOrder<S::Output>,
    /// For each delivery with follow-ups in flight, the sequence number of the last of them.
    rounds: VecDeque<u64>,
    is_delivering: bool,
    /// No more blocks are started or delivered. Follow-ups still are, since they hold rows that
    /// the consumer has been given.
    pub is_winding_down: bool,
}

impl<S: Stages> Board<S> {
    pub fn new(sources: Vec<S::Source>, threads: usize, order: Order, doorbell: Doorbell) -> Self {
        let queue = |(input, source)| (QueueId { input, section: 0 }, Queue::new(source));
        Self {
            threads,
            order,
            doorbell,
            queues: sources.into_iter().enumerate().map(queue).collect(),
            blocks: 0,
            ready: VecDeque::new(),
            follow_ups: InOrder::new(),
            rounds: VecDeque::new(),
            is_delivering: false,
            is_winding_down: false,
        }
    }

    pub fn is_finished(&self) -> bool {
        (self.queues.is_empty() || self.is_winding_down) && self.rounds.is_empty()
    }

    pub fn has_step(&self) -> bool {
        self.choose().is_some()
    }

    pub fn next_step(&mut self) -> Option<Step<S>> {
        self.take(self.choose()?)
    }

    /// Records a result, and returns the same worker's next step. It prefers the next stage of the
    /// same block, which is still in that worker's cache.
    pub fn record(&mut self, done: Done<S>, has_idle_threads: bool) -> Option<Step<S>> {
        let own = match done {
            Done::Load { ticket, piece } => {
                // The queue may be gone: a source that fails does not wait for its other pieces.
                self.queues
                    .entry(ticket.queue)
                    .and_modify(|queue| queue.pieces.fill(ticket.place, piece));
                None
            }
            Done::Cut { queue, source, cut, rings_before } => {
                let parse = cut.job.map(|job| self.admit(queue, job));
                self.return_source(queue, source, cut.next, rings_before);
                // With idle threads, cutting is the bottleneck. So this worker cuts again at once,
                // and leaves the parsing to a thread that has yet to wake up.
                if has_idle_threads
                    && matches!(self.choose_new_work(), Some(Choice::Cut(next)) if next == queue)
                {
                    self.ready.extend(parse);
                    self.take(Choice::Cut(queue))
                } else {
                    parse
                }
            }
            Done::Parse { ticket, parsed, lines } => self.number(ticket, parsed, lines),
            Done::Map { ticket, output, rest } => {
                self.queue(ticket.queue).outputs.fill(ticket.place, (output, rest));
                None
            }
            Done::Deliver(tasks) => {
                self.is_delivering = false;
                self.start_round(tasks);
                None
            }
            Done::FollowUp { place, output } => {
                self.follow_ups.fill(place, output);
                None
            }
        };
        own.or_else(|| self.next_step())
    }

    fn choose(&self) -> Option<Choice> {
        (self.choose_delivery())
            .or((!self.ready.is_empty()).then_some(Choice::Ready))
            .or_else(|| self.choose_new_work())
    }

    fn choose_delivery(&self) -> Option<Choice> {
        if self.is_delivering {
            return None;
        }
        if self.follow_ups.is_ready() {
            return Some(Choice::DeliverFollowUp);
        }
        if self.rounds.len() >= self.threads || self.is_winding_down {
            return None;
        }
        let candidates = if self.order == Order::Whole { 1 } else { self.threads };
        let mut last_input = None;
        for (&id, queue) in self.queues.iter().take(candidates) {
            let follows_own_input = last_input.replace(id.input) == Some(id.input);
            if queue.outputs.is_ready() && (!follows_own_input || self.order == Order::BySection) {
                return Some(Choice::Deliver(id));
            }
        }
        None
    }

    fn choose_new_work(&self) -> Option<Choice> {
        if self.is_winding_down {
            return None;
        }
        let in_first = self.queues.first_key_value()?.1.outputs.len();
        let queues = self.queues.iter().take(QUEUES_PER_THREAD * self.threads).enumerate();
        let unfinished = queues.filter(|(_, (_, queue))| !matches!(queue.turn, Turn::Ended));
        for (position, (&id, queue)) in unfinished.take(self.threads) {
            let (has_room, most_pieces) = match position {
                0 => (in_first < BLOCKS_PER_THREAD * self.threads, PIECES * self.threads),
                _ => (self.blocks - in_first < READ_AHEAD_PER_THREAD * (self.threads - 1), PIECES),
            };
            if has_room && queue.can_cut(&self.doorbell) {
                return Some(Choice::Cut(id));
            }
            if has_room && queue.pieces.len() < most_pieces && queue.has_more_to_load() {
                return Some(Choice::Load(id));
            }
        }
        None
    }

    fn take(&mut self, choice: Choice) -> Option<Step<S>> {
        Some(match choice {
            Choice::DeliverFollowUp => {
                let (place, output) = self.follow_ups.pop()?;
                self.rounds.pop_front_if(|last| *last == place);
                self.is_delivering = true;
                Step::Deliver(output)
            }
            Choice::Deliver(id) => {
                let (place, (output, rest)) = self.queue(id).outputs.pop()?;
                if let Some((parsed, lines_before)) = rest {
                    self.queue(id).outputs.reserve_again();
                    self.ready.push_back(Step::Map {
                        ticket: Ticket { queue: id, place },
                        parsed,
                        lines_before,
                    });
                } else {
                    self.blocks -= 1;
                    self.remove_if_done(id);
                }
                self.is_delivering = true;
                Step::Deliver(output)
            }
            Choice::Ready => self.ready.pop_front()?,
            Choice::Cut(id) => {
                let (source, piece) = self.queue(id).take_source()?;
                Step::Cut { queue: id, source, piece }
            }
            Choice::Load(id) => {
                let queue = self.queue(id);
                let loader = queue.loads.as_ref()?.loader.clone();
                Step::Load { ticket: Ticket { queue: id, place: queue.pieces.reserve() }, loader }
            }
        })
    }

    fn admit(&mut self, id: QueueId, job: S::Job) -> Step<S> {
        self.blocks += 1;
        let queue = self.queue(id);
        queue.parsed.reserve();
        Step::Parse { ticket: Ticket { queue: id, place: queue.outputs.reserve() }, job }
    }

    fn return_source(
        &mut self,
        id: QueueId,
        source: S::Source,
        next: Next<S::Source, S::Loader>,
        seen: u64,
    ) {
        let turn = match next {
            Next::Now => Turn::Now(source),
            Next::Piece => Turn::WithPiece(source),
            Next::Loading(loads) => {
                self.queue(id).loads = Some(loads);
                Turn::WithPiece(source)
            }
            Next::Later => Turn::AfterRing { source, seen },
            Next::Sections(sources) => {
                let ids = (1..).map(|section| QueueId { section, ..id });
                self.queues.extend(ids.zip(sources.into_iter().map(Queue::new)));
                Turn::Ended
            }
            Next::Never => {
                self.queue(id).loads = None;
                Turn::Ended
            }
        };
        self.queue(id).turn = turn;
        self.remove_if_done(id);
    }

    /// Schedules `Map` for each block whose predecessors are all parsed. Returns the first step.
    fn number(&mut self, ticket: Ticket, parsed: S::Parsed, lines: u64) -> Option<Step<S>> {
        let queue = self.queues.get_mut(&ticket.queue)?;
        queue.parsed.fill(ticket.place, (parsed, lines));
        let mut steps = std::iter::from_fn(|| {
            let (place, (parsed, lines)) = queue.parsed.pop()?;
            let lines_before = queue.lines;
            queue.lines += lines;
            Some(Step::Map { ticket: Ticket { place, ..ticket }, parsed, lines_before })
        });
        let first = steps.next();
        self.ready.extend(steps);
        first
    }

    fn start_round(&mut self, tasks: Vec<S::Task>) {
        let mut last = None;
        for task in tasks {
            let place = *last.insert(self.follow_ups.reserve());
            self.ready.push_back(Step::FollowUp { place, task });
        }
        self.rounds.extend(last);
    }

    fn queue(&mut self, id: QueueId) -> &mut Queue<S> {
        self.queues.get_mut(&id).expect("a queue stays until its blocks are delivered")
    }

    fn remove_if_done(&mut self, id: QueueId) {
        if self.queue(id).is_done() {
            self.queues.remove(&id);
        }
    }
}
