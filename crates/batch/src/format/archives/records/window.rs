//! The part of an archive that is in memory, addressed by positions in the whole.

use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub bytes: &'a [u8],
    pub start: u64,
    /// The input ends with these bytes.
    pub is_last: bool,
}

/// The buffered bytes from some position on.
#[derive(Clone, Copy)]
pub(crate) struct Rest<'a> {
    pub bytes: &'a [u8],
    pub starts_line: bool,
    /// The input ends with these bytes.
    pub is_last: bool,
}

impl<'a> Window<'a> {
    pub fn end(self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    pub fn slice(self, range: Range<u64>) -> &'a [u8] {
        &self.bytes[(range.start - self.start) as usize..(range.end - self.start) as usize]
    }

    pub fn rest(self, position: u64) -> Rest<'a> {
        let (before, bytes) = self.bytes.split_at((position - self.start) as usize);
        Rest { bytes, starts_line: matches!(before, [] | [.., b'\n']), is_last: self.is_last }
    }
}

impl Rest<'_> {
    /// Counts the leading white space and NULs, up to `limit`. These may lie between records.
    pub fn gap(self, limit: usize) -> usize {
        let is_blank = |byte: &&u8| byte.is_ascii_whitespace() || **byte == 0;
        self.bytes.iter().take(limit).take_while(is_blank).count()
    }
}
