//! Generates URL lists of several kinds from a seed.

use fastrand::Rng;

/// A kind of URL list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Web pages: one in eight has a query, and a few a fragment, an escape or a port.
    Crawl,
    /// Tracking links, with many pairs and escapes.
    QueryHeavy,
    /// A domain list.
    BareHosts,
    /// The targets of HTTP requests.
    Targets,
    /// `Crawl`, with Windows line ends.
    Crlf,
    /// Delimiters and near misses in any order, aimed at the borders of the kernels' short cuts.
    Hostile,
    /// As in today's crawls: about 110 bytes each, and a third with a query.
    LongCrawl,
}

impl Shape {
    /// Every shape, with its name.
    pub const ALL: &[(&str, Shape)] = &[
        ("crawl", Self::Crawl),
        ("query-heavy", Self::QueryHeavy),
        ("bare-hosts", Self::BareHosts),
        ("targets", Self::Targets),
        ("crlf", Self::Crlf),
        ("hostile", Self::Hostile),
        ("long-crawl", Self::LongCrawl),
    ];

    /// `count` lines. The same seed gives the same lines.
    pub fn lines(self, count: usize, seed: u64) -> Vec<u8> {
        let (mut generator, mut text) = (Generator::new(self, seed), Vec::new());
        (0..count).for_each(|_| generator.line(&mut text));
        text
    }
}

const SYLLABLES: &[&str] = &[
    "an", "ber", "co", "del", "es", "for", "gi", "ka", "lo", "mar", "net", "o", "pro", "sta", "tu",
];
const SUBDOMAINS: &[&str] = &["", "", "", "www.", "www.", "www.", "blog.", "en.", "static.cdn."];
const SUFFIXES: &[&str] =
    &["com", "com", "com", "com", "org", "net", "de", "co.uk", "io", "com.br"];
const ENDINGS: &[&str] = &["", "", "/", "/", ".html", ".html", ".php", ".pdf", ".png"];
const KEYS: &[&str] = &["id", "q", "page", "ref", "lang", "utm_source", "utm_campaign", "session"];
const OPENINGS: &[&str] = &[
    "", "", "", "http://", "http://", "https://", "https://", "http:/", "https:", "HTTP://", "//",
    "/", "ftp://", "httpx://", "a+b-c.d:", " ", "[",
];
const PIECES: &[&str] = &[
    ":",
    ":",
    "/",
    "/",
    "/",
    "?",
    "#",
    "@",
    "%",
    "[",
    "]",
    ".",
    ".",
    "..",
    "80",
    "a",
    "ab.c",
    "://",
    "localhost",
    "LocalHost",
    "[::1]",
    "%41",
    "%2e",
    "%C3%A4",
    "&",
    "=",
    "+",
    " ",
    "\t",
    "\r",
    "\\",
    "\0",
    "é",
    "\"",
    ",",
];

/// An endless, repeatable source of URLs in one shape.
#[derive(Debug)]
pub struct Generator {
    shape: Shape,
    rng: Rng,
}

impl Generator {
    /// The same seed gives the same URLs.
    pub fn new(shape: Shape, seed: u64) -> Self {
        Self { shape, rng: Rng::with_seed(seed) }
    }

    /// Appends a URL and its line end.
    pub fn line(&mut self, out: &mut Vec<u8>) {
        self.url(out);
        out.extend_from_slice(if self.shape == Shape::Crlf { b"\r\n" } else { b"\n" });
    }

    /// Appends a URL.
    pub fn url(&mut self, out: &mut Vec<u8>) {
        match self.shape {
            Shape::Crawl | Shape::Crlf => {
                self.origin(out);
                self.target(0, out);
            }
            Shape::QueryHeavy => {
                self.origin(out);
                self.path(0, out);
                self.query(3..12, out);
            }
            Shape::LongCrawl => self.long_url(out),
            Shape::BareHosts => self.host(out),
            Shape::Targets => self.target(1, out),
            Shape::Hostile => self.hostile(out),
        }
    }

    fn long_url(&mut self, out: &mut Vec<u8>) {
        self.origin(out);
        // A section of the site, then a title or a file's name.
        for word in 0..self.rng.u8(0..5) {
            out.push(if word < 2 { b'/' } else { b'-' });
            self.word(out);
        }
        self.path(1, out);
        if self.one_in(3) {
            self.query(1..11, out);
        }
        if self.one_in(100) {
            out.push(b'#');
            self.word(out);
        }
    }

    fn origin(&mut self, out: &mut Vec<u8>) {
        self.one_of(&["http://", "https://", "https://"], out);
        self.host(out);
        if self.one_in(200) {
            out.extend_from_slice(b":8080");
        }
    }

    fn host(&mut self, out: &mut Vec<u8>) {
        self.one_of(SUBDOMAINS, out);
        self.word(out);
        out.push(b'.');
        self.one_of(SUFFIXES, out);
    }

    fn target(&mut self, min_depth: u8, out: &mut Vec<u8>) {
        self.path(min_depth, out);
        if self.one_in(8) {
            self.query(1..3, out);
        }
        if self.one_in(100) {
            out.push(b'#');
            self.word(out);
        }
    }

    fn path(&mut self, min_depth: u8, out: &mut Vec<u8>) {
        let depth = self.rng.u8(min_depth..5);
        for _ in 0..depth {
            out.push(b'/');
            self.word(out);
            if self.one_in(100) {
                out.extend_from_slice(b"%20");
            }
        }
        self.one_of(if depth == 0 { &["/"] } else { ENDINGS }, out);
    }

    fn query(&mut self, pairs: std::ops::Range<u8>, out: &mut Vec<u8>) {
        for pair in 0..self.rng.u8(pairs) {
            out.push(if pair == 0 { b'?' } else { b'&' });
            self.one_of(KEYS, out);
            out.push(b'=');
            self.word(out);
            if self.one_in(5) {
                self.one_of(&["%20", "%2F", "%C3%A9", "+"], out);
                self.word(out);
            }
        }
    }

    fn hostile(&mut self, out: &mut Vec<u8>) {
        self.one_of(OPENINGS, out);
        for _ in 0..self.rng.u8(0..8) {
            match self.rng.u8(0..16) {
                0 => out.extend(std::iter::repeat_n(b'x', self.rng.usize(0..140))),
                1 | 2 => out.extend(std::iter::repeat_n(b'h', self.rng.usize(20..36))),
                3 => out.push(self.rng.u8(b'\n' + 1..)),
                _ => self.one_of(PIECES, out),
            }
        }
    }

    fn word(&mut self, out: &mut Vec<u8>) {
        (0..self.rng.u8(2..7)).for_each(|_| self.one_of(SYLLABLES, out));
    }

    fn one_of(&mut self, choices: &[&str], out: &mut Vec<u8>) {
        // Drawing a `u32` gives the same sequence on every platform.
        out.extend_from_slice(choices[self.rng.u32(..choices.len() as u32) as usize].as_bytes());
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }
}
