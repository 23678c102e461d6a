//! Searches a file of markup piece by piece, so that it is never held whole.

use std::sync::Arc;

use encoding_rs::{Decoder, Encoding};

use super::columns::Role;
use super::rows::LinkRows;
use crate::error::{Fault, Unit};
use crate::format::interface::{Ending, Frame, Framer, Parser, Syntax};
use crate::io::{Buffer, Spares};
use crate::records::Records;
use crate::settings::Parsing;
use urlslice_find::{Finder, Links, MAX_PAGE_BYTES};

/// A `<base>` this near the start applies to all links; a later one only to those after it.
const HEAD_BYTES: usize = 1 << 20;

/// Roughly limits the bytes that resolving against the base adds to one frame's links.
const MAX_RESOLVED_BYTES: usize = 4 << 20;

pub(super) struct MarkupFramer {
    finder: Box<dyn Finder>,
    is_page: bool,
    roles: Arc<[Role]>,
    decoder: Option<Decoder>,
    /// Text that the finder has not consumed, and the length at which it is searched again. That
    /// length doubles after each search, which keeps the total time linear.
    held: Vec<u8>,
    next_try: usize,
    /// Where `held` starts in the file (unknown if it is transcoded), and in the UTF-8 text.
    offset: Option<u64>,
    settled: u64,
    block_bytes: usize,
    base: Option<Arc<[u8]>>,
    has_reported_damage: bool,
}

impl MarkupFramer {
    pub fn new(
        finder: Box<dyn Finder>,
        is_page: bool,
        roles: Vec<Role>,
        encoding: Option<&'static Encoding>,
        offset: Option<u64>,
        block_bytes: usize,
    ) -> Self {
        Self {
            finder,
            is_page,
            roles: roles.into(),
            decoder: encoding.map(Encoding::new_decoder_without_bom_handling),
            held: Vec::new(),
            next_try: if is_page { HEAD_BYTES } else { 0 },
            offset: offset.filter(|_| encoding.is_none()),
            settled: 0,
            block_bytes,
            base: None,
            has_reported_damage: false,
        }
    }

    fn hold(&mut self, text: &[u8], is_last: bool) {
        let Some(decoder) = &mut self.decoder else { return self.held.extend_from_slice(text) };
        let start = self.held.len();
        self.held.resize(start + decoder.max_utf8_buffer_length(text.len()).unwrap_or(0), 0);
        let (_, _, written, _) = decoder.decode_to_utf8(text, &mut self.held[start..], is_last);
        self.held.truncate(start + written);
    }

    fn search(&mut self, has_ended: bool, frames: &mut Vec<Frame>) {
        let text = &self.held[..self.held.len().min(MAX_PAGE_BYTES)];
        let mut links = Links::default();
        let mut length =
            self.finder.find(text, has_ended && text.len() == self.held.len(), &mut links);
        if length == 0 && text.len() == MAX_PAGE_BYTES {
            // One token is too long, and is taken to end here.
            length = self.finder.find(text, true, &mut links);
        }
        self.push_frames(links, length, frames);
        self.held.drain(..length);
        self.next_try = (2 * self.held.len()).min(MAX_PAGE_BYTES);
        self.settled += length as u64;
        self.offset = self.offset.map(|offset| offset + length as u64);
    }

    /// Splits the first `length` held bytes and their links into frames.
    fn push_frames(&mut self, mut links: Links, length: usize, frames: &mut Vec<Frame>) {
        let (earlier_base, mut first_with_base) = (self.base.clone(), 0);
        if let Some((base, position)) = links.base.take().filter(|_| self.base.is_none()) {
            let is_in_head = self.settled + position as u64 <= HEAD_BYTES as u64;
            // A base beyond `length` is found again by the next search, after the links before it.
            if is_in_head || position <= length {
                self.base = Some(base.into());
                first_with_base =
                    links.all.partition_point(|link| !is_in_head && link.position < position);
            }
        }
        let (links, mut first, mut from) = (Arc::new(links), 0, 0);
        let bases = links
            .all
            .iter()
            .map(|link| link.base.len())
            .chain(self.base.as_ref().map(|base| base.len()));
        let most = MAX_RESOLVED_BYTES / bases.fold(1, usize::max);
        loop {
            let (base, limit) = match first < first_with_base {
                true => (earlier_base.clone(), first_with_base),
                false => (self.base.clone(), links.all.len()),
            };
            let end = limit.min(first + most);
            let to = links.all.get(end).map_or(length, |next| next.position.clamp(from, length));
            let is_damaged =
                self.finder.is_damaged() && !std::mem::replace(&mut self.has_reported_damage, true);
            let (roles, is_page) = (self.roles.clone(), self.is_page);
            let parser = FrameLinks {
                links: links.clone(),
                own: first..end,
                start: from,
                roles,
                is_page,
                base,
                is_damaged,
            };
            let (text, offset) =
                (self.held[from..to].into(), self.offset.map(|offset| offset + from as u64));
            frames.push(Frame { text, syntax: Syntax::Records(Arc::new(parser)), offset });
            (first, from) = (end, to);
            if first == links.all.len() {
                return;
            }
        }
    }
}

impl Framer for MarkupFramer {
    fn take(
        &mut self,
        text: &mut Buffer,
        _: &mut Spares,
        frames: &mut Vec<Frame>,
    ) -> Result<(), Fault> {
        let count = text.len().min(self.block_bytes);
        self.hold(&text.text()[..count], false);
        text.advance(count);
        if self.held.len() >= self.next_try {
            self.search(false, frames);
        }
        Ok(())
    }

    fn finish(&mut self, ending: Ending, frames: &mut Vec<Frame>) -> Result<(), Fault> {
        self.hold(&[], true);
        self.search(ending == Ending::Clean, frames);
        while ending == Ending::Clean && !self.held.is_empty() {
            self.search(true, frames);
        }
        Ok(())
    }

    fn unit(&self) -> Unit {
        Unit::Line
    }
}

/// The links of one frame. The frame's text is the markup, from which line numbers are counted.
struct FrameLinks {
    links: Arc<Links>,
    own: std::ops::Range<usize>,
    /// Where the frame starts, on the same scale as the links' positions.
    start: usize,
    roles: Arc<[Role]>,
    is_page: bool,
    base: Option<Arc<[u8]>>,
    is_damaged: bool,
}

impl Parser for FrameLinks {
    fn parse(&self, text: &[u8], _: &Parsing, records: &mut Records) {
        let count_lines = |text: &[u8]| memchr::memchr_iter(b'\n', text).count() as u64;
        let (mut rows, mut counted) = (LinkRows::new(records, &self.roles), 0);
        let mut xml_base = &(0..0);
        if self.is_page {
            rows.start_page(self.base.as_deref());
        }
        for (index, link) in self.links.all[self.own.clone()].iter().enumerate() {
            let position = link.position.saturating_sub(self.start).clamp(counted, text.len());
            rows.records.line_count += count_lines(&text[counted..position]);
            counted = position;
            if std::mem::replace(&mut xml_base, &link.base) != &link.base {
                rows.set_xml_base(self.links.get(&link.base));
            }
            rows.set_record(index);
            rows.add_described(&self.links, link, Some(position as u64));
        }
        records.line_count += count_lines(&text[counted..]);
        if self.is_damaged {
            records.damaged_pages.push(None);
        }
    }
}
