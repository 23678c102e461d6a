//! The fast path: scans plain text and plain tags with vectors, several times as fast as html5gum,
//! which stays the reference.
//!
//! It falls back to html5gum, up to the next tag's end, at a comment, a script, a name in upper
//! case, most entities in a URL or an anchor, and anything that is not well-formed.

use html5gum::Emitter;
use urlslice_core::{ByteSet, Vectors};

use super::collector::{Collector, has_raw_text};
use super::tag::Attribute;

const CHUNK: usize = 64;

const OPENING: ByteSet = ByteSet::of(b"<");
const NOT_IN_NAME: ByteSet = ByteSet::of(b"abcdefghijklmnopqrstuvwxyz0123456789-:_").complement();

/// The bytes that the tokenizer would replace in text or in an attribute's value.
const CHANGED: ByteSet = ByteSet::of(b"&\r\0");

const DOUBLE_QUOTE: ByteSet = ByteSet::of(b"\"");
const SINGLE_QUOTE: ByteSet = ByteSet::of(b"'");
const ENDS_BARE_VALUE: ByteSet = ByteSet::of(b" \t\n\x0c\r>");

#[derive(Clone, Copy)]
pub(super) struct Quick<'a, V> {
    pub vectors: V,
    pub page: &'a [u8],
}

/// A run of bytes, up to one that ends it.
struct ByteRun {
    end: usize,
    /// The run has no byte in [`CHANGED`].
    is_literal: bool,
}

impl<V: Vectors> Quick<'_, V> {
    /// Advances the collector, which must be between tokens, until the fast path declines.
    #[inline(always)]
    pub fn advance(self, collector: &mut Collector<'_>) {
        while self.text_and_tag(collector).is_some() {}
    }

    #[inline(always)]
    fn text_and_tag(self, mut collector: &mut Collector<'_>) -> Option<()> {
        let start = collector.position;
        let text = self.run(&OPENING, start)?;
        if collector.has_open_anchor() {
            collector.emit_string(text.is_literal.then(|| &self.page[start..text.end])?);
        }
        collector.position = text.end + "<".len();
        collector.start_open_tag();
        let end = self.tag(collector);
        collector.position = end.unwrap_or(text.end);
        end.map(drop)
    }

    /// Reads the tag whose `<` precedes the collector's position, and returns its end.
    #[inline(always)]
    fn tag(self, collector: &mut Collector<'_>) -> Option<usize> {
        let is_end = *self.page.get(collector.position)? == b'/';
        let start = collector.position + usize::from(is_end);
        let mut at = self.run(&NOT_IN_NAME, start)?.end;
        let name = &self.page[start..at];
        if !name.first()?.is_ascii_lowercase() || has_raw_text(name) {
            return None;
        }
        collector.tag.start(is_end);
        loop {
            match *self.page.get(at..)? {
                [b'>', ..] => break,
                [b'/', b'>', ..] => (collector.tag.is_self_closing, at) = (true, at + 1),
                [blank, b'a'..=b'z', ..] if blank.is_ascii_whitespace() => {
                    at = self.attribute(name, at + 1, collector)?
                }
                [blank, ..] if blank.is_ascii_whitespace() => at += 1,
                _ => return None,
            }
        }
        collector.position = at + ">".len();
        if collector.tag.has_values() || matches!(name, b"a" | b"svg" | b"math") {
            collector.tag.push_name(name);
            collector.end_tag();
        }
        Some(collector.position)
    }

    /// Parses the attribute at `start`, and returns its end.
    #[inline(always)]
    fn attribute(self, tag: &[u8], start: usize, collector: &mut Collector<'_>) -> Option<usize> {
        let name_end = self.run(&NOT_IN_NAME, start)?.end;
        let (from, value, closing) = match self.page[name_end..] {
            [b'=', b'"', ..] => (name_end + 2, self.run(&DOUBLE_QUOTE, name_end + 2)?, 1),
            [b'=', b'\'', ..] => (name_end + 2, self.run(&SINGLE_QUOTE, name_end + 2)?, 1),
            [b'=', first, ..] if !ENDS_BARE_VALUE.contains(first) => {
                (name_end + 1, self.run(&ENDS_BARE_VALUE, name_end + 1)?, 0)
            }
            // The attribute has no value, or the caller will decline what follows.
            _ => return Some(name_end),
        };
        if let Some(attribute) = Attribute::named(&self.page[start..name_end], tag) {
            collector.tag.start_value_of(Some(attribute), from);
            let mut rest = &self.page[from..value.end];
            // `&amp;` is common in queries, so it is decoded here. Other entities fall back.
            while !value.is_literal
                && let Some(at) = memchr::memchr3(b'&', b'\r', 0, rest)
            {
                collector.tag.push_value(&rest[..=at]);
                rest = rest[at..].strip_prefix(b"&amp;")?;
            }
            collector.tag.push_value(rest);
        }
        Some(value.end + closing)
    }

    /// Scans from `at` to the first byte in `ends`. Declines in the page's last, partial chunk.
    #[inline(always)]
    fn run(self, ends: &ByteSet, mut at: usize) -> Option<ByteRun> {
        let mut is_literal = true;
        loop {
            let chunk = self.vectors.load(self.page.get(at..)?.first_chunk()?);
            let length = self.vectors.members(chunk, ends).trailing_zeros() as usize;
            is_literal &= self.vectors.members(chunk, &CHANGED).trailing_zeros() as usize >= length;
            if length < CHUNK {
                return Some(ByteRun { end: at + length, is_literal });
            }
            at += CHUNK;
        }
    }
}
