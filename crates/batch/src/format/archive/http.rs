//! The status and media type of the HTTP response that a record holds.

use crate::format::kit::{lines, trim, without_line_end};

/// How much of a record's content is searched for them.
pub(crate) const MAX_HEAD_BYTES: usize = 64 << 10;

/// What is missing is empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct Response<'a> {
    pub status: &'a [u8],
    pub mime: &'a [u8],
}

impl<'a> Response<'a> {
    /// `None` unless `content` starts with a status line.
    pub fn of(content: &'a [u8]) -> Option<Self> {
        // The limit may have cut the last line.
        let is_whole = |line: &&[u8]| line.ends_with(b"\n") || content.len() < MAX_HEAD_BYTES;
        let mut lines = lines(content.trim_ascii_start()).filter(is_whole).map(without_line_end);
        let mut response = Self::read(&mut lines)?;
        // An interim response, such as 100 Continue, precedes the real one.
        while response.status.starts_with(b"1")
            && let Some(next) = Self::read(&mut lines)
        {
            response = next;
        }
        Some(response)
    }

    fn read(lines: &mut impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        let mut words =
            lines.next()?.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        words.next()?.get(..5).filter(|start| start.eq_ignore_ascii_case(b"HTTP/"))?;
        let status =
            words.next().filter(|word| word.len() == 3 && word.iter().all(u8::is_ascii_digit));

        let (mut mime, mut name): (&[u8], &[u8]) = (&[], &[]);
        for line in lines.take_while(|line| !line.is_empty()) {
            let mut value = line;
            if !matches!(line, [b' ' | b'\t', ..]) {
                let mut sides = line.splitn(2, |&byte| byte == b':');
                (name, value) = (sides.next()?, sides.next().unwrap_or_default());
            }
            if mime.is_empty() && trim(name).eq_ignore_ascii_case(b"Content-Type") {
                mime = media_type(value);
            }
        }
        Some(Self { status: status.unwrap_or_default(), mime })
    }
}

/// A `Content-Type` without its parameters.
pub(crate) fn media_type(value: &[u8]) -> &[u8] {
    trim(value).split(|byte| b";, \t".contains(byte)).next().unwrap_or_default()
}
