//! The links that have been found in some markup.

use std::ops::Range;

/// How much of a page in an archive or a cell is searched. In a file, it limits the length of a
/// tag, comment or script instead.
pub const MAX_PAGE_BYTES: usize = 16 << 20;

/// One link. The ranges index [`Links::text`], and an empty one means null.
#[derive(Clone, Default)]
pub struct Link {
    pub url: Range<usize>,
    pub tag: Range<usize>,
    pub rel: Range<usize>,
    pub anchor: Range<usize>,
    /// The `xml:base` of a relative link in a feed.
    pub base: Range<usize>,
    /// Where the URL starts in the markup.
    pub position: usize,
}

#[derive(Default)]
pub struct Links {
    pub all: Vec<Link>,
    pub text: Vec<u8>,
    /// The first `<base>`, and where it is in the markup.
    pub base: Option<(Vec<u8>, usize)>,
}

impl Links {
    pub fn clear(&mut self) {
        self.all.clear();
        self.text.clear();
        self.base = None;
    }

    #[inline]
    pub fn keep(&mut self, bytes: &[u8]) -> Range<usize> {
        self.text.extend_from_slice(bytes);
        self.text.len() - bytes.len()..self.text.len()
    }

    #[inline]
    pub fn get(&self, range: &Range<usize>) -> Option<&[u8]> {
        (!range.is_empty()).then(|| &self.text[range.clone()])
    }
}

/// Searches a document that comes in pieces.
pub trait Finder: Send {
    /// Adds the links in `text`, and returns how many bytes were consumed. The next call must start
    /// with the rest, which may be an unfinished token. With `is_last`, all of it is consumed.
    fn find(&mut self, text: &[u8], is_last: bool, links: &mut Links) -> usize;

    /// Whether some text has ended inside a tag or the like, or was not well-formed.
    fn is_damaged(&self) -> bool;
}
