//! An input, or a section of one, from which jobs are cut one after another.

use std::mem;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::bind::{Ready, bind};
use super::framing::Framing;
use super::job::{Job, Work};
use super::open::{Context, open};
use super::supply::{Loader, Piece};
use crate::decode::Section;
use crate::description::BoundInput;
use crate::error::{Fault, Unit};
use crate::format::{Format, Frame, Syntax};
use crate::input::{Input, InputData};
use crate::io::{Buffer, Spares};
use crate::schedule::{self, Doorbell, Feeder};

type Cut = schedule::Cut<Job, Source, Arc<dyn Loader>>;
type Next = schedule::Next<Source, Arc<dyn Loader>>;

pub(crate) struct Source {
    input: Arc<BoundInput>,
    /// What the next job is to tell of.
    skipped_lines: u64,
    state: State,
}

enum State {
    /// It has no parser yet.
    Unbound(InputData),
    Framed(Box<Framing>),
    Section(Box<dyn Section>),
    /// A thread of its own cuts the input.
    Fed(Feeder<Cut>),
    Ended,
}

impl Source {
    pub fn new(index: usize, Input { name, data, .. }: Input) -> Self {
        // Opening it tells the true format.
        Self::unbound(Arc::new(BoundInput::unopened(&name, index, Format::Lines)), data)
    }

    fn unbound(input: Arc<BoundInput>, data: InputData) -> Self {
        Self { input, skipped_lines: 0, state: State::Unbound(data) }
    }

    fn of_section(input: Arc<BoundInput>, section: Box<dyn Section>) -> Self {
        Self { input, skipped_lines: section.rows_before(), state: State::Section(section) }
    }

    /// With a `doorbell`, this never waits for a pipe. The bell rings when there is more.
    pub fn cut(
        &mut self,
        piece: Option<Piece>,
        spares: &mut Spares,
        context: &Context,
        doorbell: Option<&Doorbell>,
    ) -> Cut {
        let outcome = match mem::replace(&mut self.state, State::Ended) {
            State::Unbound(data) => match doorbell {
                Some(doorbell) if data.is_live() => {
                    self.start_feeder(data, spares.fork(), context, doorbell)
                }
                _ => self.bind(data, context),
            },
            State::Framed(framing) => Ok(self.next_frame(framing, piece, spares)),
            State::Section(section) => self.next_cells(section, context.opening.block_bytes),
            State::Fed(feeder) => self.poll(feeder),
            State::Ended => Ok(self.give(None, Next::Never)),
        };
        outcome.unwrap_or_else(|fault| self.give(Some(Work::Failure(fault)), Next::Never))
    }

    fn bind(&mut self, data: InputData, context: &Context) -> Result<Cut, Fault> {
        let input = open(&self.input.profile.name, data, context)?;
        let (bound, ready) = bind(input, self.input.index, context)?;
        self.input = Arc::new(bound);
        let next = match ready {
            Ready::Framed { framing, skipped_lines } => {
                let loads = framing.supply.loads();
                (self.state, self.skipped_lines) = (State::Framed(framing), skipped_lines);
                loads.map_or(Next::Now, Next::Loading)
            }
            Ready::Sections(sections) => {
                let source = |section| Self::of_section(self.input.clone(), section);
                let next = Next::Sections(sections.into_iter().map(source).collect());
                // Every input gives a block, even if it has no rows.
                let syntax = Syntax::List { header: None };
                let empty = Frame { text: Buffer::default(), syntax, offset: None };
                return Ok(self.give(Some(Work::Frame(empty)), next));
            }
        };
        Ok(self.give(None, next))
    }

    fn next_frame(
        &mut self,
        mut framing: Box<Framing>,
        piece: Option<Piece>,
        spares: &mut Spares,
    ) -> Cut {
        if let Some(piece) = piece {
            framing.supply.accept(piece);
        }
        let work = framing.next(spares);
        if framing.is_done() {
            return self.give(work, Next::Never);
        }
        let next = if framing.needs_piece() { Next::Piece } else { Next::Now };
        self.state = State::Framed(framing);
        self.give(work, next)
    }

    fn next_cells(&mut self, mut section: Box<dyn Section>, bytes: usize) -> Result<Cut, Fault> {
        let cells = section.next_block(bytes);
        let Some(cells) = cells.map_err(|error| Fault::from(error).at(0).counting(Unit::Record))?
        else {
            return Ok(self.give(None, Next::Never));
        };
        self.state = State::Section(section);
        Ok(self.give(Some(Work::Cells(cells)), Next::Now))
    }

    fn start_feeder(
        &mut self,
        data: InputData,
        mut spares: Spares,
        context: &Context,
        doorbell: &Doorbell,
    ) -> Result<Cut, Fault> {
        let (mut source, context) = (Self::unbound(self.input.clone(), data), context.clone());
        let feeder = Feeder::start(doorbell, move || {
            let cut = source.cut(None, &mut spares, &context, None);
            if matches!(cut.next, Next::Now) {
                ControlFlow::Continue(cut)
            } else {
                ControlFlow::Break(cut)
            }
        })?;
        self.poll(feeder)
    }

    fn poll(&mut self, feeder: Feeder<Cut>) -> Result<Cut, Fault> {
        let cut = feeder.poll()?.unwrap_or(Cut { job: None, next: Next::Later });
        self.state = State::Fed(feeder);
        Ok(cut)
    }

    fn give(&mut self, work: Option<Work>, next: Next) -> Cut {
        let job = work.map(|work| Job {
            input: self.input.clone(),
            skipped_lines: mem::take(&mut self.skipped_lines),
            work,
        });
        Cut { job, next }
    }
}
