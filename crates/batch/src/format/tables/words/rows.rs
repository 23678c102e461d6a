//! The words of a sample's lines, and which column of them holds URLs.

use super::heuristics::{follows_url, is_method, is_nothing, is_url, is_url_or_path, unquoted};
use crate::format::heuristics::is_link;
use crate::format::interface::Sample;
use crate::format::logs::fields::{is_number, words};

/// What holds for this share of the sample's lines holds for the file.
const MOST_PERCENT: usize = 90;

/// Only this many of a line's first words are judged.
const JUDGED_WORDS: usize = 64;

pub(super) struct Rows<'a> {
    pub header: Option<&'a [u8]>,
    rows: Vec<Vec<&'a [u8]>>,
}

impl<'a> Rows<'a> {
    pub fn of(sample: &Sample<'a>) -> Self {
        let mut lines = sample.records().peekable();
        let is_name = |word: &[u8]| word[0].is_ascii_alphabetic() && !is_link(word);
        let header = lines.next_if(|line| words(line).all(is_name));
        let row = |line| words(line).take(JUDGED_WORDS).map(unquoted).collect();
        Self { header, rows: lines.map(row).collect() }
    }

    fn count(&self, holds: impl Fn(&[&[u8]]) -> bool) -> usize {
        self.rows.iter().filter(|row| holds(row)).count()
    }

    fn all(&self, holds: impl Fn(&[&[u8]]) -> bool) -> bool {
        self.rows.iter().all(|row| holds(row))
    }

    pub fn most(&self, holds: impl Fn(&[&[u8]]) -> bool) -> bool {
        let count = self.count(holds);
        count > 0 && 100 * count >= MOST_PERCENT * self.rows.len()
    }

    fn half(&self, holds: impl Fn(&[&[u8]]) -> bool) -> bool {
        2 * self.count(holds) >= self.rows.len().max(1)
    }

    /// Whether a column's words pass the test, but for a few and for those that stand for nothing.
    pub fn has(&self, column: usize, test: impl Fn(&[u8]) -> bool) -> bool {
        let passes = |row: &[&[u8]]| row.get(column).is_some_and(|word| test(word));
        let is_unfilled = |row: &[&[u8]]| row.get(column).is_some_and(|word| is_nothing(word));
        self.half(passes) && self.most(|row| passes(row) || is_unfilled(row))
    }

    /// The commonest number of words.
    pub fn width(&self) -> usize {
        (1..=JUDGED_WORDS)
            .rev()
            .max_by_key(|&width| self.count(|row| row.len() == width))
            .unwrap_or(1)
    }

    /// Whether each line is a number and a value, as from `uniq -c`. Some values may be anything.
    pub fn are_counts(&self) -> bool {
        self.width() == 2
            && self.all(|row| is_number(row[0]))
            && self.half(|row| row.get(1).is_some_and(|value| is_link(value)))
    }

    pub fn url_column(&self) -> Option<usize> {
        if self.are_counts() {
            return Some(1);
        }
        let width = self.width();
        // Prose has paths and names too, but no even columns. A file's name looks like a host.
        let is_even = self.most(|row| row.len() == width);
        let has_urls = |&column: &usize| {
            let takes_paths = is_even || self.follows_method(column);
            self.has(column, if takes_paths { is_url_or_path } else { is_url })
        };
        let has_numbers = || (0..width).any(|column| self.has(column, is_number));
        let has_hosts = |&column: &usize| is_even && self.has(column, is_link) && has_numbers();
        let is_tagged = |row: &[&[u8]]| is_link(row[0]) && has_tag(row);
        ((0..width).find(has_urls))
            .or_else(|| (0..width).find(has_hosts))
            .or_else(|| self.most(is_tagged).then_some(0))
    }

    /// Whether lines start with a date, and have a method and a path at `url`.
    pub fn are_like_w3c(&self, url: usize) -> bool {
        let is_date = |word: &[u8]| word.split(|&byte| byte == b'-').map(is_number).eq([true; 3]);
        self.has(0, is_date) && self.follows_method(url) && !self.has(url, is_url)
    }

    fn follows_method(&self, column: usize) -> bool {
        column > 0 && self.has(column - 1, is_method)
    }

    /// A URL may hold spaces, so one that comes first may be the whole line.
    pub fn has_column_after_first(&self) -> bool {
        // httpx leaves out a title that a page lacks.
        let has_tags = self.half(has_tag) && self.all(|row| row.len() == 1 || has_tag(row));
        has_tags || (self.all(|row| row.len() > 1) && self.has(1, follows_url))
    }
}

/// Whether the words after the first are in square brackets.
fn has_tag(row: &[&[u8]]) -> bool {
    matches!(row, [_, [b'[', ..], ..]) && matches!(row, [.., [.., b']']])
}
