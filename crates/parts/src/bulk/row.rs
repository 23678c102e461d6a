//! What a shortcut can ask about one row. Positions count from the URL's first byte, as its cuts do.

use std::ops::Range;

use urlslice_core::{ByteSet, Url, Vectors};

use super::Answer;
use super::chunk::CHUNK;
use super::marks::MarksView;
use crate::host::{Hostname, UNUSUAL_IN_NAME};

/// All but the bytes of `https://www.example.com`, which no field decodes or changes.
static UNUSUAL_IN_HEAD: ByteSet =
    ByteSet::of(b"abcdefghijklmnopqrstuvwxyz0123456789-_.:/").complement();

#[derive(Clone, Copy)]
pub(crate) struct Row<'a, V> {
    pub vectors: V,
    /// The whole block.
    pub text: &'a [u8],
    /// Where the URL starts in it.
    pub start: usize,
    pub url: Url<'a>,
    pub marks: MarksView<'a>,
}

impl<'a, V: Vectors> Row<'a, V> {
    #[inline(always)]
    pub fn slice(&self, range: Range<usize>) -> Answer {
        Answer::slice(self.in_block(range), false)
    }

    #[inline(always)]
    pub fn count_marks(&self, range: Range<usize>) -> u32 {
        self.marks.count(self.in_block(range))
    }

    #[inline(always)]
    pub fn first_mark(&self, range: Range<usize>) -> Option<usize> {
        self.marks.first(self.in_block(range)).map(|mark| mark - self.start)
    }

    /// The 64 bytes from `position` on, which may run into the next rows. The block's last rows have none.
    #[inline(always)]
    pub fn chunk_at(&self, position: usize) -> Option<V::Chunk> {
        Some(self.vectors.load(self.text[self.start + position..].first_chunk()?))
    }

    /// The 64 bytes before `position`. The block's first rows have none.
    #[inline(always)]
    pub fn chunk_before(&self, position: usize) -> Option<V::Chunk> {
        Some(self.vectors.load(self.text[..self.start + position].last_chunk()?))
    }

    /// Appends a part of the URL. A copy of fixed size and a truncation beat a call of `memcpy`.
    #[inline(always)]
    pub fn append(&self, range: Range<usize>, out: &mut Vec<u8>) {
        crate::surt::append(self.text, self.in_block(range), out);
    }

    /// Whether the URL has neither userinfo nor port.
    #[inline(always)]
    pub fn has_only_host(&self) -> bool {
        let cuts = self.url.cuts();
        (cuts.authority_start == cuts.host_start) & (cuts.host_end == cuts.path_start)
    }

    /// Whether all before the path is a scheme and a host at most, in lower case and without escapes.
    #[inline(always)]
    pub fn has_plain_head(&self) -> bool {
        let Some(head) = self.chunk_at(0) else { return false };
        let usual = self.vectors.members(head, &UNUSUAL_IN_HEAD).trailing_zeros() as usize;
        self.has_only_host() & (self.url.cuts().path_start <= usual)
    }

    /// The hostname, if that is the host as it is written.
    #[inline(always)]
    pub fn plain_hostname(&self) -> Option<Hostname<'a>> {
        Some(self.plain_hostname_and_end()?.0)
    }

    /// The same, with the eight bytes that end at its end.
    #[inline(always)]
    pub fn plain_hostname_and_end(&self) -> Option<(Hostname<'a>, [u8; 8])> {
        let cuts = self.url.cuts();
        let bytes: &[u8; CHUNK] = self.text.get(..self.start + cuts.host_end)?.last_chunk()?;
        let (chunk, length) = (self.vectors.load(bytes), cuts.host_end - cuts.host_start);
        if !(1..CHUNK).contains(&length) {
            return None;
        }
        // The shift drops the bytes before the host.
        let before = CHUNK - length;
        let masks =
            [self.vectors.equal(chunk, b'.'), self.vectors.members(chunk, &UNUSUAL_IN_NAME)];
        Some((
            Hostname::plain(&bytes[before..], [masks[0] >> before, masks[1] >> before])?,
            *bytes.last_chunk()?,
        ))
    }

    /// Whether the URL starts with `http://` or `https://`.
    #[inline(always)]
    pub fn is_http(&self) -> bool {
        let Some(&start) = self.url.text().first_chunk::<8>() else { return false };
        (start == *b"https://") | start.starts_with(b"http://")
    }

    /// Whether a `%` is so near the URL's end that a pattern has taken other bytes for its digits.
    #[inline(always)]
    pub fn may_end_in_escape(&self) -> bool {
        self.url.text().last_chunk().is_none_or(|&[one, other]| (one == b'%') | (other == b'%'))
    }

    #[inline(always)]
    pub fn in_block(&self, range: Range<usize>) -> Range<usize> {
        self.start + range.start..self.start + range.end
    }
}
