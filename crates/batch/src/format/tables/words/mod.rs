//! Columns parted by blanks, with URLs in one of them: `uniq -c`, httpx, Heritrix's crawl log.

mod heuristics;
mod rows;

use heuristics::{follows_url, is_nothing, is_url, starts_remark, unquoted};
use rows::Rows;

use crate::format::heuristics::{is_absolute, is_link};
use crate::format::interface::{FormatEntry, Method, Parser, Sample, Setup};
use crate::format::logs::fields::{or_null, words};
use crate::format::scanning::{is_filled, parse_lines, trim};
use crate::message::Message;
use crate::records::{Records, Verdict};
use crate::schema::{Projection, Schema, numbered};
use crate::settings::Parsing;

/// It has no sign, since tables and lists may hold blanks too.
pub(crate) const WORDS: FormatEntry =
    FormatEntry { signs: &[], method: Method::Text(|sample, options| Ok(setup(sample, options))) };

/// Whether the sample is columns of words, and neither a list nor a table with other separators.
pub(crate) fn is_like(sample: &Sample<'_>) -> bool {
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
    (url > 0 || rows.has_column_after_first())
        && !has_tabs
        && (rows.are_counts() || !rows.most(is_in_cells))
}

/// How far the URL goes, on a line where it holds spaces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    OneWord,
    LineEnd,
    /// Up to the line's end, or to a word that [`starts_remark`].
    Remark,
    /// Up to a word that [`follows_url`].
    NextColumn,
}

pub(crate) fn setup(sample: &Sample<'_>, options: &Parsing) -> Setup {
    let rows = Rows::of(sample);
    let (found, width) = (rows.url_column(), rows.width());
    let header = rows.header.filter(|header| found.is_some() && words(header).count() == width);
    let names: Vec<String> = match header {
        Some(header) => words(header).map(|name| String::from_utf8_lossy(name).into()).collect(),
        None => numbered(width),
    };
    let no_url =
        || Message::new("no column of words holds URLs").with_advice("; choose one with {column}");
    let mut schema = Schema::new(names).with_url_at(found.ok_or_else(no_url));
    // Lines may have more words than most.
    schema.number(0..Projection::ABSENT);
    let reach = match found {
        Some(_) if rows.are_counts() => Reach::LineEnd,
        Some(url) if url + 1 == width => Reach::Remark,
        Some(url) if rows.has(url + 1, follows_url) => Reach::NextColumn,
        _ => Reach::OneWord,
    };
    let has_schemes: Vec<bool> = (0..width).map(|index| rows.has(index, is_url)).collect();
    let (are_counts, has_comments) = (rows.are_counts(), sample.first_line().starts_with(b"#"));
    let header = rows.header.filter(|_| found.is_some()).map(<[u8]>::to_vec);
    let mut setup = Setup::of_lines(schema, move |wanted| {
        let columns = wanted.indices();
        Words {
            reach: if Some(columns[0]) == found { reach } else { Reach::OneWord },
            expects_scheme: has_schemes.get(columns[0]) == Some(&true),
            columns,
            wants_all: wanted.wants_all,
            are_counts,
            has_comments,
            header: header.clone(),
        }
    });
    if options.column.is_none() && found.is_some_and(|url| rows.are_like_w3c(url)) {
        let text = "this may be a W3C log without its #Fields line, so a query in a column of its \
                    own is not read";
        setup.hints.push(Message::new(text));
    }
    setup
}

struct Words {
    /// The URL's column, then the kept ones.
    columns: Vec<usize>,
    wants_all: bool,
    reach: Reach,
    expects_scheme: bool,
    /// `uniq -c` counts empty lines too.
    are_counts: bool,
    has_comments: bool,
    /// It may be a mere title.
    header: Option<Vec<u8>>,
}

impl Words {
    fn parse_line(&self, line: &[u8], last_column: usize, records: &mut Records) -> Verdict {
        let mut rest = trim(line);
        for index in 0..=last_column {
            if rest.is_empty() {
                return if index > self.columns[0]
                    || self.are_counts
                    || self.columns[0] == Projection::ABSENT
                {
                    Ok(())
                } else {
                    Err("the line ends before its URL")
                };
            }
            let is_url_column = index == self.columns[0];
            let (word, after) = rest
                .split_at(length(rest, if is_url_column { self.reach } else { Reach::OneWord }));
            let word = if is_url_column { or_null(unquoted(word)) } else { Some(word) };
            let is_misplaced = |word| !is_url(word) && words(line).any(is_absolute);
            if is_url_column && self.expects_scheme && word.is_some_and(is_misplaced) {
                return Err("the URL is in another column than on the first lines");
            }
            for (column, _) in
                self.columns.iter().enumerate().filter(|&(_, &wanted)| wanted == index)
            {
                records.set(column, word);
            }
            rest = trim(after);
        }
        if self.wants_all && !rest.is_empty() {
            records.note_surplus();
        }
        Ok(())
    }
}

/// The length of the column that `text` starts with.
fn length(text: &[u8], reach: Reach) -> usize {
    let mut blanks = memchr::memchr2_iter(b' ', b'\t', text);
    let end_before = |test: fn(&[u8]) -> bool| {
        let next =
            |blank: usize| text[blank + 1..].split(|byte| matches!(byte, b' ' | b'\t')).next();
        let blank = blanks.clone().find(|&blank| next(blank).is_some_and(test))?;
        Some(text[..blank].trim_ascii_end().len())
    };
    let end = match reach {
        Reach::OneWord => blanks.next(),
        Reach::LineEnd => None,
        Reach::Remark => end_before(starts_remark),
        Reach::NextColumn => {
            end_before(|word| follows_url(word) || is_nothing(word)).or_else(|| blanks.next())
        }
    };
    end.unwrap_or(text.len())
}

impl Parser for Words {
    fn parse(&self, text: &[u8], options: &Parsing, records: &mut Records) {
        let present = self.columns.iter().copied().filter(|&index| index != Projection::ABSENT);
        let last_column = present.max().unwrap_or(0);
        let is_record = |line: &[u8]| {
            is_filled(line)
                && !(line.starts_with(b"#") && (self.has_comments || !words(line).any(is_link)))
                && Some(trim(line)) != self.header.as_deref()
        };
        parse_lines(text, options, records, is_record, |line, records| {
            self.parse_line(line, last_column, records)
        });
    }

    fn header(&self) -> Option<&[u8]> {
        self.header.as_deref()
    }
}
