//! The corpora and contenders that the criterion suites and the comparison table share.

mod browser;
pub mod corpus;
mod fields;
mod splitting;

use corpus::Corpus;

/// Everyone who takes on `corpus`.
///
/// # Panics
/// If they disagree on what is in it.
pub fn contenders(corpus: &Corpus) -> Vec<Contender<'_>> {
    let mut all = splitting::contenders(corpus);
    if ["mix", "long-mix", "crawl", "long-crawl"].contains(&corpus.name) {
        all.extend(fields::contenders(corpus));
        all.extend(browser::contenders(corpus));
    }
    all
}

/// One way of doing a job on a corpus.
pub struct Contender<'a> {
    /// What the tables call it.
    pub name: String,
    /// Goes through the corpus once, and returns a sum of what it found.
    pub run: Box<dyn FnMut() -> u64 + 'a>,
}

impl<'a> Contender<'a> {
    fn new(name: impl Into<String>, run: impl FnMut() -> u64 + 'a) -> Self {
        Self { name: name.into(), run: Box::new(run) }
    }

    /// A contender that is handed the URLs already cut into lines and checked to be UTF-8.
    fn per_url(name: &str, corpus: &'a Corpus, mut each: impl FnMut(&str) -> usize + 'a) -> Self {
        Self::new(name, move || corpus.urls().map(|url| each(url) as u64).sum())
    }
}
