//! What a worker is handed, to make one block of.

use std::sync::Arc;

use crate::decode::Cells;
use crate::description::BoundInput;
use crate::error::Fault;
use crate::format::Frame;

pub(crate) struct Job {
    pub input: Arc<BoundInput>,
    /// Lines or rows before the block that no job has covered: title, header or earlier sections.
    pub skipped_lines: u64,
    pub work: Work,
}

pub(crate) enum Work {
    Frame(Frame),
    Cells(Box<dyn Cells>),
    /// The input ends here, in error.
    Failure(Fault),
}
