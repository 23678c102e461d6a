//! The WHATWG standard. urlslice's times include splitting the lines.

use urlslice_core::{Columns, Reading, Tokenizer};
use urlslice_parts::Browser;

use crate::Contender;
use crate::corpus::Corpus;

const PAGE: &str = "https://www.example.com/news/2026/index.html?page=2";

/// The corpus as it is, whose peer is `ada-url parse`, and as relative links on one page.
pub fn contenders(corpus: &Corpus) -> Vec<Contender<'_>> {
    let link = |(index, url): (usize, &str)| {
        let target = &url[urlslice_core::split(url).cuts().path_start..];
        format!("{}{}\n", ["/", "", "../", "/"][index % 4], target.trim_start_matches('/'))
    };
    let links: String = corpus.urls().enumerate().map(link).collect();
    let by_ada = links.clone();
    let blocks =
        corpus.blocks.iter().map(|block| corpus.text[block.bytes.clone()].to_owned()).collect();
    let lines: Vec<&str> = links.split_inclusive('\n').collect();
    let link_blocks =
        corpus.blocks.iter().map(|block| lines[block.rows.clone()].concat()).collect();
    let ranges: Vec<_> = memchr::memchr_iter(b'\n', links.as_bytes())
        .scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end))
        .collect();
    vec![
        in_bulk("field as browser", blocks, None),
        in_bulk("field links as browser", link_blocks, Some(PAGE)),
        Contender::new("ada-url parse with a base", move || {
            let length = |link| {
                ada_url::Url::parse(link, Some(PAGE)).map_or(0, |url| url.href().len() as u64)
            };
            ranges.iter().map(|range| length(&by_ada[range.clone()])).sum()
        }),
    ]
}

fn in_bulk(name: &str, blocks: Vec<String>, base: Option<&'static str>) -> Contender<'static> {
    let reading = if base.is_some() { Reading::Reference } else { Reading::Web };
    let (mut columns, mut browser) = (Columns::new(), Browser::default());
    Contender::new(name, move || {
        let mut bytes = 0;
        for text in &blocks {
            Tokenizer::new().reading(reading).split_lines(text, &mut columns).expect("small");
            let add = |_, url: Option<&[u8]>| bytes += url.map_or(0, <[u8]>::len);
            browser.for_each_change(text.as_bytes(), &columns, |_| base.map(str::as_bytes), add);
        }
        bytes as u64
    })
}
