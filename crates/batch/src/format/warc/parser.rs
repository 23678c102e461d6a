//! Makes rows of what the framer has kept of some WARC records.

use std::ops::Range;

use super::wat::{Capture, Described};
use crate::error::Unit;
use crate::format::kit::Parser;
use crate::records::Records;
use crate::settings::Parsing;

/// Where things are in one frame's text.
#[derive(Default)]
pub(super) struct Extracts {
    pub records: Vec<Extract>,
    /// The records that the frame covers, with those of which nothing is kept.
    pub record_count: u64,
    /// In a WAT, the capture that was being described before this frame.
    pub capture: Capture,
    pub needs_url: bool,
}

/// A record that may give a row.
pub(super) struct Extract {
    pub records_before: u64,
    /// The URL, then the kept columns.
    pub cells: Vec<Range<usize>>,
    pub url_offset: Option<u64>,
    pub wat: Option<WatRecord>,
}

pub(super) struct WatRecord {
    pub target: Range<usize>,
    pub json: Range<usize>,
}

impl WatRecord {
    /// Its target and its JSON.
    pub fn in_text<'t>(&self, text: &'t [u8]) -> (&'t [u8], &'t [u8]) {
        (&text[self.target.clone()], &text[self.json.clone()])
    }
}

impl Extracts {
    fn add_row(&self, extract: &Extract, text: &[u8], records: &mut Records) {
        let mut cells = extract.cells.iter().map(|cell| &text[cell.clone()]);
        let (url, offset) = match cells.next().unwrap_or_default() {
            // WARC 1.0's grammar had these brackets, and wget writes them.
            [b'<', inside @ .., b'>'] => (inside, extract.url_offset.map(|offset| offset + 1)),
            url => (url, extract.url_offset),
        };
        records.line_count = extract.records_before;
        records.start_row();
        for (column, cell) in [url].into_iter().chain(cells).enumerate() {
            records.set(column, (!cell.is_empty()).then_some(cell));
        }
        records.offsets.push(offset.filter(|_| !url.is_empty()));
        if url.is_empty() && self.needs_url {
            records.reject_row("the capture has no WARC-Target-URI");
        }
    }
}

impl Parser for Extracts {
    fn parse(&self, text: &[u8], _: &Parsing, records: &mut Records) {
        let mut capture = self.capture.clone();
        for extract in &self.records {
            let gives_row = extract.wat.as_ref().is_none_or(|record| {
                let (target, json) = record.in_text(text);
                Described::by(json).is_some_and(|described| capture.follow(target, described))
            });
            if gives_row {
                self.add_row(extract, text, records);
            }
        }
        records.line_count = self.record_count;
    }

    fn unit(&self) -> Unit {
        Unit::Record
    }
}
