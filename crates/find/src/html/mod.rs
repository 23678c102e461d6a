//! Finds the links in HTML, with html5gum and a fast path for plain tags. No tree is built.

mod collector;
mod quick;
mod tag;
mod values;

pub use collector::MAX_BASE_BYTES;
use collector::{Collector, Restart, ScanReport, XmlRules};
use html5gum::Tokenizer;
use quick::Quick;
use urlslice_core::{Kernel, Scan, Vectors};
pub use values::in_refresh;

use super::links::{Finder, Links};

pub struct Html {
    kernel: Kernel,
    context: XmlRules,
    max_links: usize,
    is_damaged: bool,
}

impl Html {
    /// Links beyond `max_links` in one list are left out, and make the page damaged.
    pub fn new(kernel: Kernel, is_xml: bool, max_links: usize) -> Self {
        let mut context = XmlRules::default();
        context.is_xml = is_xml;
        Self { kernel, context, max_links, is_damaged: false }
    }
}

impl Finder for Html {
    fn find(&mut self, text: &[u8], is_last: bool, links: &mut Links) -> usize {
        let restart = Restart { position: 0, links: links.all.len(), context: self.context };
        let mut report = ScanReport { restart, ..ScanReport::default() };
        self.kernel.scan(PageScan {
            page: text,
            collector: Collector::new(text, links, self.max_links, &mut report),
        });
        self.context = report.restart.context;
        self.is_damaged |= report.has_more_links || (is_last && report.is_open);
        if is_last {
            return text.len();
        }
        links.all.truncate(report.restart.links);
        report.restart.position
    }

    fn is_damaged(&self) -> bool {
        self.is_damaged
    }
}

struct PageScan<'a> {
    page: &'a [u8],
    collector: Collector<'a>,
}

impl PageScan<'_> {
    /// Runs html5gum until the fast path can resume. Returns `false` at the page's end.
    #[inline(never)]
    fn tokenize(&mut self) -> bool {
        let rest = &self.page[self.collector.position..];
        Tokenizer::new_with_emitter(rest, &mut self.collector).next().is_some()
    }
}

impl Scan for PageScan<'_> {
    type Output = ();

    fn scalar(mut self) {
        Tokenizer::new_with_emitter(self.page, &mut self.collector).for_each(drop);
    }

    #[inline(always)]
    fn vector(mut self, vectors: impl Vectors) {
        loop {
            Quick { vectors, page: self.page }.advance(&mut self.collector);
            if !self.tokenize() {
                return;
            }
        }
    }
}

/// Whether `text` starts with a tag, a comment or a doctype. `<https://a.example>` is none.
pub fn starts_with_markup(text: &[u8]) -> bool {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let Some(rest) = text.trim_ascii_start().strip_prefix(b"<") else { return false };
    let name = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    match rest {
        [b'!' | b'?', ..] => true,
        [first, ..] if first.is_ascii_alphabetic() => {
            rest.get(name).is_some_and(|next| b" \t\r\n/>".contains(next))
        }
        _ => false,
    }
}
