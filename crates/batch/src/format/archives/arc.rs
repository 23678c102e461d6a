//! ARC, the forerunner of WARC. A record's head is one line:
//!
//! ```text
//! version 1   URL address date type length
//! version 2   URL address date type status checksum location offset filename length
//! ```

use std::sync::Arc;

use super::records::{
    ArchiveFormat, FALSE_LENGTH, Flaw, Head, Keeper, MAX_HEAD_BYTES, Response, Rest, Search,
    Stored, WANTED_BYTES, Walk, media_type,
};
use crate::error::Fault;
use crate::format::interface::{FormatEntry, Frame, Method, Sign, Syntax};
use crate::format::interface::{FramerOptions, Setup};
use crate::format::logs::fields::{is_number, or_null, words};
use crate::format::scanning::{lines, trim, without_line_end};
use crate::records::Page;
use crate::schema::Schema;

pub(crate) const ARC: FormatEntry = FormatEntry {
    signs: &[Sign::Magic(is_arc)],
    method: Method::Binary(|_| {
        Setup::framed(Schema::new(COLUMNS).with_url("url"), |options| {
            Walk::new(ArcFormat::new(&options), options.parsing, options.block_bytes)
        })
    }),
};

/// Named as in CDX.
const COLUMNS: [&str; 10] = [
    "url",
    "ip",
    "timestamp",
    "mime",
    "status",
    "digest",
    "redirect",
    "offset",
    "filename",
    "length",
];
const MIME: usize = 3;
const STATUS: usize = 4;

/// A longer line is no record's head.
const MAX_LINE_BYTES: usize = 64 << 10;

/// Dates should have 14 digits, but crawlers have left out the seconds or added a fraction.
const DATE_DIGITS: std::ops::RangeInclusive<usize> = 12..=18;

/// The URL of the record that describes the file.
const DESCRIPTION: &[u8] = b"filedesc:";

/// A file starts with its description, but a record that was fetched by its offset has none.
fn is_arc(head: &[u8]) -> bool {
    let mut lines = lines(head.trim_ascii_start());
    let Some(line) = lines.next().and_then(|line| HeadLine::of(without_line_end(line))) else {
        return false;
    };
    line.url.starts_with(DESCRIPTION) || lines.next().is_some_and(|next| next.starts_with(b"HTTP/"))
}

struct HeadLine<'a> {
    url: &'a [u8],
    address: &'a [u8],
    date: &'a [u8],
    /// The fields between the date and the length.
    middle: &'a [u8],
    length: &'a [u8],
}

impl<'a> HeadLine<'a> {
    /// URL and type may hold spaces, so the fields are counted from the date.
    fn of(line: &'a [u8]) -> Option<Self> {
        let is_in_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let scheme = line.iter().take_while(is_in_scheme).count();
        if scheme == 0 || line.get(scheme) != Some(&b':') {
            return None;
        }
        let offset_of = |word: &[u8]| word.as_ptr().addr() - line.as_ptr().addr();
        let (address, date) =
            words(line).skip(1).zip(words(line).skip(2)).find(|(address, date)| {
                DATE_DIGITS.contains(&date.len()) && is_number(date) && is_address(address)
            })?;
        let after_date = &line[offset_of(date) + date.len()..];
        let length = words(after_date).last()?;
        let middle = &line[offset_of(date) + date.len()..offset_of(length)];
        Some(Self { url: trim(&line[..offset_of(address)]), address, date, middle, length })
    }

    /// The values of [`COLUMNS`], as far as the line has them.
    fn cells(&self) -> [&'a [u8]; COLUMNS.len()] {
        let middle: Vec<&[u8]> = words(self.middle).collect();
        let mime = middle.first().map(|&mime| media_type(mime)).filter(|mime| mime != b"no-type");
        let [status, digest, redirect, offset, filename] = match middle[..] {
            [_, status, digest, redirect, offset, filename] if is_number(offset) => {
                [status, digest, redirect, offset, filename]
            }
            _ => [&[][..]; 5],
        };
        let Self { url, address, date, length, .. } = *self;
        let mime = mime.unwrap_or_default();
        [url, address, date, mime, status, digest, redirect, offset, filename, length]
            .map(|cell| or_null(cell).unwrap_or_default())
    }
}

/// An IP address or a host name, or what a crawler writes when it has none.
fn is_address(word: &[u8]) -> bool {
    word.iter().all(|byte| byte.is_ascii_alphanumeric() || b".:-_".contains(byte))
}

/// Whether the first line of `bytes` is a head. `None` if its end may yet come.
fn starts_with_head(bytes: &[u8], is_last: bool) -> Option<bool> {
    match memchr::memchr(b'\n', &bytes[..bytes.len().min(MAX_LINE_BYTES)]) {
        Some(end) => Some(HeadLine::of(without_line_end(&bytes[..end])).is_some()),
        None => (is_last || bytes.len() >= MAX_LINE_BYTES).then_some(false),
    }
}

struct ArcFormat {
    /// The URL's column and the kept ones.
    columns: Vec<usize>,
    line: Vec<u8>,
    line_position: u64,
    keeper: Keeper,
    wants_content: bool,
}

impl ArcFormat {
    fn new(options: &FramerOptions<'_>) -> Self {
        Self {
            columns: options.columns.indices(),
            line: Vec::new(),
            line_position: 0,
            keeper: Keeper::default(),
            wants_content: options.parsing.links,
        }
    }
}

impl ArchiveFormat for ArcFormat {
    const TERMINATOR: &'static [u8] = b"\n";

    fn starts_record(rest: Rest<'_>) -> Option<bool> {
        // In mid-line, `ttp://` is more likely a head that a false length has cut into.
        let is_head = starts_with_head(rest.bytes, rest.is_last)?;
        Some(is_head && (rest.starts_line || rest.bytes.starts_with(b"http")))
    }

    fn find_record(rest: Rest<'_>) -> Search {
        let later_lines = memchr::memchr_iter(b'\n', rest.bytes).map(|end| end + 1);
        for start in rest.starts_line.then_some(0).into_iter().chain(later_lines) {
            match starts_with_head(&rest.bytes[start..], rest.is_last) {
                Some(true) => return Search::At(start),
                Some(false) => {}
                None => return Search::NotBefore(start),
            }
        }
        Search::NotBefore(rest.bytes.len())
    }

    fn start_record(&mut self) {
        self.line.clear();
    }

    fn add_line(&mut self, line: &[u8], position: u64) -> Head {
        line.clone_into(&mut self.line);
        self.line_position = position;
        let length = HeadLine::of(line).and_then(|line| str::from_utf8(line.length).ok());
        let needs_response = self.columns.iter().any(|&column| matches!(column, MIME | STATUS));
        Head::Whole {
            length: length.and_then(|length| length.parse().ok()),
            wanted_bytes: if self.wants_content {
                WANTED_BYTES
            } else if needs_response {
                MAX_HEAD_BYTES
            } else {
                0
            },
        }
    }

    fn end_record(&mut self, content: Stored<'_>, flaw: Option<Flaw>) -> Result<(), Fault> {
        let Some(line) = HeadLine::of(&self.line) else {
            self.keeper.add_other(flaw);
            return Ok(());
        };
        if line.url.starts_with(DESCRIPTION) {
            // Writers disagree on what its length covers.
            self.keeper.add_other(flaw.filter(|&flaw| flaw != FALSE_LENGTH));
            return Ok(());
        }
        let mut cells = line.cells();
        let response = Response::of(content.bytes);
        if let Some(response) = response {
            (cells[STATUS], cells[MIME]) = (response.status, response.mime);
        }
        let wanted = self.columns.iter().map(|&column| cells[column]);
        if self.wants_content {
            let response =
                response.unwrap_or(Response { mime: cells[MIME], ..Response::default() });
            let page = Page::of(content.bytes, &response, false, false);
            self.keeper.add_page(page, content, &response, wanted, flaw);
        } else {
            self.keeper.add_capture(
                wanted,
                (self.columns[0] == 0).then_some(self.line_position),
                flaw,
            );
        }
        Ok(())
    }

    fn frame_bytes(&self) -> Option<usize> {
        self.keeper.frame_bytes()
    }

    fn frame(&mut self) -> Frame {
        let (text, extracts) = self.keeper.take();
        // Its rows know their places in the file.
        Frame { text, syntax: Syntax::Records(Arc::new(extracts)), offset: Some(0) }
    }
}
