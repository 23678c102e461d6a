//! Makes rows of what has been kept of some WARC records.

use std::ops::Range;

use super::wat::{Capture, Described};
use crate::error::Unit;
use crate::format::archives::records::Extracts;
use crate::format::interface::Parser;
use crate::records::Records;
use crate::settings::Parsing;

pub(super) struct WarcFrame {
    pub extracts: Extracts,
    pub wat_records: Vec<WatRecord>,
    /// In a WAT, the capture that was being described before this frame.
    pub capture: Capture,
}

/// A record that gives a row if it is the first to describe a capture.
pub(super) struct WatRecord {
    pub records_before: u64,
    pub target: Range<usize>,
    pub json: Range<usize>,
}

impl WatRecord {
    /// Its target and its JSON.
    pub fn in_text<'t>(&self, text: &'t [u8]) -> (&'t [u8], &'t [u8]) {
        (&text[self.target.clone()], &text[self.json.clone()])
    }
}

impl Parser for WarcFrame {
    fn parse(&self, text: &[u8], _: &Parsing, records: &mut Records) {
        let (mut capture, mut wat_records) =
            (self.capture.clone(), self.wat_records.iter().peekable());
        self.extracts.add_rows(text, records, |records_before| {
            let record = wat_records.next_if(|record| record.records_before == records_before);
            record.is_none_or(|record| {
                let (target, json) = record.in_text(text);
                Described::by(json).is_some_and(|described| capture.follow(target, described))
            })
        });
    }

    fn unit(&self) -> Unit {
        Unit::Record
    }
}
