//! Patterns for the keys of query pairs.

use foldhash::HashSet;

/// A set of keys and wildcard patterns, all in lower case.
#[derive(Clone, Debug, Default)]
pub(super) struct Keys {
    whole: HashSet<Box<[u8]>>,
    /// The entries that have a `*`.
    patterns: Vec<Box<[u8]>>,
    /// A bit for each byte that a matching key may start with.
    starts: [u64; 4],
}

impl Keys {
    pub fn add(&mut self, key: &str) {
        let key: Box<[u8]> = key.to_lowercase().as_bytes().into();
        match key.first() {
            Some(&first) if first.is_ascii() && first != b'*' => {
                for byte in [first, first.to_ascii_uppercase()] {
                    self.starts[usize::from(byte / 64)] |= 1 << (byte % 64);
                }
                // The lower case of the Kelvin sign is `k`.
                self.starts[2..].fill(u64::MAX);
            }
            _ => self.starts.fill(u64::MAX),
        }
        if key.contains(&b'*') {
            self.patterns.push(key);
        } else {
            self.whole.insert(key);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty() && self.patterns.is_empty()
    }

    #[inline(always)]
    pub fn may_start_with(&self, byte: u8) -> bool {
        self.starts[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    /// Whether the decoded `key` matches, ignoring case. `lower` is a scratch buffer.
    pub fn has(&self, key: &[u8], lower: &mut Vec<u8>) -> bool {
        if self.is_empty() {
            return false;
        }
        lower.clear();
        match str::from_utf8(key) {
            Ok(text) if !text.is_ascii() => lower.extend(text.to_lowercase().bytes()),
            _ => lower.extend(key.iter().map(u8::to_ascii_lowercase)),
        }
        self.whole.contains(&lower[..]) || self.patterns.iter().any(|pattern| fits(pattern, lower))
    }
}

/// Matches a wildcard pattern. Its literal pieces are found left to right, with no backtracking.
fn fits(pattern: &[u8], key: &[u8]) -> bool {
    let mut pieces = pattern.split(|&byte| byte == b'*');
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let middle = key.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.is_some_and(|middle| {
        let after =
            |rest: &'_ [u8], piece: &[u8]| Some(memchr::memmem::find(rest, piece)? + piece.len());
        pieces.try_fold(0, |at, piece| Some(at + after(&middle[at..], piece)?)).is_some()
    })
}
