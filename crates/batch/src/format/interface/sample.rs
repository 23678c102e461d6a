//! The start of a text input, from which its format and columns are learnt.

use crate::format::scanning::{is_filled, lines, trim, without_line_end};
use crate::settings::Parsing;

/// How many lines are judged.
const TELLING_LINES: usize = 100;

pub(crate) struct Sample<'a> {
    /// All that has been read ahead.
    pub head: &'a [u8],
    /// Whole lines, unless the first alone is longer than the sample.
    pub text: &'a [u8],
    /// The first lines that are neither blank nor comments, without their ends.
    pub telling: Vec<&'a [u8]>,
    pub is_whole_input: bool,
    pub name: &'a str,
    /// The caller has named the format, so no other may be tried.
    pub is_format_given: bool,
    /// It has been brought to UTF-8, whatever the text itself declares.
    pub has_known_encoding: bool,
}

impl<'a> Sample<'a> {
    pub fn new(
        head: &'a [u8],
        is_whole_input: bool,
        name: &'a str,
        is_format_given: bool,
        options: &Parsing,
    ) -> Self {
        let last_end = memchr::memrchr(b'\n', head).filter(|_| !is_whole_input);
        let text = last_end.map_or(head, |end| &head[..=end]);
        let all = lines(text).map(without_line_end);
        let telling = all.filter(|line| is_filled(line) && !options.is_comment(line));
        Self {
            head,
            text,
            telling: telling.take(TELLING_LINES).collect(),
            is_whole_input,
            name,
            is_format_given,
            has_known_encoding: false,
        }
    }

    /// Whether the whole input has no record.
    pub fn is_empty(&self) -> bool {
        self.is_whole_input && self.telling.is_empty()
    }

    pub fn first_line(&self) -> &'a [u8] {
        self.telling.first().copied().unwrap_or_default()
    }

    /// The telling lines, trimmed, but for those that may be comments.
    pub fn records(&self) -> impl Iterator<Item = &'a [u8]> + Clone {
        let trimmed = self.telling.iter().map(|line| trim(line));
        trimmed.filter(|line| !matches!(line, [b'#' | b'!', ..]))
    }

    /// Whether the first record fits, or half of them do: the first may be cut off, and any may be
    /// damaged.
    pub fn has_records_that(&self, fit: fn(&[u8]) -> bool) -> bool {
        let records = self.records();
        let fitting = records.clone().filter(|line| fit(line)).count();
        records.clone().next().is_some_and(fit) || 2 * fitting >= records.count().max(1)
    }
}
