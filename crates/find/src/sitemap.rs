//! The URLs of a sitemap or its index, and of the items in RSS and Atom.
//!
//! quick-xml reads no DTD, so no entity but XML's own can expand or reach a file.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::links::{Finder, Link, Links};

/// Each element that stands for a page, and the child that has its URL.
const ENTRIES: [(&str, &str); 4] =
    [("url", "loc"), ("sitemap", "loc"), ("item", "link"), ("entry", "link")];

#[derive(Default)]
pub struct Sitemap {
    depth: usize,
    /// The depth inside the open entry, and the full name of the child that is sought. It has the
    /// entry's prefix, which rules out `image:loc` and `atom:link`.
    entry: Option<(usize, String)>,
    /// The name of the entry's latest child. Its end tag also closes any `<br>` or such inside it.
    child: String,
    is_damaged: bool,
}

/// The URL of an element that is still open.
struct OpenUrl {
    text: Vec<u8>,
    position: Option<usize>,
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
                break settled;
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
                    if is_sought && !self.add_href(&tag, document, links) {
                        open = Some(OpenUrl { text: Vec::new(), position: None });
                    } else {
                        self.enter(&tag);
                    }
                }
                (Event::Empty(tag), None) if self.is_sought(&tag) => {
                    _ = self.add_href(&tag, document, links)
                }
                (Event::End(_), Some(OpenUrl { text, position })) => {
                    self.add(text, position.unwrap_or(before), links);
                    open = None;
                }
                (Event::End(tag), None) => self.leave(tag.name().0),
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

    fn enter(&mut self, tag: &BytesStart<'_>) {
        let name = tag.name().0;
        if self.entry.as_ref().is_some_and(|(depth, _)| *depth == self.depth) {
            name.clone_into(&mut self.child);
        }
        self.depth += 1;
        let (prefix, local) = name.split_at(name.find(':').map_or(0, |colon| colon + 1));
        // Inside an entry, only one of the same kind starts a new entry: the last was left open.
        let entry = ENTRIES.iter().find(|(entry, _)| *entry == local);
        let sought = entry.map(|(_, child)| format!("{prefix}{child}"));
        if let Some(child) =
            sought.filter(|child| self.entry.as_ref().is_none_or(|(_, own)| own == child))
        {
            self.entry = Some((self.depth, child));
        }
    }

    fn leave(&mut self, name: &str) {
        match self.entry {
            Some((depth, _)) if depth + 1 < self.depth && name == self.child => {
                (self.depth, self.is_damaged) = (depth, true);
            }
            _ => {
                self.entry.take_if(|(depth, _)| *depth == self.depth);
                self.depth = self.depth.saturating_sub(1);
            }
        }
    }

    fn is_sought(&self, tag: &BytesStart<'_>) -> bool {
        self.entry
            .as_ref()
            .is_some_and(|(depth, child)| *depth == self.depth && child == tag.name().0)
    }

    /// Atom has the URL in `href`. Any other `rel` than `alternate` is no link to the entry itself.
    /// Returns whether there is an `href`.
    fn add_href(&self, tag: &BytesStart<'_>, document: Document<'_>, links: &mut Links) -> bool {
        let value = |name: &str| {
            let mut attributes = tag.attributes();
            let mut parsed = attributes.with_checks(false).map_while(Result::ok);
            parsed.find(|own| own.key.0 == name).map(|own| own.value)
        };
        let Some(href) = value("href") else { return false };
        if value("rel").is_none_or(|rel| rel == "alternate") {
            let (text, position) = document.original(href.trim_ascii());
            self.add(&unescaped(text), position, links);
        }
        true
    }

    fn add(&self, url: &[u8], position: usize, links: &mut Links) {
        let name =
            self.entry.as_ref().and_then(|(_, child)| child.rsplit(':').next()).unwrap_or_default();
        if !url.trim_ascii().is_empty() {
            let (url, tag) = (links.keep(url.trim_ascii()), links.keep(name.as_bytes()));
            links.all.push(Link { url, tag, position, ..Link::default() });
        }
    }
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
