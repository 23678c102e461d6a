//! One source, and its pieces and blocks that are in flight.

use super::doorbell::Doorbell;
use super::in_order::InOrder;
use super::stages::{Loads, Stages};

pub(super) struct Queue<S: Stages> {
    pub turn: Turn<S::Source>,
    pub loads: Option<Loads<S::Loader>>,
    pub pieces: InOrder<S::Piece>,
    /// Parsed blocks and their numbers of lines, until all before them are parsed too.
    pub parsed: InOrder<(S::Parsed, u64)>,
    /// The total number of lines in the blocks that have left `parsed`.
    pub lines: u64,
    /// A slot for each block, reserved when it is cut and freed when it is delivered.
    pub outputs: InOrder<(S::Output, Unmapped<S>)>,
}

/// The rest of a job that has more outputs, with the number of lines before the job.
pub(super) type Unmapped<S> = Option<(<S as Stages>::Parsed, u64)>;

/// When a queue's source is next cut.
pub(super) enum Turn<Source> {
    Now(Source),
    WithPiece(Source),
    AfterRing {
        source: Source,
        seen: u64,
    },
    /// A worker has the source.
    Taken,
    Ended,
}

impl<S: Stages> Queue<S> {
    pub fn new(source: S::Source) -> Self {
        Self {
            turn: Turn::Now(source),
            loads: None,
            pieces: InOrder::new(),
            parsed: InOrder::new(),
            lines: 0,
            outputs: InOrder::new(),
        }
    }

    pub fn can_cut(&self, doorbell: &Doorbell) -> bool {
        match self.turn {
            Turn::Now(_) => true,
            Turn::WithPiece(_) => self.pieces.is_ready(),
            Turn::AfterRing { seen, .. } => doorbell.rings() != seen,
            Turn::Taken | Turn::Ended => false,
        }
    }

    /// The source, with its piece if it has asked for one.
    pub fn take_source(&mut self) -> Option<(S::Source, Option<S::Piece>)> {
        match std::mem::replace(&mut self.turn, Turn::Taken) {
            Turn::Now(source) | Turn::AfterRing { source, .. } => Some((source, None)),
            Turn::WithPiece(source) => Some((source, self.pieces.pop().map(|(_, piece)| piece))),
            Turn::Taken | Turn::Ended => None,
        }
    }

    pub fn has_more_to_load(&self) -> bool {
        self.loads.as_ref().is_some_and(|loads| self.pieces.next_place() < loads.count)
    }

    pub fn is_done(&self) -> bool {
        matches!(self.turn, Turn::Ended) && self.outputs.len() == 0
    }
}
