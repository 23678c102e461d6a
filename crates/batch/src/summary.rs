//! Adds up what the blocks of a run have held.

use crate::error::Error;

/// How many malformed records a run describes.
pub(crate) const MALFORMED_EXAMPLES: usize = 5;

/// What a run has delivered.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// All rows, malformed ones included.
    pub rows: u64,
    /// Rows that have no URL, malformed ones included.
    pub null_rows: u64,
    /// Records that did not fit their format. Each gave a row of nulls.
    pub malformed: u64,
    /// Where the first few of those are, and what is wrong with them.
    pub first_malformed: Vec<Error>,
}

impl Summary {
    pub(crate) fn add(&mut self, later: Self) {
        self.rows += later.rows;
        self.null_rows += later.null_rows;
        self.malformed += later.malformed;
        self.first_malformed.extend(later.first_malformed);
        self.first_malformed.truncate(MALFORMED_EXAMPLES);
    }

    /// A whole run without one good record was most likely read in the wrong format.
    pub(crate) fn check(mut self) -> Result<Self, Error> {
        if self.malformed > 0 && self.malformed == self.rows {
            return Err(self.first_malformed.swap_remove(0).first_of_all(self.rows));
        }
        Ok(self)
    }
}
