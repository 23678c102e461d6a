//! Finds the captures in a WAT, which describes each one's request, response and metadata in turn.

use std::sync::LazyLock;

use super::headers::is_capture;
use crate::format::archives::records::{Response, media_type};
use crate::format::json::members::{Members, WantedMembers, text_of};

static MEMBERS: LazyLock<Members> = LazyLock::new(|| {
    Members::new(WantedMembers::of_paths(["Envelope", "Envelope.WARC-Header-Metadata.WARC-Type"]))
});

static RESPONSE_MEMBERS: LazyLock<Members> = LazyLock::new(|| {
    let status = "Envelope.Payload-Metadata.HTTP-Response-Metadata.Response-Message.Status";
    let content_type = "Envelope.Payload-Metadata.HTTP-Response-Metadata.Headers.Content-Type";
    Members::new(WantedMembers::of_paths([status, content_type]))
});

/// The part of a capture that a WAT record describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Described {
    Request,
    Response,
    /// The record does not say.
    Unnamed,
}

impl Described {
    /// `None` for a capture's metadata, and for JSON that is not a WAT's, whether good or not.
    pub fn by(json: &[u8]) -> Option<Self> {
        let mut record_type = None;
        let _ = MEMBERS.for_each(json, &mut |index, value| {
            record_type = if index == 0 { Some(Vec::new()) } else { text_of(value).map(Vec::from) };
        });
        match &record_type?[..] {
            [] => Some(Self::Unnamed),
            name if name.eq_ignore_ascii_case(b"request") => Some(Self::Request),
            name => is_capture(name).then_some(Self::Response),
        }
    }
}

/// What a WAT record says of an HTTP response. Both are empty if it describes something else.
#[derive(Default)]
pub(super) struct DescribedResponse {
    status: Vec<u8>,
    content_type: Vec<u8>,
}

impl DescribedResponse {
    pub fn by(json: &[u8]) -> Self {
        let mut found = Self::default();
        let _ = RESPONSE_MEMBERS.for_each(json, &mut |index, value| {
            // A header that was repeated is an array.
            let values: Vec<String> = serde_json::from_str(value).unwrap_or_default();
            let text = match values.into_iter().next() {
                Some(first) => first.into_bytes(),
                None => text_of(value).unwrap_or_default().into_owned(),
            };
            if index == 0 { found.status = text } else { found.content_type = text }
        });
        found
    }

    pub fn response(&self) -> Response<'_> {
        Response {
            status: &self.status,
            mime: media_type(&self.content_type),
            ..Response::default()
        }
    }
}

/// The capture that is being described.
#[derive(Clone, Default)]
pub(super) struct Capture {
    target: Vec<u8>,
    has_request: bool,
    has_response: bool,
}

impl Capture {
    /// Takes the next record, and says whether it is the first of a capture. Request and response
    /// come in either order, and an extract may hold only one of them.
    pub fn follow(&mut self, target: &[u8], described: Described) -> bool {
        let (is_request, is_response) =
            (described == Described::Request, described == Described::Response);
        let is_new = target != self.target
            || (is_request && self.has_request)
            || (is_response && self.has_response);
        if is_new {
            *self = Self { target: target.to_vec(), ..Self::default() };
        }
        self.has_request |= is_request;
        self.has_response |= is_response;
        is_new
    }

    /// Takes many records, each as its target and JSON. Only the last few need to be read: what
    /// precedes a change of target leaves no trace.
    pub fn skip<'a>(&mut self, records: impl DoubleEndedIterator<Item = (&'a [u8], &'a [u8])>) {
        let mut last: Vec<(&[u8], Described)> = Vec::new();
        for (target, json) in records.rev() {
            last.extend(Described::by(json).map(|described| (target, described)));
            if last.first().zip(last.last()).is_some_and(|(newest, oldest)| newest.0 != oldest.0) {
                break;
            }
        }
        for (target, described) in last.into_iter().rev() {
            self.follow(target, described);
        }
    }
}
