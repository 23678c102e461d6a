//! The trait that WARC and ARC implement for the shared record walker.

use super::extracts::Flaw;
use super::pages::Stored;
use super::window::Rest;
use crate::error::Fault;
use crate::format::interface::Frame;

/// Results must not depend on how much input is buffered, except to ask for more.
pub(crate) trait ArchiveFormat: Send {
    /// What follows each record's content.
    const TERMINATOR: &'static [u8];

    /// Whether a record starts here, where one is expected. `None` asks for more input.
    fn starts_record(rest: Rest<'_>) -> Option<bool>;

    /// Searches arbitrary bytes for a record, with stricter checks than `starts_record`.
    fn find_record(rest: Rest<'_>) -> Search;

    /// Resets the header state for a new record.
    fn start_record(&mut self);

    /// Parses the next header line, which starts at `position` in the file and has no line end.
    fn add_line(&mut self, line: &[u8], position: u64) -> Head;

    /// Ends the record. `content` is cut to the `wanted_bytes` of [`Head::Whole`].
    fn end_record(&mut self, content: Stored<'_>, flaw: Option<Flaw>) -> Result<(), Fault>;

    /// Called once no more records follow.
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

/// The state of a record's headers after a line.
pub(crate) enum Head {
    Open,
    Whole {
        /// The content's length, if the head has a valid one.
        length: Option<u64>,
        /// How many leading bytes of the content the format needs.
        wanted_bytes: usize,
    },
    /// The headers break off, and another record starts at this position.
    Interrupted(u64),
}
