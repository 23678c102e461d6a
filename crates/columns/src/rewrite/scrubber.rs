//! Finds copies of a URL's secrets in other text of its row, such as a log's second field for the query.

use std::ops::Range;

use foldhash::HashMap;
use memchr::memmem;
use urlslice_core::{ByteSet, Url};
use urlslice_parts::Editor;

const REDACTED: &[u8] = b"REDACTED";

/// A value may hold bytes that end one elsewhere, such as a comma. Those are followed this far.
const MAX_VALUE_BYTES: usize = 1024;

/// Bytes that may part a pair from its neighbours, in any format.
static ENDS_VALUE: ByteSet = ByteSet::of(b" \t\r\n&#;,|\"'<>\\");
static PRECEDES_KEY: ByteSet = ByteSet::of(b" \t\r\n&#;,|\"'<>\\?/=");

pub(crate) struct SecretScrubber {
    editor: Editor,
    /// For each secret pair up to its first byte that may end it, the whole value.
    pairs: HashMap<Vec<u8>, Vec<u8>>,
    /// Each text that is secret as a whole, and what stands for it.
    texts: Vec<(Vec<u8>, Vec<u8>)>,
}

/// Where a pair of a redacted key is in some text.
struct Pair {
    key_start: usize,
    value: Range<usize>,
}

impl SecretScrubber {
    pub(super) fn new(editor: Editor) -> Self {
        Self { editor, pairs: HashMap::default(), texts: Vec::new() }
    }

    pub fn start_row(&mut self) {
        // Clearing would cost as much as the largest row so far.
        if !self.pairs.is_empty() {
            self.pairs = HashMap::default();
        }
        self.texts.clear();
    }

    /// Notes the secrets that `url` has and `redacted` lacks.
    pub fn learn(&mut self, url: &Url<'_>, redacted: &[u8]) {
        let text = url.text();
        for pair in self.pairs_in(text) {
            let rest = &text[pair.value.start..];
            let whole = &rest[..rest
                .iter()
                .take(MAX_VALUE_BYTES)
                .take_while(|byte| !b"&#".contains(byte))
                .count()];
            self.pairs.insert(pair.name_in(text), whole.to_vec());
        }
        for pair in self.pairs_in(redacted) {
            self.pairs.remove(&pair.name_in(redacted));
        }
        if let Some(password) = url.password().filter(|password| !password.is_empty()) {
            self.texts.push(([b":", password, b"@"].concat(), [b":", REDACTED, b"@"].concat()));
        }
    }

    /// Has each whole copy of `url` replaced too, for a secret that is in no pair of its own there.
    pub fn learn_whole(&mut self, url: &[u8], redacted: &[u8]) {
        if !redacted.starts_with(url) {
            self.texts.insert(0, (url.to_vec(), redacted.to_vec()));
        }
    }

    /// Appends `text` without the secrets. Returns whether it has other values of the redacted keys.
    pub fn apply(&mut self, text: &[u8], out: &mut Vec<u8>) -> bool {
        let mut text = std::borrow::Cow::from(text);
        for (old, new) in &self.texts {
            if old.len() <= text.len() {
                text = replaced(&text, old, new).into();
            }
        }
        let (mut copied, mut has_others) = (0, false);
        for pair in self.pairs_in(&text) {
            let Range { start, end } = pair.value;
            if pair.key_start < copied || &text[start..end] == REDACTED {
                continue;
            }
            let Some(whole) = self.pairs.get(&pair.name_in(&text)) else {
                // A quoted `"key=1"` looks like no part of a query.
                has_others |= !text[..pair.key_start].ends_with(b"\"");
                continue;
            };
            out.extend([&text[copied..start], REDACTED].into_iter().flatten());
            copied =
                if text[start..].starts_with(whole) { end.max(start + whole.len()) } else { end };
        }
        out.extend_from_slice(&text[copied..]);
        has_others
    }

    /// Those whose value is not empty.
    fn pairs_in(&mut self, text: &[u8]) -> Vec<Pair> {
        let (mut pairs, mut from) = (Vec::new(), 0);
        while let Some(equals) = memchr::memchr(b'=', &text[from..]).map(|at| from + at) {
            let before = text[..equals].iter().rposition(|&byte| PRECEDES_KEY.contains(byte));
            let mut key_start = before.map_or(0, |at| at + 1);
            // JSON from Go has this for `&`.
            if text[before.unwrap_or(0)..equals].starts_with(b"\\u0026") {
                key_start += "u0026".len();
            }
            from = equals + 1;
            if self.editor.redacts_key(&text[key_start..equals]) {
                let value = from..from + value_length(&text[from..]);
                from = value.end;
                pairs.extend((!value.is_empty()).then_some(Pair { key_start, value }));
            }
        }
        pairs
    }
}

impl Pair {
    /// Key and value, however JSON spells their slashes.
    fn name_in(&self, text: &[u8]) -> Vec<u8> {
        text[self.key_start..self.value.end].iter().copied().filter(|&byte| byte != b'\\').collect()
    }
}

fn value_length(text: &[u8]) -> usize {
    let ends = |&at: &usize| ENDS_VALUE.contains(text[at]) && !text[at..].starts_with(b"\\/");
    (0..text.len()).find(ends).unwrap_or(text.len())
}

fn replaced(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
    for at in memmem::find_iter(text, old) {
        // A longer URL that only starts alike is no copy.
        if old.ends_with(b"@")
            || text.get(at + old.len()).is_none_or(|&next| ENDS_VALUE.contains(next))
        {
            out.extend([&text[copied..at], new].into_iter().flatten());
            copied = at + old.len();
        }
    }
    out.extend_from_slice(&text[copied..]);
    out
}
