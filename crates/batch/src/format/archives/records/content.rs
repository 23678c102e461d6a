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

use super::extracts::Flaw;
use super::layout::{ArchiveFormat, Search};
use super::window::Window;

/// The most that is held, and so the most by which a length may be too long without loss.
const MAX_HELD_BYTES: u64 = 16 << 20;

/// How many blank bytes are crossed in looking for what follows the content.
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
    inner: Inner,
}

/// The first record that seems to start inside the content.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inner {
    None,
    Held(u64),
    /// It is too far back.
    Dropped,
}

/// What follows the content's stated end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sequel {
    /// A record, or the file's end.
    Record,
    /// So many blank bytes that it is hard to say.
    Padding,
    Other,
    /// It has not come yet.
    Unknown,
    /// The file ends before that.
    Missing,
}

pub(super) enum End {
    At(u64),
    NotYet,
    CutShort,
}

impl Content {
    pub fn new(start: u64, length: Option<u64>, flaw: Option<Flaw>) -> Self {
        Self { start, length, flaw, searched: start, inner: Inner::None }
    }

    pub fn stated_end(&self) -> Option<u64> {
        self.length.map(|length| self.start.saturating_add(length))
    }

    /// The first byte that may be looked at again. All before it is content.
    pub fn needed_from(&self, window: Window<'_>) -> u64 {
        let position = match self.inner {
            Inner::None => self.searched,
            Inner::Held(record) => record,
            Inner::Dropped => window.end(),
        };
        position.min(self.stated_end().unwrap_or(u64::MAX))
    }

    pub fn find_end<L: ArchiveFormat>(&mut self, window: Window<'_>) -> End {
        let Some(end) = self.stated_end() else { return self.find_next_record::<L>(window) };
        let sequel = sequel::<L>(window, end);
        if sequel == Sequel::Record {
            return End::At(end);
        }
        self.look_inside::<L>(window, end);
        let is_terminated =
            end <= window.end() && window.rest(end).bytes.starts_with(L::TERMINATOR);
        let is_sound = self.inner == Inner::None && self.searched >= end;
        match (sequel, self.inner) {
            // What follows is then a damaged record of its own.
            _ if is_sound && is_terminated => End::At(end),
            (Sequel::Unknown, _) => End::NotYet,
            (_, Inner::Held(record)) => {
                self.flaw = Some(FALSE_LENGTH);
                End::At(record)
            }
            (Sequel::Missing, _) => End::CutShort,
            // A start that spans the stated end is not judged yet.
            (_, Inner::None) if !is_sound => End::NotYet,
            (Sequel::Padding, _) => End::At(end),
            (_, inner) => {
                self.flaw = Some(if inner == Inner::Dropped { RECORDS_LOST } else { FALSE_LENGTH });
                (self.length, self.searched, self.inner) = (None, end, Inner::None);
                self.find_next_record::<L>(window)
            }
        }
    }

    fn look_inside<L: ArchiveFormat>(&mut self, window: Window<'_>, end: u64) {
        let is_found = self.inner == Inner::None && self.searched < end && self.search::<L>(window);
        if is_found && self.searched < end {
            self.inner = Inner::Held(self.searched);
        }
        if let Inner::Held(record) = self.inner
            && end.min(window.end()) - record > MAX_HELD_BYTES
        {
            self.inner = Inner::Dropped;
        }
    }

    fn find_next_record<L: ArchiveFormat>(&mut self, window: Window<'_>) -> End {
        if self.search::<L>(window) {
            End::At(self.searched)
        } else if !window.is_last {
            End::NotYet
        } else if window.bytes.ends_with(b"\n") {
            End::At(window.end())
        } else {
            End::CutShort
        }
    }

    /// Moves `searched` on, and says whether a record starts there.
    fn search<L: ArchiveFormat>(&mut self, window: Window<'_>) -> bool {
        let search = L::find_record(window.rest(self.searched));
        let (Search::At(offset) | Search::NotBefore(offset)) = search;
        self.searched += offset as u64;
        let is_found = matches!(search, Search::At(_));
        if window.is_last && !is_found {
            self.searched = window.end();
        }
        is_found
    }
}

fn sequel<L: ArchiveFormat>(window: Window<'_>, end: u64) -> Sequel {
    if end > window.end() {
        return if window.is_last { Sequel::Missing } else { Sequel::Unknown };
    }
    let gap = window.rest(end).gap(MAX_GAP);
    if gap == MAX_GAP {
        return Sequel::Padding;
    }
    let rest = window.rest(end + gap as u64);
    if rest.bytes.is_empty() {
        return if rest.is_last { Sequel::Record } else { Sequel::Unknown };
    }
    match L::starts_record(rest) {
        Some(true) => Sequel::Record,
        Some(false) => Sequel::Other,
        None => Sequel::Unknown,
    }
}
