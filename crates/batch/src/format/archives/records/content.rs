//! Finds where a record's content ends, which is not always where its length says.
//!
//! A length is true if a record, or the file's end, follows it. If not, the content ends at the
//! first record that can be found from its start:
//!
//! ```text
//! file        [head a] content [head b] content [head c] content
//! too short            |---|   ^ the search goes on to here
//! too long             |-------^--------------| it goes back to here
//! ```
//!
//! Content may well hold a whole archive, so a record inside it counts only once the length has
//! proved false. Until then the bytes from that record on are held.

use super::archive_format::{ArchiveFormat, Search};
use super::extracts::Flaw;
use super::window::Window;

/// The most bytes that are buffered. If a length overshoots by more, records are lost.
const MAX_HELD_BYTES: u64 = 16 << 20;

/// The most blank bytes that are skipped when looking for the next record.
const MAX_GAP: usize = 1 << 10;

pub(crate) const FALSE_LENGTH: Flaw = Flaw::in_length("the record's length is false");
const RECORDS_LOST: Flaw =
    Flaw::in_length("the record's length is false by over 16 MiB, and the records within are lost");

pub(super) struct Content {
    pub start: u64,
    /// `None` if there is no length, or it has proved false.
    pub length: Option<u64>,
    pub flaw: Option<Flaw>,
    /// No record starts between `start` and this.
    searched: u64,
    nested: Nested,
}

/// The first record that seems to start inside the content.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nested {
    None,
    Held(u64),
    /// There was one, but it is too far back to stay buffered.
    Dropped,
}

/// What follows the content's stated end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Following {
    /// A record, or the file's end.
    Record,
    /// At least [`MAX_GAP`] blank bytes, which prove nothing about the length.
    Padding,
    Other,
    /// More input is needed to tell.
    Unknown,
    /// The file ends before the stated end.
    Missing,
}

pub(super) enum End {
    At(u64),
    NotYet,
    CutShort,
}

impl Content {
    pub fn new(start: u64, length: Option<u64>, flaw: Option<Flaw>) -> Self {
        Self { start, length, flaw, searched: start, nested: Nested::None }
    }

    pub fn stated_end(&self) -> Option<u64> {
        self.length.map(|length| self.start.saturating_add(length))
    }

    /// The first position that must stay buffered. All bytes before it are known to be content.
    pub fn needed_from(&self, window: Window<'_>) -> u64 {
        let position = match self.nested {
            Nested::None => self.searched,
            Nested::Held(record) => record,
            Nested::Dropped => window.end(),
        };
        position.min(self.stated_end().unwrap_or(u64::MAX))
    }

    pub fn find_end<F: ArchiveFormat>(&mut self, window: Window<'_>) -> End {
        let Some(end) = self.stated_end() else { return self.find_next_record::<F>(window) };
        let following = following::<F>(window, end);
        if following == Following::Record {
            return End::At(end);
        }
        self.look_inside::<F>(window, end);
        let is_terminated =
            end <= window.end() && window.rest(end).bytes.starts_with(F::TERMINATOR);
        let is_sound = self.nested == Nested::None && self.searched >= end;
        match (following, self.nested) {
            // What follows is then a damaged record of its own.
            _ if is_sound && is_terminated => End::At(end),
            (Following::Unknown, _) => End::NotYet,
            (_, Nested::Held(record)) => {
                self.flaw = Some(FALSE_LENGTH);
                End::At(record)
            }
            (Following::Missing, _) => End::CutShort,
            // A possible record start straddles the stated end, and needs more input.
            (_, Nested::None) if !is_sound => End::NotYet,
            (Following::Padding, _) => End::At(end),
            (_, nested) => {
                self.flaw =
                    Some(if nested == Nested::Dropped { RECORDS_LOST } else { FALSE_LENGTH });
                (self.length, self.searched, self.nested) = (None, end, Nested::None);
                self.find_next_record::<F>(window)
            }
        }
    }

    fn look_inside<F: ArchiveFormat>(&mut self, window: Window<'_>, end: u64) {
        let is_found =
            self.nested == Nested::None && self.searched < end && self.search::<F>(window);
        if is_found && self.searched < end {
            self.nested = Nested::Held(self.searched);
        }
        if let Nested::Held(record) = self.nested
            && end.min(window.end()) - record > MAX_HELD_BYTES
        {
            self.nested = Nested::Dropped;
        }
    }

    fn find_next_record<F: ArchiveFormat>(&mut self, window: Window<'_>) -> End {
        if self.search::<F>(window) {
            End::At(self.searched)
        } else if !window.is_last {
            End::NotYet
        } else if window.bytes.ends_with(b"\n") {
            End::At(window.end())
        } else {
            End::CutShort
        }
    }

    /// Advances `searched`, and returns whether a record starts there.
    fn search<F: ArchiveFormat>(&mut self, window: Window<'_>) -> bool {
        let search = F::find_record(window.rest(self.searched));
        let (Search::At(offset) | Search::NotBefore(offset)) = search;
        self.searched += offset as u64;
        let is_found = matches!(search, Search::At(_));
        if window.is_last && !is_found {
            self.searched = window.end();
        }
        is_found
    }
}

fn following<F: ArchiveFormat>(window: Window<'_>, end: u64) -> Following {
    if end > window.end() {
        return if window.is_last { Following::Missing } else { Following::Unknown };
    }
    let gap = window.rest(end).gap(MAX_GAP);
    if gap == MAX_GAP {
        return Following::Padding;
    }
    let rest = window.rest(end + gap as u64);
    if rest.bytes.is_empty() {
        return if rest.is_last { Following::Record } else { Following::Unknown };
    }
    match F::starts_record(rest) {
        Some(true) => Following::Record,
        Some(false) => Following::Other,
        None => Following::Unknown,
    }
}
