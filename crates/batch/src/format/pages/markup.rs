//! HTML files, sitemaps and feeds, and the signs that tell them.

use super::columns::{Role, roles, schema_of_document};
use super::document::MarkupFramer;

use crate::format::interface::{FormatEntry, Method, Sample, Setup, Sign};
use crate::message::Message;

use urlslice_find::html::{Html, starts_with_markup};
use urlslice_find::sitemap::Sitemap;
use urlslice_find::{Finder, Links, charset};

pub(crate) const HTML: FormatEntry = FormatEntry {
    signs: &[Sign::Declaration(is_html)],
    method: Method::Text(|sample, options| {
        let is_xml = sample.head.trim_ascii_start().starts_with(b"<?xml");
        Ok(set_up(Box::new(Html::new(options.kernel, is_xml, usize::MAX)), true, sample))
    }),
};

pub(crate) const SITEMAP: FormatEntry = FormatEntry {
    signs: &[Sign::Declaration(is_sitemap)],
    method: Method::Text(|sample, _| {
        let mut setup = set_up(Box::new(Sitemap::default()), false, sample);
        if is_html(sample) || !(sample.telling.is_empty() || sample.head.contains(&b'<')) {
            let hint = Message::new("this is no XML sitemap or feed, so it may give no row");
            setup.hints.push(hint.with_advice("; {format=auto} tells each file's format"));
        }
        let (mut start, mut links) = (Sitemap::default(), Links::default());
        start.find(sample.head, false, &mut links);
        if links.all.is_empty() && start.entries_without_link() > 0 {
            let hint = Message::new("its first items have no link, and so give no row");
            setup.hints.push(hint.with_advice("; {format=text} finds every URL in it"));
        }
        Ok(setup)
    }),
};

fn set_up(finder: Box<dyn Finder>, is_page: bool, sample: &Sample<'_>) -> Setup {
    let declared = charset::declared(sample.head);
    let encoding = declared.filter(|&own| !sample.has_known_encoding && own != encoding_rs::UTF_8);
    Setup::framed(schema_of_document(), move |options| {
        let roles = roles(options.columns, Role::Url);
        MarkupFramer::new(finder, is_page, roles, encoding, options.offset, options.block_bytes)
    })
}

pub(crate) fn is_html(sample: &Sample<'_>) -> bool {
    let name = sample.name.to_ascii_lowercase();
    let is_named = name.split('.').skip(1).any(|ending| matches!(ending, "html" | "htm" | "xhtml"));
    let first = first_name(sample.head);
    matches!(&first[..], b"html" | b"head" | b"body" | b"netscape-bookmark-file-1")
        || (is_named && starts_with_markup(sample.head) && !is_sitemap(sample))
}

pub(crate) fn is_sitemap(sample: &Sample<'_>) -> bool {
    match &first_name(sample.head)[..] {
        b"urlset" | b"sitemapindex" | b"rss" | b"feed" => true,
        b"rdf" => memchr::memmem::find(sample.head, b"purl.org/rss/").is_some(),
        _ => false,
    }
}

/// The name in the doctype or else of the first element, in lower case and without a prefix.
pub(super) fn first_name(mut text: &[u8]) -> Vec<u8> {
    text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    loop {
        text = text.trim_ascii_start();
        let closing: &[u8] = match text {
            [b'<', b'!', b'-', b'-', ..] => b"-->",
            [b'<', b'?', ..] => b"?>",
            _ => break,
        };
        let Some(end) = memchr::memmem::find(text, closing) else { return Vec::new() };
        text = &text[end + closing.len()..];
    }
    let name = match text.split_at_checked("<!doctype".len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(b"<!doctype") => rest.trim_ascii_start(),
        _ => text.strip_prefix(b"<").unwrap_or_default(),
    };
    let name = name.split(|byte| byte.is_ascii_whitespace() || b"/>[".contains(byte)).next();
    name.and_then(|name| name.rsplit(|&byte| byte == b':').next())
        .unwrap_or_default()
        .to_ascii_lowercase()
}
