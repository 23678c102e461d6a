//! The URLs of a sitemap or its index, and of the items in RSS and Atom.
//!
//! quick-xml reads no DTD, so no entity but XML's own can expand or reach a file.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::links::{Finder, Link, Links};
use super::xml_base::XmlBases;

/// Each element that stands for a page, and the child that has its URL.
const ENTRIES: [(&str, &str); 4] =
    [("url", "loc"), ("sitemap", "loc"), ("item", "link"), ("entry", "link")];

#[derive(Clone, Default)]
pub struct Sitemap {
    depth: usize,
    /// The depth inside the open entry, and the full name of the child that is sought. It has the
    /// entry's prefix, which rules out `image:loc` and `atom:link`.
    entry: Option<(usize, String)>,
    /// The name of the entry's latest child. Its end tag also closes any `<br>` or such inside it.
    child: String,
    is_damaged: bool,
    bases: XmlBases,
    /// Whether the open entry has given a row, and how many have ended without one.
    has_link: bool,
    entries_without_link: usize,
    guid: Option<Box<Guid>>,
}

/// An item's permalink, which gives its row unless a `link` follows.
#[derive(Clone)]
struct Guid {
    url: Vec<u8>,
    position: usize,
    /// If the text ends before the item does, the next search starts here, in this state.
    start: usize,
    before: Sitemap,
}

/// The URL of an element that is still open.
struct OpenUrl {
    text: Vec<u8>,
    position: Option<usize>,
    base: Option<Vec<u8>>,
    /// Where its start tag is, if it is a `guid`.
    guid_start: Option<usize>,
}

impl Finder for Sitemap {
    fn find(&mut self, text: &[u8], is_last: bool, links: &mut Links) -> usize {
        // quick-xml needs UTF-8, so it parses an ASCII copy. Values are taken from `text`.
        let ascii: Vec<u8> =
            text.iter().map(|&byte| if byte.is_ascii() { byte } else { b'_' }).collect();
        let document = Document { text, ascii: str::from_utf8(&ascii).unwrap_or_default() };
        let mut start = 0;
        let settled = loop {
            let ReadEnd { settled, position } = self.read(document, start, links);
            if starts_with_stray_bracket(&document.ascii[position..]) {
                (start, self.is_damaged) = (position + 1, true);
            } else if is_last {
                self.add_guid(links);
                break settled;
            } else if let Some(guid) = self.guid.take() {
                *self = guid.before;
                return guid.start;
            } else {
                return settled;
            }
        };
        self.is_damaged |= self.depth > 0 || text[settled..].contains(&b'<');
        text.len()
    }

    fn is_damaged(&self) -> bool {
        self.is_damaged
    }
}

/// A `<` that opens no tag, comment, CDATA or doctype, as in `I <3 you`.
fn starts_with_stray_bracket(ascii: &str) -> bool {
    match ascii.as_bytes() {
        [b'<', b'!', next, ..] => !b"-[dD".contains(next),
        [b'<', next, ..] => !next.is_ascii_alphabetic() && !b"_:/!?".contains(next),
        _ => false,
    }
}

/// Where the reader stopped: at the end of the text, or at something it cannot parse.
struct ReadEnd {
    position: usize,
    /// The end of the last tag outside a URL's element.
    settled: usize,
}

#[derive(Clone, Copy)]
struct Document<'a> {
    text: &'a [u8],
    ascii: &'a str,
}

impl<'a> Document<'a> {
    /// The original bytes of a slice of `ascii`, and their position.
    fn original(self, slice: &str) -> (&'a [u8], usize) {
        let start = slice.as_ptr().addr().wrapping_sub(self.ascii.as_ptr().addr());
        (self.text.get(start..).and_then(|rest| rest.get(..slice.len())).unwrap_or_default(), start)
    }

    /// An attribute's value, trimmed and decoded, and its position.
    fn attribute(self, tag: &BytesStart<'_>, name: &str) -> Option<(Vec<u8>, usize)> {
        let (text, position) = self.original(value(tag, name)?.trim_ascii());
        Some((unescaped(text), position))
    }
}

impl Sitemap {
    fn read(&mut self, document: Document<'_>, start: usize, links: &mut Links) -> ReadEnd {
        let mut reader = Reader::from_str(&document.ascii[start..]);
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
            (false, true, true);
        let (mut settled, mut open) = (start, None::<OpenUrl>);
        loop {
            let before = start + reader.buffer_position() as usize;
            let stop = ReadEnd { settled, position: before };
            if starts_with_stray_bracket(&document.ascii[before..]) {
                return stop;
            }
            let Ok(event) = reader.read_event() else { return stop };
            let after = start + reader.buffer_position() as usize;
            match (event, &mut open) {
                (Event::Eof, _) => return stop,
                (Event::Text(text), Some(open)) => open.add(document.original(&text)),
                (Event::CData(text), Some(open)) => open.add(document.original(&text)),
                (Event::GeneralRef(_), Some(open)) => {
                    open.add((&unescaped(&document.text[before..after]), before))
                }
                (Event::Text(_) | Event::GeneralRef(_), None) => continue,
                (Event::Start(tag), None) => {
                    let is_sought = self.is_sought(&tag);
                    let guid_start = self.is_permalink(&tag).then_some(before);
                    if guid_start.is_some() || (is_sought && !self.add_href(&tag, document, links))
                    {
                        let base = document.attribute(&tag, "xml:base").map(|(base, _)| base);
                        open = Some(OpenUrl { text: Vec::new(), position: None, base, guid_start });
                    } else {
                        self.enter(&tag, document, links);
                    }
                }
                (Event::Empty(tag), None) if self.is_sought(&tag) => {
                    _ = self.add_href(&tag, document, links)
                }
                (Event::End(_), Some(OpenUrl { text, position, base, guid_start })) => {
                    let position = position.unwrap_or(before);
                    match *guid_start {
                        Some(start) => self.hold_guid(text, position, start),
                        None => self.add(text, position, base.as_deref(), links),
                    }
                    open = None;
                }
                (Event::End(tag), None) => self.leave(tag.name().0, links),
                // The URL's element is not closed, and is given up.
                (Event::Start(_), Some(_)) => {
                    (self.depth, open, self.is_damaged) = (self.depth + 2, None, true)
                }
                _ => {}
            }
            if open.is_none() {
                settled = after;
            }
        }
    }

    /// How many entries have ended without giving a row.
    pub fn entries_without_link(&self) -> usize {
        self.entries_without_link
    }

    fn enter(&mut self, tag: &BytesStart<'_>, document: Document<'_>, links: &mut Links) {
        let name = tag.name().0;
        if self.entry.as_ref().is_some_and(|(depth, _)| *depth == self.depth) {
            name.clone_into(&mut self.child);
        }
        self.depth += 1;
        if let Some((base, _)) = document.attribute(tag, "xml:base") {
            self.bases.enter(self.depth, &base);
        }
        let (prefix, local) = name.split_at(name.find(':').map_or(0, |colon| colon + 1));
        // Inside an entry, only one of the same kind starts a new entry: the last was left open.
        let entry = ENTRIES.iter().find(|(entry, _)| *entry == local);
        let sought = entry.map(|(_, child)| format!("{prefix}{child}"));
        if let Some(child) =
            sought.filter(|child| self.entry.as_ref().is_none_or(|(_, own)| own == child))
        {
            self.end_entry(links);
            self.entry = Some((self.depth, child));
        }
    }

    fn leave(&mut self, name: &str, links: &mut Links) {
        match self.entry {
            Some((depth, _)) if depth + 1 < self.depth && name == self.child => {
                (self.depth, self.is_damaged) = (depth, true);
            }
            _ => {
                if self.entry.as_ref().is_some_and(|(depth, _)| *depth == self.depth) {
                    self.end_entry(links);
                }
                self.depth = self.depth.saturating_sub(1);
            }
        }
        self.bases.leave_to(self.depth);
    }

    fn end_entry(&mut self, links: &mut Links) {
        self.add_guid(links);
        let (was_open, has_link) =
            (self.entry.take().is_some(), std::mem::take(&mut self.has_link));
        self.entries_without_link += usize::from(was_open && !has_link);
    }

    /// RSS takes a `guid` for a URL unless it says otherwise.
    fn is_permalink(&self, tag: &BytesStart<'_>) -> bool {
        let is_child = self.entry.as_ref().is_some_and(|(depth, _)| *depth == self.depth);
        let is_wanted = is_child && !self.has_link && self.guid.is_none() && tag.name().0 == "guid";
        is_wanted && value(tag, "isPermaLink").is_none_or(|own| !own.eq_ignore_ascii_case("false"))
    }

    /// Many feeds have a mere identifier there all the same.
    fn hold_guid(&mut self, text: &[u8], position: usize, start: usize) {
        let url = urlslice_core::split(text.trim_ascii());
        if url.scheme().and(url.host()).is_some() {
            self.guid =
                Some(Guid { url: url.text().into(), position, start, before: self.clone() }.into());
        }
    }

    fn add_guid(&mut self, links: &mut Links) {
        if let Some(guid) = self.guid.take() {
            let (url, tag) = (links.keep(&guid.url), links.keep(b"guid"));
            links.all.push(Link { url, tag, position: guid.position, ..Link::default() });
            self.has_link = true;
        }
    }

    fn is_sought(&self, tag: &BytesStart<'_>) -> bool {
        self.entry
            .as_ref()
            .is_some_and(|(depth, child)| *depth == self.depth && child == tag.name().0)
    }

    /// Atom has the URL in `href`. Any other `rel` than `alternate` is no link to the entry itself.
    /// Returns whether there is an `href`.
    fn add_href(
        &mut self,
        tag: &BytesStart<'_>,
        document: Document<'_>,
        links: &mut Links,
    ) -> bool {
        let Some((url, position)) = document.attribute(tag, "href") else { return false };
        if value(tag, "rel").is_none_or(|rel| rel == "alternate") {
            let base = document.attribute(tag, "xml:base").map(|(base, _)| base);
            self.add(&url, position, base.as_deref(), links);
        }
        true
    }

    /// `own_base` is that of the link's element.
    fn add(&mut self, url: &[u8], position: usize, own_base: Option<&[u8]>, links: &mut Links) {
        let (url, name) =
            (url.trim_ascii(), self.entry.as_ref().and_then(|(_, child)| child.rsplit(':').next()));
        if !url.is_empty() {
            let base = self.bases.keep_for(url, own_base, links);
            let (url, tag) = (links.keep(url), links.keep(name.unwrap_or_default().as_bytes()));
            links.all.push(Link { url, tag, base, position, ..Link::default() });
            (self.has_link, self.guid) = (true, None);
        }
    }
}

fn value<'t>(tag: &'t BytesStart<'_>, name: &str) -> Option<std::borrow::Cow<'t, str>> {
    let mut attributes = tag.attributes();
    let mut parsed = attributes.with_checks(false).map_while(Result::ok);
    parsed.find(|own| own.key.0 == name).map(|own| own.value)
}

impl OpenUrl {
    fn add(&mut self, (text, position): (&[u8], usize)) {
        let blanks = text.len() - text.trim_ascii_start().len();
        self.position = self.position.or((blanks < text.len()).then_some(position + blanks));
        self.text.extend_from_slice(text);
    }
}

/// Decodes XML's predefined and numeric references. Any other `&` is kept.
fn unescaped(text: &[u8]) -> Vec<u8> {
    /// The length of the longest reference, such as `&#x0010ffff;`.
    const MAX_REFERENCE_BYTES: usize = 12;
    let (mut plain, mut rest) = (Vec::new(), text);
    while let Some(at) = memchr::memchr(b'&', rest) {
        plain.extend_from_slice(&rest[..at]);
        rest = &rest[at..];
        let semicolon = rest.iter().take(MAX_REFERENCE_BYTES).position(|&byte| byte == b';');
        let length = semicolon.map_or(1, |end| end + 1);
        let meaning =
            str::from_utf8(&rest[..length]).ok().and_then(|name| escape::unescape(name).ok());
        plain.extend_from_slice(meaning.as_deref().unwrap_or("&").as_bytes());
        rest = &rest[if meaning.is_some() { length } else { 1 }..];
    }
    plain.extend_from_slice(rest);
    plain
}
