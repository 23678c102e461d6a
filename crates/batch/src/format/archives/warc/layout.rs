//! Reads WARC records for the walk, and keeps only what rows are made of.

use std::sync::Arc;
use std::{io, mem};

use super::headers::{Headers, NO_TARGET};
use super::parser::{WarcFrame, WatRecord};
use super::version;
use super::wat::{Capture, Described, DescribedResponse};
use crate::error::{ErrorKind, Fault};
use crate::format::archives::records::{
    ArchiveFormat, Flaw, Head, Keeper, MAX_HEAD_BYTES, Response, Rest, Search, Stored, WANTED_BYTES,
};
use crate::format::interface::FramerOptions;
use crate::format::interface::{Frame, Syntax};
use crate::records::{Page, PageKind};

pub(super) struct WarcFormat {
    max_bytes: usize,
    needs_response: bool,
    wants_content: bool,
    is_at_version_line: bool,
    headers: Headers,
    waiting: Option<WaitingRequest>,
    next_frame: NextFrame,
    /// In a WAT, the capture that was being described before the next frame.
    capture: Capture,
}

/// A WAT's record of a request. It gives the capture's row, whose status is in the next record.
struct WaitingRequest {
    headers: Headers,
    json: Vec<u8>,
    flaw: Option<Flaw>,
}

#[derive(Default)]
struct NextFrame {
    keeper: Keeper,
    wat_records: Vec<WatRecord>,
}

impl NextFrame {
    fn add_capture(&mut self, headers: &Headers, response: Response<'_>, flaw: Option<Flaw>) {
        self.keeper.add_capture(headers.cells(response), headers.url().1, flaw);
    }

    /// Whether it gives a row is left to the parser, since that runs side by side.
    fn add_wat(
        &mut self,
        headers: &Headers,
        json: &[u8],
        response: Response<'_>,
        flaw: Option<Flaw>,
    ) {
        self.wat_records.push(WatRecord {
            records_before: self.keeper.record_count(),
            target: self.keeper.keep(headers.target()),
            json: self.keeper.keep(json),
        });
        self.add_capture(headers, response, flaw);
    }
}

impl WarcFormat {
    pub fn new(options: &FramerOptions<'_>) -> Self {
        let headers = Headers::new(options);
        Self {
            max_bytes: options.parsing.max_line_bytes,
            needs_response: headers.needs_response(),
            wants_content: options.parsing.links,
            is_at_version_line: true,
            headers,
            waiting: None,
            next_frame: NextFrame::default(),
            capture: Capture::default(),
        }
    }

    fn wanted_bytes(&self) -> usize {
        if self.headers.may_be_wat() {
            self.max_bytes + 1
        } else if self.wants_content && self.headers.is_capture() {
            WANTED_BYTES
        } else if self.needs_response && self.headers.is_capture() {
            MAX_HEAD_BYTES
        } else {
            0
        }
    }

    fn release_request(&mut self, response: Response<'_>) {
        if let Some(WaitingRequest { headers, json, flaw }) = self.waiting.take() {
            self.next_frame.add_wat(&headers, &json, response, flaw);
        }
    }

    fn end_page(&mut self, content: Stored<'_>, flaw: Option<Flaw>) {
        let headers = &self.headers;
        let described;
        let (page, response) = if headers.may_be_wat() {
            described = if self.needs_response {
                DescribedResponse::by(content.bytes)
            } else {
                DescribedResponse::default()
            };
            (Some(Page { kind: PageKind::Wat, is_cut: false }), described.response())
        } else {
            let response = headers.response(content.bytes);
            let page =
                Page::of(content.bytes, &response, headers.is_conversion(), headers.is_truncated());
            (page.filter(|_| headers.is_capture()), response)
        };
        self.next_frame.keeper.add_page(page, content, &response, headers.cells(response), flaw);
    }

    fn end_wat_record(&mut self, json: &[u8], flaw: Option<Flaw>) {
        let lacks_target = self.headers.lacks_url() && Described::by(json).is_some();
        let flaw = flaw.or(lacks_target.then_some(NO_TARGET));
        if !self.needs_response {
            return self.next_frame.add_wat(&self.headers, json, Response::default(), flaw);
        }
        let described = DescribedResponse::by(json);
        let target = self.headers.target();
        let is_answer =
            self.waiting.as_ref().is_some_and(|request| request.headers.target() == target);
        self.release_request(if is_answer { described.response() } else { Response::default() });
        if Described::by(json) == Some(Described::Request) {
            let (headers, json) = (self.headers.clone(), json.to_vec());
            self.waiting = Some(WaitingRequest { headers, json, flaw });
        } else {
            self.next_frame.add_wat(&self.headers, json, described.response(), flaw);
        }
    }
}

impl ArchiveFormat for WarcFormat {
    const TERMINATOR: &'static [u8] = b"\r\n\r\n";

    fn starts_record(rest: Rest<'_>) -> Option<bool> {
        version::starts_record(rest)
    }

    fn find_record(rest: Rest<'_>) -> Search {
        version::find_record(rest)
    }

    fn start_record(&mut self) {
        self.headers.clear();
        self.is_at_version_line = true;
    }

    fn add_line(&mut self, line: &[u8], position: u64) -> Head {
        if mem::take(&mut self.is_at_version_line) {
            Head::Open
        } else if line.is_empty() {
            Head::Whole { length: self.headers.content_length(), wanted_bytes: self.wanted_bytes() }
        } else {
            self.headers.add(line, position).map_or_else(Head::Interrupted, |()| Head::Open)
        }
    }

    fn end_record(&mut self, stored: Stored<'_>, flaw: Option<Flaw>) -> Result<(), Fault> {
        let (content, fatal_flaw) =
            (stored.bytes, flaw.filter(|flaw| !flaw.spares_head).or(self.headers.flaw()));
        if fatal_flaw.is_none() && self.wants_content {
            self.end_page(stored, flaw);
            return Ok(());
        }
        if fatal_flaw.is_none() && self.headers.may_be_wat() {
            if content.len() > self.max_bytes {
                let cause =
                    format!("a header or WAT record is longer than {} bytes", self.max_bytes);
                let fault = Fault::new(ErrorKind::Io(io::ErrorKind::InvalidData), cause);
                return Err(fault.with_advice(" ({max_line_bytes})"));
            }
            self.end_wat_record(content, flaw);
            return Ok(());
        }
        self.release_request(Response::default());
        if fatal_flaw.is_some() || !self.headers.is_capture() {
            self.next_frame.keeper.add_other(fatal_flaw.or(flaw));
        } else if self.needs_response {
            self.next_frame.add_capture(&self.headers, self.headers.response(content), flaw);
        } else {
            self.next_frame.add_capture(&self.headers, Response::default(), flaw);
        }
        Ok(())
    }

    fn end_input(&mut self) {
        self.release_request(Response::default());
    }

    fn frame_bytes(&self) -> Option<usize> {
        self.next_frame.keeper.frame_bytes()
    }

    fn frame(&mut self) -> Frame {
        let NextFrame { mut keeper, wat_records } = mem::take(&mut self.next_frame);
        let (text, extracts) = keeper.take();
        let capture = self.capture.clone();
        self.capture.skip(wat_records.iter().map(|record| record.in_text(text.text())));
        let parser = WarcFrame { extracts, wat_records, capture };
        // Its rows know their places in the file.
        Frame { text, syntax: Syntax::Records(Arc::new(parser)), offset: Some(0) }
    }
}
