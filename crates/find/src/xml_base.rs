//! The `xml:base` that holds at some depth of a document. Each is relative to the one around it.

use std::ops::Range;

use urlslice_core::{Reading, Tokenizer};

use super::html::MAX_BASE_BYTES;
use super::links::Links;

/// Deeper ones are not heeded, which bounds the memory.
const MAX_NESTED: usize = 32;

/// Each with the depth inside its element, the innermost last.
#[derive(Clone, Default)]
pub(crate) struct XmlBases(Vec<(usize, Vec<u8>)>);

impl XmlBases {
    pub fn enter(&mut self, depth: usize, base: &[u8]) {
        let base = self.joined(base).filter(|_| self.0.len() < MAX_NESTED);
        self.0.extend(base.map(|base| (depth, base)));
    }

    pub fn leave_to(&mut self, depth: usize) {
        while self.0.pop_if(|(own, _)| *own > depth).is_some() {}
    }

    /// The place in `links` of a link's base. It is empty if there is none, or the link needs none.
    pub fn keep_for(&self, link: &[u8], own: Option<&[u8]>, links: &mut Links) -> Range<usize> {
        if (self.0.is_empty() && own.is_none()) || references().split(link).scheme().is_some() {
            return 0..0;
        }
        let base = self.joined(own.unwrap_or_default()).unwrap_or_default();
        let last = links.all.last().map(|link| link.base.clone());
        last.filter(|last| links.text[last.clone()] == base).unwrap_or_else(|| links.keep(&base))
    }

    /// The result is relative if all are. The caller's base then completes it.
    fn joined(&self, inner: &[u8]) -> Option<Vec<u8>> {
        let outer = self.0.last().map_or(&[][..], |(_, base)| base);
        let ([outer, inner], mut base) =
            ([outer, inner].map(|text| references().split(text)), Vec::new());
        if !urlslice_parts::resolve(&outer, &inner, &mut base) {
            let folder = memchr::memrchr(b'/', outer.path()).map_or(0, |slash| slash + 1);
            let kept = match inner.text() {
                [] => outer.text().len(),
                [b'/', b'/', ..] => 0,
                [b'/', ..] => outer.cuts().path_start,
                _ => outer.cuts().path_start + folder,
            };
            base = [&outer.text()[..kept], inner.text()].concat();
        }
        Some(base).filter(|base| base.len() <= MAX_BASE_BYTES)
    }
}

fn references() -> Tokenizer {
    Tokenizer::new().reading(Reading::Reference)
}
