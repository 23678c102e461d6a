//! The headers of one WARC record, as far as they are needed.

use crate::format::kit::trim;
use crate::settings::Parsing;

/// The record types that stand for a capture. Its request and metadata records give no row.
const CAPTURES: [&str; 4] = ["response", "resource", "revisit", "conversion"];

const TARGET_URI: &str = "WARC-Target-URI";

/// The headers that are always read. The wanted ones follow them, the URL's first.
const FRAMING: [&str; 4] = ["WARC-Type", "Content-Length", "Content-Type", TARGET_URI];
const TYPE: usize = 0;
const LENGTH: usize = 1;
const CONTENT_TYPE: usize = 2;
const TARGET: usize = 3;
const URL: usize = FRAMING.len();

pub(super) fn is_capture(record_type: &[u8]) -> bool {
    CAPTURES.iter().any(|capture| capture.as_bytes().eq_ignore_ascii_case(record_type))
}

pub(super) struct Headers {
    all: Vec<Header>,
    /// The name on the last line that had one. A folded line continues it.
    last_name: Vec<u8>,
    /// Where the URL's header value is in the file, unless it is folded over lines.
    pub url_offset: Option<u64>,
}

struct Header {
    name: String,
    value: Vec<u8>,
}

impl Headers {
    pub fn new(options: &Parsing) -> Self {
        let full_name = |name| match name {
            "url" => TARGET_URI,
            "timestamp" | "time" => "WARC-Date",
            _ => name,
        };
        let names = FRAMING.into_iter().chain(options.wanted("url").map(full_name));
        let all = names.map(|name| Header { name: name.into(), value: Vec::new() }).collect();
        Self { all, last_name: Vec::new(), url_offset: None }
    }

    pub fn clear(&mut self) {
        self.all.iter_mut().for_each(|header| header.value.clear());
        self.last_name.clear();
    }

    /// Reads a line that is not empty, and starts at `position` in the file.
    pub fn add(&mut self, line: &[u8], position: u64) -> Result<(), &'static str> {
        let is_folded = matches!(line, [b' ' | b'\t', ..]);
        let mut value = trim(line);
        if !is_folded {
            let colon = memchr::memchr(b':', line).ok_or("a header has no colon")?;
            trim(&line[..colon]).clone_into(&mut self.last_name);
            value = trim(&line[colon + 1..]);
        }
        for (index, header) in self.all.iter_mut().enumerate() {
            if !header.name.as_bytes().eq_ignore_ascii_case(&self.last_name) {
                continue;
            }
            if !is_folded {
                header.value.clear();
            }
            if index == URL {
                let column = (value.as_ptr().addr() - line.as_ptr().addr()) as u64;
                self.url_offset = header.value.is_empty().then_some(position + column);
            }
            if !header.value.is_empty() {
                header.value.push(b' ');
            }
            header.value.extend_from_slice(value);
        }
        Ok(())
    }

    pub fn content_length(&self) -> Option<u64> {
        str::from_utf8(&self.all[LENGTH].value).ok()?.parse().ok()
    }

    pub fn is_capture(&self) -> bool {
        is_capture(&self.all[TYPE].value)
    }

    pub fn may_be_wat(&self) -> bool {
        const JSON: &[u8] = b"application/json";
        let content_type = self.all[CONTENT_TYPE].value.get(..JSON.len());
        self.all[TYPE].value.eq_ignore_ascii_case(b"metadata")
            && content_type.is_some_and(|start| start.eq_ignore_ascii_case(JSON))
    }

    pub fn target(&self) -> &[u8] {
        &self.all[TARGET].value
    }

    /// The URL's value, then those of the kept columns. A missing header is empty.
    pub fn wanted(&self) -> impl Iterator<Item = &[u8]> {
        self.all[URL..].iter().map(|header| &header.value[..])
    }

    pub fn is_url_the_target(&self) -> bool {
        self.all[URL].name.eq_ignore_ascii_case(TARGET_URI)
    }
}
