//! What the walk over records asks of a format.

use super::extracts::Flaw;
use super::pages::Stored;
use super::window::Rest;
use crate::error::Fault;
use crate::format::interface::Frame;

/// No answer may depend on how many bytes have come, unless it is to wait for more.
pub(crate) trait ArchiveFormat: Send {
    /// What follows each record's content.
    const TERMINATOR: &'static [u8];

    /// Whether a record starts here, where one is due. `None` asks for more bytes.
    fn starts_record(rest: Rest<'_>) -> Option<bool>;

    /// Seeks a record among bytes that may be anything, so it asks for more evidence.
    fn find_record(rest: Rest<'_>) -> Search;

    /// Refuses settings that do not suit the format.
    fn check(&self) -> Result<(), Fault> {
        Ok(())
    }

    /// Forgets the last record's head.
    fn start_record(&mut self);

    /// Takes the head's next line, which starts at `position` in the file and has no line end.
    fn add_line(&mut self, line: &[u8], position: u64) -> Head;

    /// Takes as much of the content as the head has asked for.
    fn end_record(&mut self, content: Stored<'_>, flaw: Option<Flaw>) -> Result<(), Fault>;

    /// Is told that no more records come.
    fn end_input(&mut self) {}

    /// The size of the next frame, or `None` if it would cover no record.
    fn frame_bytes(&self) -> Option<usize>;

    fn frame(&mut self) -> Frame;
}

pub(crate) enum Search {
    At(usize),
    /// No record starts before this offset. What follows it cannot be judged yet.
    NotBefore(usize),
}

/// How a record's head stands after a line.
pub(crate) enum Head {
    Open,
    Whole {
        /// The content's length, if the head has a valid one.
        length: Option<u64>,
        /// How many bytes of the content's start the layout needs.
        wanted_bytes: usize,
    },
    /// It breaks off, and another record starts at this position.
    Interrupted(u64),
}
