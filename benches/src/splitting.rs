//! Finding the parts of URLs.

use std::hint::black_box;

use urlslice_core::{Columns, Kernel, Tokenizer};

use crate::Contender;
use crate::corpus::Corpus;

/// urlslice on every kernel and through every call, the limit, and the peers.
///
/// # Panics
/// If a kernel's answers differ from the scalar path's, or those from a peer's.
pub fn contenders(corpus: &Corpus) -> Vec<Contender<'_>> {
    check(corpus);
    let mut all = vec![Contender::new("memchr line count", || {
        memchr::memchr_iter(b'\n', corpus.text.as_bytes()).count() as u64
    })];
    let mut ranged = Vec::new();
    for kernel in Kernel::variants() {
        let is_spare = !Kernel::available().any(|usual| usual == kernel);
        let name = format!("{kernel}{}", if is_spare { " without VBMI2" } else { "" });
        let tokenizer = Tokenizer::new().kernel(kernel).reading(corpus.reading);
        all.push(Contender::new(&name, as_lines(corpus, tokenizer)));
        if corpus.suits_peers && !is_spare {
            ranged.push(Contender::new(format!("{name}, ranges"), as_ranges(corpus, tokenizer)));
            let heads = tokenizer.heads_only(true);
            ranged.push(Contender::new(format!("{name}, heads only"), as_lines(corpus, heads)));
            ranged.push(Contender::new(
                format!("{name}, ranges, heads only"),
                as_ranges(corpus, heads),
            ));
            ranged.push(Contender::new(
                format!("{name}, separate strings"),
                as_strings(corpus, tokenizer),
            ));
            ranged.push(Contender::per_url(&format!("{name}, one per call"), corpus, move |url| {
                black_box(&tokenizer.split(url)).path().len()
            }));
        }
    }
    if corpus.suits_peers {
        all.extend(ranged);
        all.extend(peers(corpus));
    }
    all
}

fn as_lines(corpus: &Corpus, tokenizer: Tokenizer) -> impl FnMut() -> u64 {
    let mut columns = Columns::new();
    move || {
        let rows = corpus.blocks.iter().map(|block| {
            tokenizer.split_lines(&corpus.text[block.bytes.clone()], &mut columns).expect("small");
            black_box(&columns).len() as u64
        });
        rows.sum()
    }
}

fn as_ranges(corpus: &Corpus, tokenizer: Tokenizer) -> impl FnMut() -> u64 {
    let mut columns = Columns::new();
    move || {
        let rows = corpus.blocks.iter().map(|block| {
            let ranges = corpus.ranges[block.rows.clone()].iter().cloned();
            tokenizer.split_ranges(&corpus.text, ranges, &mut columns).expect("in range");
            black_box(&columns).len() as u64
        });
        rows.sum()
    }
}

fn as_strings(corpus: &Corpus, tokenizer: Tokenizer) -> impl FnMut() -> u64 {
    let (urls, mut columns): (Vec<&str>, _) = (corpus.urls().collect(), Columns::new());
    move || {
        let rows = corpus.blocks.iter().map(|block| {
            tokenizer
                .split_each(urls[block.rows.clone()].iter().copied(), &mut columns)
                .expect("small");
            black_box(&columns).len() as u64
        });
        rows.sum()
    }
}

fn peers(corpus: &Corpus) -> [Contender<'_>; 7] {
    [
        Contender::per_url("oxiri parse_unchecked", corpus, |url| {
            black_box(&oxiri::IriRef::parse_unchecked(url)).path().len()
        }),
        Contender::per_url("oxiri parse", corpus, |url| {
            oxiri::IriRef::parse(url).map_or(0, |url| black_box(&url).path().len())
        }),
        Contender::per_url("ada-url can_parse", corpus, |url| {
            ada_url::Url::can_parse(url, None).into()
        }),
        Contender::per_url("ada-url parse", corpus, |url| {
            ada_url::Url::parse(url, None).map_or(0, |url| url.pathname().len())
        }),
        Contender::per_url("fluent-uri parse", corpus, |url| {
            fluent_uri::UriRef::parse(url).map_or(0, |url| black_box(&url).path().len())
        }),
        Contender::per_url("http::Uri", corpus, |url| {
            url.parse::<http::Uri>().map_or(0, |url| url.path().len())
        }),
        Contender::per_url("url parse", corpus, |url| {
            url::Url::parse(url).map_or(0, |url| url.path().len())
        }),
    ]
}

fn check(corpus: &Corpus) {
    let split = |kernel| {
        let mut columns = Columns::new();
        let tokenizer = Tokenizer::new().kernel(kernel).reading(corpus.reading);
        tokenizer.split_lines(&corpus.text, &mut columns).expect("small");
        columns
    };
    let want = split(Kernel::scalar());
    for kernel in Kernel::variants() {
        assert!(split(kernel) == want, "{kernel} differs from scalar on {}", corpus.name);
    }
    if corpus.suits_peers {
        for ours in want.rows(&corpus.text) {
            if let Ok(theirs) = oxiri::Iri::parse(ours.text()) {
                assert_eq!(
                    (ours.authority(), ours.path(), ours.query(), ours.fragment()),
                    (theirs.authority(), theirs.path(), theirs.query(), theirs.fragment())
                );
            }
        }
    }
}
