//! The inputs.

use std::ops::Range;

use urlslice_core::{Columns, Kernel, Reading, Tokenizer};
use urlslice_datasets::{Shape, data_dir, long_mix, mix, real_files, requests};

/// Bulk calls are given this much at a time, as `urlslice-batch` gives them blocks.
const BLOCK_BYTES: usize = 256 << 10;

/// About as many bytes as the mix has, so that every corpus sits in the same level of cache.
const CORPUS_BYTES: usize = 5_000_000;

const LONG_MIX_LINES: usize = 100_000;

/// A text of lines, and where its URLs are.
pub struct Corpus {
    /// What the tables call it.
    pub name: &'static str,
    /// The lines. Peers take strings, so bytes that are not UTF-8 are replaced for everyone.
    pub text: String,
    /// How its URLs are meant.
    pub reading: Reading,
    /// Whether it holds URLs that the peers are meant for.
    pub suits_peers: bool,
    /// Each line's URL, empty for a blank line.
    pub ranges: Vec<Range<usize>>,
    /// The pieces that bulk calls are given.
    pub blocks: Vec<Block>,
}

/// Some whole lines of a corpus.
pub struct Block {
    /// Where they are in its `text`.
    pub bytes: Range<usize>,
    /// Where their URLs are in its `ranges`.
    pub rows: Range<usize>,
}

impl Corpus {
    fn new(name: &'static str, text: &[u8], reading: Reading, suits_peers: bool) -> Self {
        let text = String::from_utf8_lossy(text).into_owned();
        let mut columns = Columns::new();
        let scalar = Tokenizer::new().kernel(Kernel::scalar()).keep_blank(true);
        scalar.split_lines(&text, &mut columns).expect("corpora are small");
        let ranges: Vec<_> = (columns.offset().iter().zip(columns.length()))
            .map(|(&start, &length)| start as usize..(start + length) as usize)
            .collect();

        let (mut blocks, mut start, mut first_row) = (Vec::new(), 0, 0);
        while start < text.len() {
            let at_least = text.len().min(start + BLOCK_BYTES);
            let line_end = memchr::memchr(b'\n', &text.as_bytes()[at_least..]);
            let end = line_end.map_or(text.len(), |line_end| at_least + line_end + 1);
            let end_row = ranges.partition_point(|url| url.start < end);
            blocks.push(Block { bytes: start..end, rows: first_row..end_row });
            (start, first_row) = (end, end_row);
        }
        Self { name, text, reading, suits_peers, ranges, blocks }
    }

    /// Each line's URL.
    pub fn urls(&self) -> impl Iterator<Item = &str> {
        self.ranges.iter().map(|range| &self.text[range.clone()])
    }

    /// Every corpus. The first is the mix, or without the public files the generated crawl.
    pub fn all() -> Vec<Self> {
        let mut all = Vec::new();
        if let Some(data) = data_dir("the mix and the real files") {
            all.push(Self::new("mix", &mix(&data).expect("public files"), Reading::Web, true));
            let mut long = Vec::new();
            long_mix(&data, LONG_MIX_LINES, &mut long).expect("public files");
            all.push(Self::new("long-mix", &long, Reading::Web, true));
            let requests = requests(&data).expect("public files");
            all.push(Self::new("requests-15k", &requests, Reading::Web, true));
            for (name, text) in real_files(&data).expect("public files") {
                all.push(Self::new(name, &text, Reading::Web, true));
            }
        }
        for &(name, shape) in Shape::ALL {
            let count = CORPUS_BYTES * 1000 / shape.lines(1000, 1).len();
            let reading = if shape == Shape::Targets { Reading::Target } else { Reading::Web };
            let suits_peers =
                matches!(shape, Shape::Crawl | Shape::LongCrawl | Shape::QueryHeavy | Shape::Crlf);
            all.push(Self::new(name, &shape.lines(count, 1), reading, suits_peers));
        }
        let lines_of = |byte: &str| format!("{}\n", byte.repeat(63)).repeat(CORPUS_BYTES / 64);
        for (name, text) in [
            ("all-at", lines_of("@")),
            ("all-colons", lines_of(":")),
            ("all-line-ends", "\n".repeat(CORPUS_BYTES)),
            ("one-byte-lines", "?\na\n:\n".repeat(CORPUS_BYTES / 6)),
            ("6-MiB-line", format!("http://{}", "a".repeat(6 << 20))),
            ("60-MiB-line", format!("http://{}", "a".repeat(60 << 20))),
        ] {
            all.push(Self::new(name, text.as_bytes(), Reading::Web, false));
        }
        all
    }
}
