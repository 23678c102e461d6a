//! The headers of one WARC record, as far as they are needed.

use super::version;
use crate::format::archives::records::{Flaw, Response, media_type};
use crate::format::interface::FramerOptions;
use crate::format::scanning::trim;

/// The record types that stand for a capture. Its request and metadata records give no row.
const CAPTURES: [&str; 4] = ["response", "resource", "revisit", "conversion"];

const TARGET_URI: &str = "WARC-Target-URI";

/// The headers that are always read. The wanted ones follow them, the URL's first.
const FRAMING: [&str; 5] =
    ["WARC-Type", "Content-Length", "Content-Type", TARGET_URI, "WARC-Truncated"];
const TYPE: usize = 0;
const LENGTH: usize = 1;
const CONTENT_TYPE: usize = 2;
const TARGET: usize = 3;
const TRUNCATED: usize = 4;
const URL: usize = FRAMING.len();

const NO_COLON: Flaw = Flaw::in_head("a header has no colon");
const CONTRADICTION: Flaw = Flaw::in_head("the record has two different types or URLs");
pub(super) const NO_TARGET: Flaw = Flaw::in_head("the capture has no WARC-Target-URI");

pub(super) fn is_capture(record_type: &[u8]) -> bool {
    CAPTURES.iter().any(|capture| capture.as_bytes().eq_ignore_ascii_case(record_type))
}

#[derive(Clone)]
pub(super) struct Headers {
    all: Vec<Header>,
    /// The name on the last line that had one. A folded line continues it.
    last_name: Vec<u8>,
    /// Where the URL's header value is in the file, unless it is folded over lines.
    url_offset: Option<u64>,
    /// Where the last version line is that seems to follow a header in mid-line.
    glued_record: Option<u64>,
    flaw: Option<Flaw>,
}

#[derive(Clone)]
struct Header {
    name: String,
    source: Source,
    value: Vec<u8>,
    /// A second value makes no list, but must agree with the first.
    is_single: bool,
    is_contradicted: bool,
}

/// Where a column's value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Header,
    Status,
    Mime,
}

impl Header {
    fn new(index: usize, name: &str) -> Self {
        let (name, source) = match &*name.to_ascii_lowercase() {
            "url" => (TARGET_URI, Source::Header),
            "timestamp" => ("WARC-Date", Source::Header),
            "status" => (name, Source::Status),
            "mime" => (name, Source::Mime),
            _ => (name, Source::Header),
        };
        let is_single = index == URL
            || [TYPE, LENGTH, TARGET]
                .iter()
                .any(|&single| FRAMING[single].eq_ignore_ascii_case(name));
        Self { name: name.into(), source, value: Vec::new(), is_single, is_contradicted: false }
    }
}

impl Headers {
    pub fn new(options: &FramerOptions<'_>) -> Self {
        let wanted = options.columns.cells.iter().map(|cell| options.schema.name_of(&cell.id));
        let names = FRAMING.into_iter().chain(wanted);
        let all = names.enumerate().map(|(index, name)| Header::new(index, name)).collect();
        Self { all, last_name: Vec::new(), url_offset: None, glued_record: None, flaw: None }
    }

    pub fn clear(&mut self) {
        for header in &mut self.all {
            header.value.clear();
            header.is_contradicted = false;
        }
        self.last_name.clear();
        (self.url_offset, self.glued_record, self.flaw) = (None, None, None);
    }

    /// Reads a line that is not empty, and starts at `position` in the file. If it shows that these
    /// headers have broken off, the error is where the next record starts.
    pub fn add(&mut self, line: &[u8], position: u64) -> Result<(), u64> {
        let version = version::at_end_of(line).map(|start| position + start as u64);
        let is_folded = matches!(line, [b' ' | b'\t', ..]);
        let mut value = trim(line);
        if !is_folded {
            let Some(colon) = memchr::memchr(b':', line) else {
                self.flaw = Some(NO_COLON);
                return version.map_or(Ok(()), Err);
            };
            trim(&line[..colon]).clone_into(&mut self.last_name);
            value = trim(&line[colon + 1..]);
        }
        for (index, header) in self.all.iter_mut().enumerate() {
            if !header.name.as_bytes().eq_ignore_ascii_case(&self.last_name) || value.is_empty() {
                continue;
            }
            if header.is_single && !is_folded && !header.value.is_empty() {
                // A URL may end like a version line, so only a repeat gives the next record away.
                if let Some(next_record) = self.glued_record {
                    return Err(next_record);
                }
                header.is_contradicted |= header.value != value;
                continue;
            }
            if index == URL {
                let column = (value.as_ptr().addr() - line.as_ptr().addr()) as u64;
                self.url_offset = header.value.is_empty().then_some(position + column);
            }
            if !header.value.is_empty() {
                header.value.extend_from_slice(if is_folded { b" " } else { b", " });
            }
            header.value.extend_from_slice(value);
        }
        self.glued_record = version.or(self.glued_record);
        Ok(())
    }

    /// What makes the headers unfit to give a row.
    pub fn flaw(&self) -> Option<Flaw> {
        let is_contradicted =
            [TYPE, TARGET, URL].iter().any(|&index| self.all[index].is_contradicted);
        let lacks_target = self.is_capture() && self.lacks_url();
        self.flaw.or(is_contradicted.then_some(CONTRADICTION)).or(lacks_target.then_some(NO_TARGET))
    }

    pub fn content_length(&self) -> Option<u64> {
        let header = &self.all[LENGTH];
        str::from_utf8(&header.value).ok()?.parse().ok().filter(|_| !header.is_contradicted)
    }

    pub fn is_capture(&self) -> bool {
        is_capture(&self.all[TYPE].value)
    }

    fn has_type(&self, name: &str) -> bool {
        self.all[TYPE].value.eq_ignore_ascii_case(name.as_bytes())
    }

    /// Whether it is the text of a page, as in a WET.
    pub fn is_conversion(&self) -> bool {
        self.has_type("conversion")
    }

    pub fn is_truncated(&self) -> bool {
        !self.all[TRUNCATED].value.is_empty()
    }

    pub fn may_be_wat(&self) -> bool {
        const JSON: &[u8] = b"application/json";
        let content_type = self.all[CONTENT_TYPE].value.get(..JSON.len());
        self.has_type("metadata")
            && content_type.is_some_and(|start| start.eq_ignore_ascii_case(JSON))
    }

    pub fn target(&self) -> &[u8] {
        without_brackets(&self.all[TARGET].value)
    }

    /// Whether the URL is the target, and there is none.
    pub fn lacks_url(&self) -> bool {
        self.url().0.is_empty() && self.all[URL].name.eq_ignore_ascii_case(TARGET_URI)
    }

    /// The URL, and where it is in the file.
    pub fn url(&self) -> (&[u8], Option<u64>) {
        let written = &self.all[URL].value;
        let url = without_brackets(written);
        (url, self.url_offset.map(|offset| offset + u64::from(url.len() < written.len())))
    }

    /// Whether a wanted column comes from the content.
    pub fn needs_response(&self) -> bool {
        self.all.iter().any(|header| header.source != Source::Header)
    }

    /// The response in a capture's content. Content that is not HTTP has the record's own type.
    pub fn response<'a>(&'a self, content: &'a [u8]) -> Response<'a> {
        let mime = media_type(&self.all[CONTENT_TYPE].value);
        let is_labelled_http = mime.eq_ignore_ascii_case(b"application/http");
        let may_be_http = is_labelled_http || self.has_type("response") || self.has_type("revisit");
        let own =
            Response { mime: if is_labelled_http { &[] } else { mime }, ..Response::default() };
        Response::of(content).filter(|_| may_be_http).unwrap_or(own)
    }

    /// The URL, then the kept columns. A missing value is empty.
    pub fn cells<'a>(&'a self, response: Response<'a>) -> impl Iterator<Item = &'a [u8]> {
        self.all.iter().enumerate().skip(URL).map(move |(index, header)| match header.source {
            Source::Header if index == URL => self.url().0,
            Source::Header if header.name.eq_ignore_ascii_case(TARGET_URI) => self.target(),
            Source::Header => &header.value,
            Source::Status => response.status,
            Source::Mime => response.mime,
        })
    }
}

/// WARC 1.0's grammar had these around a URL, and wget writes them.
fn without_brackets(value: &[u8]) -> &[u8] {
    if let [b'<', inside @ .., b'>'] = value { inside } else { value }
}
