//! The shortcut to the queries that a cleaning may change. It looks only at the start of each key.

use urlslice_core::{ByteSet, Part, Vectors};

use super::pairs::Cleaning;
use crate::bulk::{Row, Shortcut, for_each_piece};
use crate::tracking::may_be_tracking;

pub(super) struct Suspects<'a> {
    pub cleaning: &'a Cleaning,
    pub separators: &'a ByteSet,
}

impl Shortcut for Suspects<'_> {
    type Pattern = ();
    type Answer = bool;
    const WITHOUT_QUERY: Option<bool> = Some(false);

    #[inline(always)]
    fn answer(&mut self, row: &Row<'_, impl Vectors>, _: &mut Vec<u8>) -> bool {
        let Cleaning { drops_tracking, dropped, redacted, sorts } = self.cleaning;
        let query = row.in_block(row.url.cuts().range(Part::Query).unwrap_or_default());
        let mut is_suspect = *sorts;
        let is_read = for_each_piece(
            row.vectors,
            self.separators,
            row.text,
            query,
            #[inline(always)]
            |pair| {
                let start: [u8; 3] =
                    *row.text[pair.start..].first_chunk().expect("a chunk follows");
                let is_encoded = (start[0] == b'+') | start.contains(&b'%');
                is_suspect |= is_encoded
                    | (drops_tracking & may_be_tracking(start))
                    | dropped.may_start_with(start[0])
                    | redacted.may_start_with(start[0]);
            },
        );
        is_suspect | is_read.is_none()
    }
}
