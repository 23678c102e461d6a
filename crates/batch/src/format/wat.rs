//! Finds the captures in a WAT, which describes each one's request, response and metadata in turn.

use super::json::{Members, text_of};
use super::warc::is_capture;

pub(super) struct Wat {
    members: Members,
    /// The capture that is being described.
    target: Vec<u8>,
    has_request: bool,
    has_response: bool,
}

impl Wat {
    pub fn new() -> Self {
        let members =
            Members::new(["Envelope", "Envelope.WARC-Header-Metadata.WARC-Type"].into_iter());
        Self { members, target: Vec::new(), has_request: false, has_response: false }
    }

    /// Whether this metadata record is the first of a capture. Request and response come in either
    /// order, and an extract may hold only one of them.
    pub fn starts_capture(&mut self, target: &[u8], json: &[u8]) -> bool {
        let mut described = None;
        // Metadata that is not a WAT's describes no capture, whether or not it is good JSON.
        let _ = self.members.for_each(json, &mut |index, value| {
            described = if index == 0 { Some(Vec::new()) } else { text_of(value).map(Vec::from) };
        });
        let Some(described) = described else { return false };
        let (is_request, is_response) =
            (described.eq_ignore_ascii_case(b"request"), is_capture(&described));
        if !(is_request || is_response || described.is_empty()) {
            return false;
        }
        let is_new = target != self.target
            || (is_request && self.has_request)
            || (is_response && self.has_response);
        if is_new {
            target.clone_into(&mut self.target);
            (self.has_request, self.has_response) = (false, false);
        }
        self.has_request |= is_request;
        self.has_response |= is_response;
        is_new
    }
}
