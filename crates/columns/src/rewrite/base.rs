//! Finds each link's base.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use urlslice_batch::{Block, Message};
use urlslice_core::Tokenizer;

use super::step::{Rewriting, Tools};
use crate::data::BufferView;
use crate::data::Span;

/// The column of a log that has each request's host, which stands for an `http` base.
const VIRTUAL_HOST: &str = "vhost";

pub(super) struct Bases {
    /// For rows without a base of their own.
    common: Option<String>,
    /// Its index and name.
    column: Option<(usize, String)>,
    /// In the web reading, where the `example.com:80` of a base is no scheme.
    tokenizer: Tokenizer,
    rows: AtomicU64,
    /// How many of those had a usable value in the column.
    own_bases: AtomicU64,
    /// Relative links in pages that had no base at all.
    stranded: AtomicU64,
}

/// The bases of a block's rows. Rows that follow each other with the same base share its text.
pub(super) struct BlockBases<'a> {
    common: Option<&'a [u8]>,
    text: Vec<u8>,
    /// Empty if all rows have the common one.
    spans: Vec<Span>,
}

/// What a row's base is made from.
#[derive(Clone, Copy, Default)]
struct Sources<'a> {
    cell: Option<&'a [u8]>,
    page: Option<&'a [u8]>,
    base_element: Option<&'a [u8]>,
}

impl Sources<'_> {
    /// By their places, since a long one must not be read again for each link.
    fn are(&self, other: &Self) -> bool {
        let places = |own: &Self| {
            [own.cell, own.page, own.base_element].map(|text| text.map(<[u8]>::as_ptr_range))
        };
        places(self) == places(other)
    }
}

impl Bases {
    pub fn new(settings: &Rewriting, tools: &Tools<'_>) -> Self {
        Self {
            common: settings.base.clone(),
            column: tools.base_column.zip(settings.base_column.clone()),
            tokenizer: Tokenizer::new().kernel(tools.kernel),
            rows: 0.into(),
            own_bases: 0.into(),
            stranded: 0.into(),
        }
    }

    /// `resolve` is given a page's `<base>` and the base that it would have without one.
    pub fn of<'a>(
        &'a self,
        block: &Block<'_>,
        mut resolve: impl FnMut(&[u8], Option<&[u8]>) -> Option<Vec<u8>>,
    ) -> BlockBases<'a> {
        let common = self.common.as_deref().map(str::as_bytes);
        let mut bases = BlockBases { common, text: Vec::new(), spans: Vec::new() };
        if self.column.is_none() && !block.has_links() {
            return bases;
        }
        let (mut last, mut span, mut is_own) = (Sources::default(), Span::NULL, false);
        let (mut own_bases, mut stranded) = (0, 0);
        for row in 0..block.len() {
            let link = block.link(row).filter(|link| link.is_in_page);
            let sources = Sources {
                cell: self.column.as_ref().and_then(|(index, _)| block.kept(row, *index)),
                page: link.and_then(|link| link.page),
                base_element: link.and_then(|link| link.base),
            };
            if !sources.are(&last) {
                let (start, text) = (bases.text.len(), &mut bases.text);
                is_own = sources.cell.is_some_and(|cell| self.append_cell(cell, text));
                let page = sources.page.map(<[u8]>::trim_ascii);
                if let Some(page) = page.filter(|page| !is_own && self.has_scheme(page)) {
                    text.extend_from_slice(page);
                }
                let outer = Some(&text[start..]).filter(|own| !own.is_empty()).or(common);
                if let Some(resolved) = sources.base_element.and_then(|href| resolve(href, outer)) {
                    text.splice(start.., resolved);
                }
                (last, span) =
                    (sources, Span::new((text.len() > start).then_some(start..text.len())));
            }
            bases.spans.push(span);
            own_bases += u64::from(is_own);
            let has_none = span.is_null() && common.is_none();
            stranded +=
                u64::from(has_none && link.is_some() && block.columns().scheme_end()[row] == 0);
        }
        self.rows.fetch_add(block.len() as u64, Relaxed);
        self.own_bases.fetch_add(own_bases, Relaxed);
        self.stranded.fetch_add(stranded, Relaxed);
        bases
    }

    fn has_scheme(&self, base: &[u8]) -> bool {
        self.tokenizer.split(base).scheme().is_some()
    }

    /// Returns whether the cell is a base.
    fn append_cell(&self, cell: &[u8], out: &mut Vec<u8>) -> bool {
        // A browser ignores blanks and control bytes around a base too.
        let start = cell.iter().position(|&byte| byte > b' ').unwrap_or(cell.len());
        let cell = cell[start..].trim_ascii_end();
        let has_hosts =
            self.column.as_ref().is_some_and(|(_, name)| name.eq_ignore_ascii_case(VIRTUAL_HOST));
        match self.has_scheme(cell) {
            true => {}
            false if has_hosts => out.extend_from_slice(b"http://"),
            false => return false,
        }
        out.extend_from_slice(cell);
        true
    }

    pub fn hint(&self) -> Option<Message> {
        let is_useless = self.rows.load(Relaxed) > 0 && self.own_bases.load(Relaxed) == 0;
        let text = match (self.column.as_ref().filter(|_| is_useless), self.stranded.load(Relaxed))
        {
            (Some((_, name)), _) => {
                format!(
                    "the column '{name}' gave no base, since no value has a scheme such as https://"
                )
            }
            (None, 0) => return None,
            (None, 1) => "1 relative link has no base, and so null fields".into(),
            (None, many) => format!("{many} relative links have no base, and so null fields"),
        };
        Some(Message::new(text).with_advice("; {base} gives one for all rows"))
    }
}

impl BlockBases<'_> {
    #[inline]
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        self.spans.get(row).and_then(|span| span.get(BufferView::of(&self.text))).or(self.common)
    }
}
