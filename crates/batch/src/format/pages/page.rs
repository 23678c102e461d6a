//! Finds the links in one record: an HTTP response, a page, plain text, or a WAT's JSON.

use urlslice_core::Kernel;

use super::markup::first_name;
use super::wat;
use crate::format::archives::body::Body;
use crate::format::archives::records::Response;
use crate::records::{Page, PageKind};
use crate::settings::Parsing;
use urlslice_find::html::{Html, starts_with_markup};
use urlslice_find::text::TextFinder;
use urlslice_find::{Finder, Link, Links, MAX_PAGE_BYTES, charset};

/// The most links that one record may give.
const MAX_LINKS: usize = 200_000;

/// Resolving adds the base to each link. These limit that growth: as a factor, and in bytes.
const MAX_GROWTH: usize = 64;
const MAX_GROWTH_BYTES: usize = 64 << 20;

/// The elements that mark a cell as HTML. Plain text may also start with `<kim>` or `<think>`.
const FIRST_ELEMENTS: &str = "html head body meta link script style title base div span p a img br \
    hr h1 h2 h3 h4 h5 h6 ul ol li dl table tr td b i em strong font center blockquote pre form iframe \
    frameset object embed video audio source picture figure svg article section header footer nav \
    main aside noscript";

pub(super) struct Searcher {
    kernel: Kernel,
    text: TextFinder,
    pub links: Links,
}

/// Facts about one search. The links themselves are in [`Searcher::links`].
#[derive(Default)]
pub(super) struct Finding {
    pub is_page: bool,
    /// The offset in the content that link positions count from. `None` if the page was decoded.
    pub start: Option<usize>,
    pub is_damaged: bool,
}

impl Searcher {
    pub fn new(options: &Parsing) -> Self {
        Self {
            kernel: options.kernel,
            text: TextFinder::new(options.kernel, options.seeks_defanged),
            links: Links::default(),
        }
    }

    /// `page` is `None` for a table's cell. `url_length` is that of the page's URL.
    pub fn search(&mut self, content: &[u8], page: Option<Page>, url_length: usize) -> Finding {
        self.links.clear();
        let mut size = content.len();
        let mut finding = match page.map(|page| page.kind) {
            Some(PageKind::Response) => self.in_response(content, &mut size),
            Some(PageKind::Html { is_xml }) => self.in_encoded(content, b"", is_xml),
            Some(PageKind::Wat) => Finding {
                is_page: true,
                start: Some(0),
                is_damaged: !wat::find(content, &mut self.links),
            },
            None if is_html(content) => self.in_html(content, false),
            Some(PageKind::Text) | None => self.in_text(content),
        };
        let base_length = url_length + self.links.base.as_ref().map_or(0, |(base, _)| base.len());
        let growth = (MAX_GROWTH * (size + base_length)).min(MAX_GROWTH_BYTES);
        let most = (growth / base_length.max(1)).min(MAX_LINKS);
        finding.is_damaged |= page.is_some_and(|page| page.is_cut) || self.links.all.len() > most;
        self.links.all.truncate(most);
        finding
    }

    /// Searches an HTTP response, and sets `size` to the length of its decoded body.
    fn in_response(&mut self, content: &[u8], size: &mut usize) -> Finding {
        let Some(response) = Response::of(content) else { return Finding::default() };
        let body =
            Body::decode(response.body, response.content_encoding, response.transfer_encoding);
        if response.mime.is_empty() && !starts_with_markup(&body.bytes) {
            return Finding::default();
        }
        *size = body.bytes.len();
        let is_xml = response.mime.eq_ignore_ascii_case(b"application/xhtml+xml");
        let found = self.in_encoded(&body.bytes, response.content_type, is_xml);
        let is_stored = std::ptr::eq(&*body.bytes, response.body);
        let received = response.body.len();
        let is_short =
            response.content_length.is_some_and(|stated| (1..stated).contains(&received));
        Finding {
            start: found.start.filter(|_| is_stored).map(|_| content.len() - response.body.len()),
            is_damaged: found.is_damaged || body.is_damaged || is_short,
            ..found
        }
    }

    fn in_encoded(&mut self, page: &[u8], content_type: &[u8], is_xml: bool) -> Finding {
        let (text, has_errors) = charset::to_utf8(page, content_type);
        let found = self.in_html(&text, is_xml);
        let start = found.start.filter(|_| std::ptr::eq(&*text, page));
        Finding { start, is_damaged: found.is_damaged || has_errors, ..found }
    }

    fn in_html(&mut self, page: &[u8], is_xml: bool) -> Finding {
        let mut html = Html::new(self.kernel, is_xml, MAX_LINKS);
        html.find(&page[..page.len().min(MAX_PAGE_BYTES)], true, &mut self.links);
        let is_damaged = html.is_damaged() || page.len() > MAX_PAGE_BYTES;
        Finding { is_page: true, start: Some(0), is_damaged }
    }

    fn in_text(&mut self, text: &[u8]) -> Finding {
        self.text.for_each(&text[..text.len().min(MAX_PAGE_BYTES)], |position, url| {
            // One link over the limit is kept, so that the caller can detect the overflow.
            if self.links.all.len() <= MAX_LINKS {
                let url = self.links.keep(url);
                self.links.all.push(Link { url, position, ..Link::default() });
            }
        });
        Finding { is_page: false, start: Some(0), is_damaged: text.len() > MAX_PAGE_BYTES }
    }
}

/// Whether a cell holds HTML, and not a text that may mention a tag.
fn is_html(cell: &[u8]) -> bool {
    let closes_anchor = |at: usize| matches!(cell[at..], [b'<', b'/', b'a' | b'A', b'>', ..]);
    let is_element = |name: Vec<u8>| FIRST_ELEMENTS.split(' ').any(|own| own.as_bytes() == name);
    (starts_with_markup(cell) && is_element(first_name(cell)))
        || memchr::memchr_iter(b'<', cell).any(closes_anchor)
}
