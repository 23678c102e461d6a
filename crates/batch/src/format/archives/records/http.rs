//! Parses the status line and headers of an HTTP response in an archive's record.

use crate::format::scanning::{lines, trim, without_line_end};

/// How much of a record's content is searched for HTTP headers.
pub(crate) const MAX_HEAD_BYTES: usize = 64 << 10;

/// A parsed response. A missing header is an empty slice.
#[derive(Clone, Copy, Default)]
pub(crate) struct Response<'a> {
    pub status: &'a [u8],
    pub mime: &'a [u8],
    /// The whole header value, including parameters such as `charset`.
    pub content_type: &'a [u8],
    pub content_encoding: &'a [u8],
    pub transfer_encoding: &'a [u8],
    pub content_length: Option<usize>,
    pub body: &'a [u8],
}

impl<'a> Response<'a> {
    /// `None` unless `content` starts with a status line.
    pub fn of(content: &'a [u8]) -> Option<Self> {
        let head = &content[..content.len().min(MAX_HEAD_BYTES)];
        let mut response = Self::read(head.trim_ascii_start(), content)?;
        // An interim response, such as 100 Continue, precedes the real one.
        while response.status.starts_with(b"1")
            && let Some(next) = Self::read(&head[content.len() - response.body.len()..], content)
        {
            response = next;
        }
        Some(response)
    }

    /// Parses one response. `head` is a slice of `content` that ends at [`MAX_HEAD_BYTES`].
    fn read(head: &'a [u8], content: &'a [u8]) -> Option<Self> {
        // The limit may have cut the last line.
        let is_whole = |line: &&[u8]| line.ends_with(b"\n") || content.len() < MAX_HEAD_BYTES;
        let mut lines = lines(head).filter(is_whole);
        let mut last = lines.next()?;
        let mut words = last.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        words.next()?.get(..5).filter(|start| start.eq_ignore_ascii_case(b"HTTP/"))?;
        let status =
            words.next().filter(|word| word.len() == 3 && word.iter().all(u8::is_ascii_digit));

        let (mut response, mut name) =
            (Self { status: status.unwrap_or_default(), ..Self::default() }, &[][..]);
        for line in lines {
            last = line;
            let mut value = without_line_end(line);
            if value.is_empty() {
                break;
            } else if !matches!(line, [b' ' | b'\t', ..]) {
                let mut sides = value.splitn(2, |&byte| byte == b':');
                (name, value) = (trim(sides.next()?), sides.next().unwrap_or_default());
            }
            response.add_header(name, trim(value));
        }
        response.body = &content[last.as_ptr_range().end.addr() - content.as_ptr().addr()..];
        Some(response)
    }

    /// Of a repeated header, the first value counts.
    fn add_header(&mut self, name: &[u8], value: &'a [u8]) {
        let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
        if is("Content-Type") && self.mime.is_empty() {
            (self.content_type, self.mime) = (value, media_type(value));
        } else if is("Content-Encoding") && self.content_encoding.is_empty() {
            self.content_encoding = value;
        } else if is("Transfer-Encoding") && self.transfer_encoding.is_empty() {
            self.transfer_encoding = value;
        } else if is("Content-Length") && self.content_length.is_none() {
            self.content_length = str::from_utf8(value).ok().and_then(|value| value.parse().ok());
        }
    }
}

/// A `Content-Type` without its parameters.
pub(crate) fn media_type(value: &[u8]) -> &[u8] {
    trim(value).split(|byte| b";, \t".contains(byte)).next().unwrap_or_default()
}
