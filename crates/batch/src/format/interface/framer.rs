//! Cutting an input's text into frames of whole records.

use super::parser::Syntax;
use crate::error::{Fault, Unit};
use crate::io::{Buffer, Spares};

/// Whole records, and how to parse them.
pub(crate) struct Frame {
    pub text: Buffer,
    pub syntax: Syntax,
    /// Where the text starts in the file, if it stands there as it is.
    pub offset: Option<u64>,
}

/// Why no more text comes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Clean,
    /// A read has failed, so a record that is open is cut short.
    Broken,
}

/// The serial part of reading a format. It is handed the text in order, in stretches of any length.
/// An error ends the input, after the frames that were added before it.
pub(crate) trait Framer: Send {
    /// Takes about a block from the front of `text`, and adds the frames that this completes.
    fn take(
        &mut self,
        text: &mut Buffer,
        spares: &mut Spares,
        frames: &mut Vec<Frame>,
    ) -> Result<(), Fault>;

    /// Adds the last frames. Every input gets at least one, though it may be empty.
    fn finish(&mut self, ending: Ending, frames: &mut Vec<Frame>) -> Result<(), Fault>;

    fn unit(&self) -> Unit;
}
