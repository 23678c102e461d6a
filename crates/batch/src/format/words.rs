//! Columns parted by blanks, with URLs in one of them: `uniq -c`, httpx, Heritrix's crawl log.

use super::kit::log::{is_number, words};
use super::kit::looks::{is_absolute, is_link};
use super::kit::{
    Method, Names, Parser, Sample, Setup, Spec, column_index, is_filled, numbered, parse_lines,
    trim,
};
use crate::error::Fault;
use crate::records::{Records, Verdict};
use crate::settings::Parsing;

/// It has no sign, since tables and lists may hold blanks too.
pub(super) const WORDS: Spec = Spec { signs: &[], method: Method::Text(setup) };

/// What holds for this share of the sample's lines holds for the file.
const MOST_PERCENT: usize = 90;

/// Only this many of a line's first words are judged.
const JUDGED_WORDS: usize = 64;

const MEDIA_TYPES: [&str; 8] =
    ["text/", "image/", "application/", "audio/", "video/", "font/", "warc/", "multipart/"];

/// Whether the sample is columns of words, and neither a list nor a table with other separators.
pub(super) fn is_like(sample: &Sample<'_>) -> bool {
    let rows = Rows::of(sample);
    let Some(url) = rows.url_column() else { return false };
    let is_in_cells = |row: &[&[u8]]| {
        let around = &row[url.saturating_sub(1).min(row.len())..row.len().min(url + 1)];
        let is_separator = |byte: &u8| b",;|".contains(byte);
        around.iter().any(|word| word.last().is_some_and(is_separator))
            || row.get(url).is_some_and(|word| word.iter().any(is_separator))
            || row.get(url + 1).is_some_and(|word| *word == b"|")
    };
    let has_tabs = sample.records().all(|line| line.contains(&b'\t'));
    // A URL may hold spaces, so one that comes first may be the whole line.
    (url > 0 || rows.all(|row| row.get(1).is_some_and(|word| follows_url(word))))
        && !has_tabs
        && !rows.most(is_in_cells)
}

/// Whether a word after a URL is plainly a column, and not more of that URL.
fn follows_url(word: &[u8]) -> bool {
    let is_number_or_time = word.first().is_some_and(u8::is_ascii_digit)
        && word.iter().all(|byte| byte.is_ascii_digit() || b".-:+TZ".contains(byte));
    is_number_or_time
        || word.starts_with(b"[")
        || matches!(word, b"->" | b"=>")
        || is_absolute(word)
        || MEDIA_TYPES.iter().any(|start| word.starts_with(start.as_bytes()))
}

/// Crawlers log their name look-ups as URLs.
fn is_url(word: &[u8]) -> bool {
    is_absolute(word) || word.starts_with(b"dns:")
}

/// The words of a sample's lines.
struct Rows<'a> {
    header: Option<&'a [u8]>,
    rows: Vec<Vec<&'a [u8]>>,
}

impl<'a> Rows<'a> {
    fn of(sample: &Sample<'a>) -> Self {
        let mut lines = sample.records().peekable();
        let is_name = |word: &[u8]| word[0].is_ascii_alphabetic() && !is_link(word);
        let header = lines.next_if(|line| words(line).all(is_name));
        Self { header, rows: lines.map(|line| words(line).take(JUDGED_WORDS).collect()).collect() }
    }

    fn all(&self, holds: impl Fn(&[&[u8]]) -> bool) -> bool {
        self.rows.iter().all(|row| holds(row))
    }

    fn most(&self, holds: impl Fn(&[&[u8]]) -> bool) -> bool {
        let count = self.rows.iter().filter(|row| holds(row)).count();
        count > 0 && 100 * count >= MOST_PERCENT * self.rows.len()
    }

    /// The commonest number of words.
    fn width(&self) -> usize {
        let count = |width| self.rows.iter().filter(|row| row.len() == width).count();
        (1..=JUDGED_WORDS).rev().max_by_key(|&width| count(width)).unwrap_or(1)
    }

    fn url_column(&self) -> Option<usize> {
        let width = self.width();
        let first_of = |test: &dyn Fn(&[u8]) -> bool| {
            (0..width)
                .find(|&column| self.most(|row| row.get(column).is_some_and(|word| test(word))))
        };
        // Prose has paths and names too, but no even columns. A file's name looks like a host.
        let is_even = self.most(|row| row.len() == width);
        let has_numbers = first_of(&is_number).is_some();
        let is_count = width == 2 && self.all(|row| is_number(row[0]));
        first_of(&|word| is_url(word) || ((is_even || is_count) && word.starts_with(b"/")))
            .or_else(|| first_of(&is_link).filter(|_| is_even && has_numbers))
            .or_else(|| {
                let is_listed = |row: &[&[u8]]| {
                    is_link(row[0]) && row.get(1).is_some_and(|word| word[0] == b'[')
                };
                self.most(is_listed).then_some(0)
            })
    }
}

/// How far the URL goes, on a line where it holds spaces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    OneWord,
    LineEnd,
    /// Up to a word that [`follows_url`].
    NextColumn,
}

pub(super) fn setup(sample: &Sample<'_>, options: &Parsing) -> Result<Setup, Fault> {
    let rows = Rows::of(sample);
    let (found, width) = (rows.url_column(), rows.width());
    let header = rows.header.filter(|header| found.is_some() && words(header).count() == width);
    let names = match header {
        Some(header) => words(header).map(|name| String::from_utf8_lossy(name).into()).collect(),
        None => numbered(width),
    };
    // Lines may have more words than most.
    let find = |name: &String| match name.parse::<usize>() {
        Ok(number @ 1..) => Ok(number - 1),
        _ => column_index(name, &names),
    };
    let url = match &options.column {
        Some(name) => find(name)?,
        None => found.ok_or_else(|| {
            Fault::format("no column of words holds URLs").with_advice("; choose one with {column}")
        })?,
    };
    let next_is_plain = |row: &[&[u8]]| row.get(url + 1).is_some_and(|word| follows_url(word));
    let reach = match found {
        Some(found) if found == url && url + 1 == width => Reach::LineEnd,
        Some(found) if found == url && rows.most(next_is_plain) => Reach::NextColumn,
        _ => Reach::OneWord,
    };
    Ok(Setup::of(Words {
        columns: [Ok(url)]
            .into_iter()
            .chain(options.keep.iter().map(find))
            .collect::<Result<_, _>>()?,
        reach,
        expects_scheme: rows.most(|row| row.get(url).is_some_and(|word| is_url(word))),
        has_comments: sample.first_line().starts_with(b"#"),
        header: rows.header.filter(|_| found.is_some()).map(<[u8]>::to_vec),
        names: Names::new(names.get(url).cloned().unwrap_or_default(), &names),
    }))
}

struct Words {
    /// The URL's column, then the kept ones.
    columns: Vec<usize>,
    reach: Reach,
    expects_scheme: bool,
    has_comments: bool,
    /// It may be a mere title.
    header: Option<Vec<u8>>,
    names: Names,
}

impl Words {
    fn parse_line(&self, line: &[u8], last_column: usize, records: &mut Records) -> Verdict {
        let mut rest = trim(line);
        for index in 0..=last_column {
            if rest.is_empty() {
                return if index > self.columns[0] {
                    Ok(())
                } else {
                    Err("the line ends before its URL")
                };
            }
            let is_url_column = index == self.columns[0];
            let (word, after) = rest
                .split_at(length(rest, if is_url_column { self.reach } else { Reach::OneWord }));
            if is_url_column && self.expects_scheme && !is_url(word) && words(line).any(is_absolute)
            {
                return Err("the URL is in another column than on the first lines");
            }
            for (column, _) in
                self.columns.iter().enumerate().filter(|&(_, &wanted)| wanted == index)
            {
                records.set(column, Some(word));
            }
            rest = trim(after);
        }
        Ok(())
    }
}

/// The length of the column that `text` starts with.
fn length(text: &[u8], reach: Reach) -> usize {
    let mut blanks = memchr::memchr2_iter(b' ', b'\t', text);
    let precedes_column = |&blank: &usize| {
        let next = text[blank + 1..].split(|byte| matches!(byte, b' ' | b'\t')).next();
        next.is_some_and(follows_url)
    };
    match reach {
        Reach::OneWord => blanks.next().unwrap_or(text.len()),
        Reach::LineEnd => text.len(),
        Reach::NextColumn => match blanks.clone().find(precedes_column) {
            Some(blank) => text[..blank].trim_ascii_end().len(),
            None => blanks.next().unwrap_or(text.len()),
        },
    }
}

impl Parser for Words {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let last_column = self.columns.iter().copied().max().unwrap_or(0);
        let is_record = |line: &[u8]| {
            is_filled(line)
                && !(self.has_comments && line.starts_with(b"#"))
                && Some(trim(line)) != self.header.as_deref()
        };
        parse_lines(text, options, records, is_record, |line, records| {
            self.parse_line(line, last_column, records)
        });
    }

    fn names(&self) -> Names {
        self.names.clone()
    }

    fn header(&self) -> Option<&[u8]> {
        self.header.as_deref()
    }
}
