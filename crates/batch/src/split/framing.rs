//! Passes an input's text from its supply to its framer.

use std::collections::VecDeque;
use std::mem;

use super::job::Work;
use super::supply::{Stretch, Supply};
use crate::error::Fault;
use crate::format::{Ending, Framer};
use crate::io::Spares;

pub(super) struct Framing {
    pub supply: Box<dyn Supply>,
    framer: Box<dyn Framer>,
    /// Text that the framer has not consumed yet.
    rest: Stretch,
    /// Work to hand out. One stretch of text may give several frames, and then an error.
    made: VecDeque<Work>,
    has_ended: bool,
}

impl Framing {
    pub fn new(supply: Box<dyn Supply>, framer: Box<dyn Framer>) -> Self {
        Self { supply, framer, rest: Stretch::default(), made: VecDeque::new(), has_ended: false }
    }

    pub fn is_done(&self) -> bool {
        self.has_ended && self.made.is_empty()
    }

    pub fn needs_piece(&self) -> bool {
        let is_drained =
            self.made.is_empty() && self.rest.text.is_empty() && self.rest.ending.is_none();
        is_drained && self.supply.needs_piece()
    }

    /// The next frame or error. `None` if the input has ended, or a piece must be loaded first.
    pub fn next(&mut self, spares: &mut Spares) -> Option<Work> {
        while self.made.is_empty() && !self.has_ended {
            let mut frames = Vec::new();
            let outcome = if !self.rest.text.is_empty() {
                self.framer.take(&mut self.rest.text, spares, &mut frames)
            } else if let Some(ending) = self.rest.ending.take() {
                self.has_ended = true;
                let kind = if ending.is_ok() { Ending::Clean } else { Ending::Broken };
                self.framer.finish(kind, &mut frames).and(ending.map_err(Fault::from))
            } else {
                spares.give(mem::take(&mut self.rest.text));
                self.rest = self.supply.next(spares)?;
                Ok(())
            };
            self.made.extend(frames.into_iter().map(Work::Frame));
            if let Err(fault) = outcome {
                self.made.push_back(Work::Failure(fault.at(0).counting(self.framer.unit())));
                self.has_ended = true;
            }
        }
        self.made.pop_front()
    }
}
