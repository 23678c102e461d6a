//! Receives html5gum's events, and keeps only the links and their anchor text.

use html5gum::{Emitter, State};

use super::tag::{Attribute, Tag};
use crate::links::{Link, Links};

/// An anchor's text ends at this length, or this far from its tag.
const MAX_ANCHOR_BYTES: usize = 1 << 10;
const MAX_ANCHOR_DISTANCE: usize = 64 << 10;

/// A longer `<base>` is ignored, since it would be copied for each link.
pub const MAX_BASE_BYTES: usize = 8 << 10;

/// Whether XML's rules apply. This state carries over from one piece of a page to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct XmlRules {
    /// The page is XHTML. There, as inside `<svg>`, `<script/>` closes itself.
    pub is_xml: bool,
    /// How many `<svg>` and `<math>` are open.
    svg_depth: u8,
}

impl XmlRules {
    fn has_xml_rules(self) -> bool {
        self.is_xml || self.svg_depth > 0
    }
}

/// A position between tokens, from which the search can resume with more input.
#[derive(Clone, Copy, Default)]
pub(super) struct Restart {
    pub position: usize,
    pub links: usize,
    pub context: XmlRules,
}

pub(super) struct Collector<'a> {
    page: &'a [u8],
    links: &'a mut Links,
    max_links: usize,
    report: &'a mut ScanReport,
    pub position: usize,
    is_between_tokens: bool,
    context: XmlRules,
    pub tag: Tag,
    /// The name of the open raw-text element, such as `script`, or empty.
    raw_text_of: Vec<u8>,
    /// The link of the open `<a>`, and its text so far.
    anchor: Option<usize>,
    anchor_text: Vec<u8>,
}

#[derive(Default)]
pub(super) struct ScanReport {
    pub restart: Restart,
    /// The page has ended inside a tag, a comment or a script.
    pub is_open: bool,
    pub has_more_links: bool,
}

impl<'a> Collector<'a> {
    pub fn new(
        page: &'a [u8],
        links: &'a mut Links,
        max_links: usize,
        report: &'a mut ScanReport,
    ) -> Self {
        let (context, tag, raw_text_of, anchor_text) =
            (report.restart.context, Tag::default(), Vec::new(), Vec::new());
        Self {
            page,
            links,
            max_links,
            report,
            position: 0,
            is_between_tokens: false,
            context,
            tag,
            raw_text_of,
            anchor: None,
            anchor_text,
        }
    }

    fn add_links(&mut self) {
        let Self { tag, links, page, position, .. } = self;
        if tag.name == b"base" {
            let href = tag.value(Attribute::Href).filter(|href| href.len() <= MAX_BASE_BYTES);
            links.base = links.base.take().or(href.map(|href| (href.to_vec(), *position)));
            return;
        }
        let mut described = None;
        tag.for_each_url(&page[..page.len().min(*position)], |url, attribute, position| {
            if links.all.len() >= self.max_links {
                self.report.has_more_links = true;
                return;
            }
            let describe = || {
                (links.keep(&tag.name), links.keep(tag.value(Attribute::Rel).unwrap_or_default()))
            };
            let (name, rel) = described.get_or_insert_with(describe).clone();
            if attribute == Attribute::Href && tag.name == b"a" {
                self.anchor = Some(links.all.len());
            }
            let url = links.keep(url);
            links.all.push(Link { url, tag: name, rel, anchor: 0..0, base: 0..0, position });
        });
    }

    /// Gives the open anchor its text, in which each run of white space is one space.
    fn end_anchor(&mut self) {
        let Some(index) = self.anchor.take() else { return };
        let text = &mut self.anchor_text;
        text.pop_if(|last| *last == b' ');
        if text.len() >= MAX_ANCHOR_BYTES {
            // Truncate at a character boundary.
            let whole = text.iter().rposition(|&byte| byte & 0xc0 != 0x80).unwrap_or(0);
            text.truncate(if text[whole].is_ascii() { text.len() } else { whole });
        }
        self.links.all[index].anchor = self.links.keep(text);
        text.clear();
    }

    /// An anchor that is never closed must not keep the search from moving on.
    #[inline]
    fn end_far_anchor(&mut self) {
        if self.anchor.is_some_and(|index| {
            self.position > self.links.all[index].position + MAX_ANCHOR_DISTANCE
        }) {
            self.end_anchor();
        }
    }

    pub fn has_open_anchor(&self) -> bool {
        self.anchor.is_some()
    }

    /// Handles the tag that ends at the current position.
    pub fn end_tag(&mut self) {
        match &self.tag.name[..] {
            b"a" => self.end_anchor(),
            b"svg" | b"math" if !self.tag.is_self_closing => {
                let step = if self.tag.is_end { -1 } else { 1 };
                self.context.svg_depth = self.context.svg_depth.saturating_add_signed(step);
            }
            _ => {}
        }
        if !self.tag.is_end && self.tag.has_values() {
            self.add_links();
        }
    }
}

/// The tokenizer's state for an element's content, if that is not markup.
#[inline(always)]
fn state_inside(name: &[u8]) -> Option<State> {
    Some(match name {
        b"script" => State::ScriptData,
        b"title" | b"textarea" => State::RcData,
        b"style" | b"xmp" | b"iframe" | b"noembed" | b"noframes" => State::RawText,
        b"plaintext" => State::PlainText,
        _ => return None,
    })
}

#[inline(always)]
pub(super) fn has_raw_text(name: &[u8]) -> bool {
    state_inside(name).is_some()
}

/// The only token emitted: a tag has ended and markup follows, so the fast path can resume.
pub(super) struct BetweenTokens;

impl Emitter for &mut Collector<'_> {
    type Token = BetweenTokens;

    #[inline]
    fn move_position(&mut self, offset: isize) {
        self.position = self.position.wrapping_add_signed(offset);
    }

    #[inline]
    fn start_open_tag(&mut self) {
        self.end_far_anchor();
        if self.anchor.is_none() && self.raw_text_of.is_empty() {
            let (position, links) = (self.position - "<".len(), self.links.all.len());
            self.report.restart = Restart { position, links, context: self.context };
        }
    }

    #[inline]
    fn emit_string(&mut self, text: &[u8]) {
        if self.anchor.is_none() || matches!(&self.raw_text_of[..], b"script" | b"style") {
            return;
        }
        for &byte in text {
            if self.anchor_text.len() == MAX_ANCHOR_BYTES {
                return;
            } else if !byte.is_ascii_whitespace() {
                self.anchor_text.push(byte);
            } else if self.anchor_text.last().is_some_and(|&last| last != b' ') {
                self.anchor_text.push(b' ');
            }
        }
    }

    #[inline]
    fn init_start_tag(&mut self) {
        self.tag.start(false);
        self.report.is_open = true;
    }

    #[inline]
    fn init_end_tag(&mut self) {
        self.tag.start(true);
        self.report.is_open = true;
    }

    #[inline]
    fn push_tag_name(&mut self, piece: &[u8]) {
        self.tag.push_name(piece);
    }

    #[inline]
    fn init_attribute(&mut self) {
        self.tag.start_attribute();
    }

    #[inline]
    fn push_attribute_name(&mut self, piece: &[u8]) {
        self.tag.push_attribute_name(piece);
    }

    #[inline]
    fn init_attribute_value(&mut self) {
        self.tag.start_value(self.position);
    }

    #[inline]
    fn push_attribute_value(&mut self, piece: &[u8]) {
        self.tag.push_value(piece);
    }

    fn set_self_closing(&mut self) {
        self.tag.is_self_closing = true;
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.end_tag();
        let is_whole = self.tag.is_self_closing && self.context.has_xml_rules();
        let state = state_inside(&self.tag.name).filter(|_| !self.tag.is_end && !is_whole);
        self.raw_text_of.clear();
        self.raw_text_of.extend(state.iter().flat_map(|_| &self.tag.name));
        self.report.is_open = state.is_some_and(|state| state != State::PlainText);
        self.is_between_tokens = state.is_none();
        state
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.tag.is_end && self.tag.name == self.raw_text_of
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.context.has_xml_rules()
    }

    fn init_comment(&mut self) {
        self.report.is_open = true;
    }

    fn emit_current_comment(&mut self) {
        // The page's end closes a comment too.
        self.report.is_open = self.position >= self.page.len() && !self.page.ends_with(b">");
    }

    fn emit_eof(&mut self) {
        self.end_anchor();
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn pop_token(&mut self) -> Option<BetweenTokens> {
        std::mem::take(&mut self.is_between_tokens).then_some(BetweenTokens)
    }

    // The remaining events carry no links.
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn emit_error(&mut self, _: html5gum::Error) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn init_doctype(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_force_quirks(&mut self) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
