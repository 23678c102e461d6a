//! The secrets of one record's URLs, and their removal from its other text, such as a log's second
//! field for the query.
//!
//! A secret is a whole pair of a redacted key, or a password between `:` and `@`. Text is decoded
//! before it is searched. What is found is replaced where it is written, and all other bytes stay.

use std::ops::Range;

use foldhash::HashSet;
use memchr::memmem;
use urlslice_batch::editing::Escapes;
use urlslice_core::{ByteSet, Url};
use urlslice_parts::Editor;

const REDACTED: &[u8] = b"REDACTED";

/// How many layers of escapes are undone inside a value, as for a log line in JSON in a CSV cell.
const MAX_LAYERS: usize = 3;

/// Bytes that may stand before a key, in any format.
static PRECEDES_KEY: ByteSet = ByteSet::of(b" \t\r\n&#;,|\"'<>\\?/=");

/// Bytes that some format would have to escape.
static NEEDS_ESCAPE: ByteSet = ByteSet::of(b" \t\r\n;,|\"\\");

pub(crate) struct SecretScrubber {
    editor: Editor,
    /// Each as `key=value`, with the key in lower case.
    pairs: HashSet<Vec<u8>>,
    /// The lengths that those keys and values have, the longest first.
    key_lengths: Vec<usize>,
    value_lengths: Vec<usize>,
    passwords: HashSet<Vec<u8>>,
    longest_password: usize,
    /// URLs that hide a secret in some other form than a pair, each with what stands for it.
    whole_urls: Vec<(Vec<u8>, Vec<u8>)>,
}

/// Where a secret is written, and what takes its place.
type Replacement<'a> = (Range<usize>, &'a [u8]);

impl SecretScrubber {
    pub(super) fn new(editor: Editor) -> Self {
        Self {
            editor,
            pairs: HashSet::default(),
            key_lengths: Vec::new(),
            value_lengths: Vec::new(),
            passwords: HashSet::default(),
            longest_password: 0,
            whole_urls: Vec::new(),
        }
    }

    /// Forgets the last record's secrets.
    pub fn start_record(&mut self) {
        // Clearing the sets would cost as much as the largest record so far.
        if self.has_secrets() {
            *self = Self::new(std::mem::take(&mut self.editor));
        }
    }

    /// The URL without its secrets, or `None` if it has none.
    pub fn redact(&mut self, url: &Url<'_>) -> Option<&[u8]> {
        self.editor.edit(url)
    }

    pub fn learn(&mut self, url: &Url<'_>) {
        let Self { editor, pairs, key_lengths, value_lengths, .. } = self;
        editor.for_each_secret_pair(url, |key, value| {
            if !value.is_empty() && value != REDACTED {
                pairs.insert([&key.to_ascii_lowercase(), &b"="[..], value].concat());
                insert_length(key_lengths, key.len());
                insert_length(value_lengths, value.len());
            }
        });
        if let Some(password) = url.password().filter(|&own| !own.is_empty() && own != REDACTED) {
            self.longest_password = self.longest_password.max(password.len());
            self.passwords.insert(password.into());
        }
    }

    /// For a URL whose secret only a rewrite has brought to light, as `--unwrap` does.
    pub fn learn_whole(&mut self, url: &[u8], redacted: &[u8]) {
        let is_plain = !redacted.iter().any(|&byte| NEEDS_ESCAPE.contains(byte));
        self.whole_urls.push((url.into(), if is_plain { redacted } else { REDACTED }.into()));
    }

    /// Appends `text` without the secrets. Returns whether it still has a value of a redacted key.
    pub fn scrub(&mut self, text: &[u8], escapes: Escapes, out: &mut Vec<u8>) -> bool {
        let start = out.len();
        let mut found = Vec::new();
        if self.has_secrets() {
            for value in escapes.values_in(text) {
                let inside = self.find_escaped(&text[value.clone()], escapes, MAX_LAYERS);
                found.extend(
                    inside
                        .into_iter()
                        .map(|(at, new)| (value.start + at.start..value.start + at.end, new)),
                );
            }
        }
        // Of two that overlap, the earlier is taken, and else the longer.
        found.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        let mut copied = 0;
        for (range, new) in found {
            if range.start >= copied {
                out.extend([&text[copied..range.start], new].into_iter().flatten());
            }
            copied = copied.max(range.end);
        }
        out.extend_from_slice(&text[copied..]);
        self.has_other_values(&escapes.decode(&out[start..]).0)
    }

    fn has_secrets(&self) -> bool {
        !(self.pairs.is_empty() && self.passwords.is_empty() && self.whole_urls.is_empty())
    }

    /// The secrets in a value that is written with these escapes, and in any escaped text inside it.
    fn find_escaped(
        &self,
        written: &[u8],
        escapes: Escapes,
        layers: usize,
    ) -> Vec<Replacement<'_>> {
        let (text, borders) = escapes.decode(written);
        let mut found = self.find(&text);
        for inner in [Escapes::Json, Escapes::Log, Escapes::Html] {
            if layers > 0 && inner.occurs_in(&text) {
                found.extend(self.find_escaped(&text, inner, layers - 1));
            }
        }
        found.into_iter().map(|(range, new)| (borders.written(range), new)).collect()
    }

    fn find(&self, text: &[u8]) -> Vec<Replacement<'_>> {
        let mut found = Vec::new();
        for equals in memchr::memchr_iter(b'=', text) {
            found.extend(self.value_after(text, equals).map(|value| (value, REDACTED)));
        }
        for end in memchr::memchr_iter(b'@', text).filter(|_| !self.passwords.is_empty()) {
            let from = end.saturating_sub(self.longest_password + 1);
            let mut starts =
                memchr::memchr_iter(b':', &text[from..end]).map(|colon| from + colon + 1);
            let start = starts.find(|&start| self.passwords.contains(&text[start..end]));
            found.extend(start.map(|start| (start..end, REDACTED)));
        }
        for (url, redacted) in &self.whole_urls {
            let copies = memmem::find_iter(text, url).map(|start| start..start + url.len());
            let whole =
                copies.filter(|copy| starts_word(text, copy.start) && ends_value(text, copy.end));
            found.extend(whole.map(|copy| (copy, &redacted[..])));
        }
        found
    }

    /// The value of the secret pair whose `=` is here, if there is one.
    fn value_after(&self, text: &[u8], equals: usize) -> Option<Range<usize>> {
        let starts = self.key_lengths.iter().filter_map(|&length| equals.checked_sub(length));
        starts.filter(|&start| starts_word(text, start)).find_map(|start| {
            let key = &text[start..=equals];
            let mut ends = self.value_lengths.iter().map(|length| equals + 1 + length);
            let is_secret = |&end: &usize| {
                end <= text.len()
                    && ends_value(text, end)
                    && self
                        .pairs
                        .contains(&[&key.to_ascii_lowercase(), &text[equals + 1..end]].concat())
            };
            Some(equals + 1..ends.find(is_secret)?)
        })
    }

    fn has_other_values(&mut self, text: &[u8]) -> bool {
        memchr::memchr_iter(b'=', text).any(|equals| {
            let before = text[..equals].iter().rposition(|&byte| PRECEDES_KEY.contains(byte));
            let (key, value) = (&text[before.map_or(0, |at| at + 1)..equals], &text[equals + 1..]);
            // A quoted `"key=1"` looks like no part of a query.
            before.is_none_or(|at| text[at] != b'"')
                && value.first().is_some_and(|&byte| !PRECEDES_KEY.contains(byte) || byte == b'/')
                && !value.starts_with(REDACTED)
                && self.editor.redacts_key(key)
        })
    }
}

fn insert_length(lengths: &mut Vec<usize>, length: usize) {
    if let Err(place) = lengths.binary_search_by(|other| length.cmp(other)) {
        lengths.insert(place, length);
    }
}

/// The pair `id=1` is not in `uid=1`.
fn starts_word(text: &[u8], at: usize) -> bool {
    !text[..at].last().is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The pair `id=1` is not in `id=12` or in `id=1.5`, but it is in a sentence that ends with `id=1.`.
fn ends_value(text: &[u8], at: usize) -> bool {
    match text[at..] {
        [b'.' | b'-' | b'_' | b'~' | b'%' | b'+', next, ..] => !next.is_ascii_alphanumeric(),
        [next, ..] => !next.is_ascii_alphanumeric(),
        [] => true,
    }
}
