//! Public suffixes and registrable domains.

use std::sync::Arc;

use psl::{Info, Psl, Type};

use crate::Error;
use crate::host::Hostname;

/// A Public Suffix List. The default is the one built in; nothing is ever fetched.
#[derive(Clone, Debug, Default)]
pub struct SuffixList(Option<Arc<publicsuffix::List>>);

/// Which rules count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    Icann,
    All,
}

/// Common TLDs under which the built-in list has no ICANN rule, so that they need no look-up.
const FLAT_TLDS: [&str; 12] =
    ["com", "org", "net", "edu", "gov", "info", "de", "nl", "ch", "eu", "ru", "dk"];

/// One of those, in a form that is compared with a name's last eight bytes at once.
///
/// ```text
/// name      m  p  l  e  .  c  o  m
/// mask      00 00 00 00 ff ff ff ff
/// packed    00 00 00 00 .  c  o  m
/// ```
#[derive(Clone, Copy)]
struct FlatTld {
    packed: u64,
    mask: u64,
    /// Without the dot.
    length: usize,
}

/// Nothing matches this, since its mask hides the bit that it asks for.
const VACANT: FlatTld = FlatTld { packed: 1, mask: 0, length: 0 };

const SLOT_BITS: u32 = 6;

/// Each flat TLD in the slot that its last bytes hash to. Comparing them one by one would
/// mispredict on every other host.
const FLAT_TLD_SLOTS: [FlatTld; 1 << SLOT_BITS] = {
    let (mut slots, mut index) = ([VACANT; _], 0);
    while index < FLAT_TLDS.len() {
        let (mut name, mut packed, mut mask) = (FLAT_TLDS[index].as_bytes(), b'.' as u64, 0xff);
        while let [first, rest @ ..] = name {
            (name, packed, mask) = (rest, packed << 8 | *first as u64, mask << 8 | 0xff);
        }
        assert!(slots[slot(packed)].mask == VACANT.mask, "two names share a slot");
        slots[slot(packed)] = FlatTld { packed, mask, length: FLAT_TLDS[index].len() };
        index += 1;
    }
    slots
};

/// Hashes the last three bytes, which is as many as `.de` has.
const fn slot(packed: u64) -> usize {
    /// Any number will do that gives each flat TLD a slot of its own.
    const MULTIPLIER: u32 = 0x9e37_79b5;
    ((packed as u32 & 0xff_ffff).wrapping_mul(MULTIPLIER) >> (u32::BITS - SLOT_BITS)) as usize
}

/// The length of the name's TLD, if that is a flat one. Needing no label's position, this is known
/// early, which makes a wrong guess of the branch on it cheap.
#[inline]
fn flat_tld_length(name: &[u8]) -> Option<usize> {
    let last = u64::from_be_bytes(*name.last_chunk()?);
    let FlatTld { packed, mask, length } = FLAT_TLD_SLOTS[slot(last)];
    (last & mask == packed).then_some(length)
}

impl SuffixList {
    /// Which list is built in.
    pub const BUILT_IN: &str = "psl 2.1.281";

    /// Reads a list in the published format. Rules before any section marker count as ICANN's.
    ///
    /// # Errors
    /// If the text holds no rule, or a line that is no rule.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut rules = String::from("// BEGIN ICANN DOMAINS\n");
        for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            let line = line.trim();
            if line.starts_with("//") {
                rules.push_str(line);
            } else if let Some(rule) = line.split_whitespace().next() {
                let name = rule.trim_start_matches('!');
                let fits = |c: char| !c.is_ascii() || c.is_alphanumeric() || "-_*".contains(c);
                if name.split('.').any(|label| label.is_empty() || !label.chars().all(fits)) {
                    return Err(Error::BadSuffixList(format!("line {} is no rule", index + 1)));
                }
                rules.push_str(rule);
            }
            rules.push('\n');
        }
        let list = rules.parse().map_err(|error| Error::BadSuffixList(format!("{error}")))?;
        Ok(Self(Some(Arc::new(list))))
    }

    /// The prevailing rule for these labels, from last to first.
    #[inline(always)]
    fn find<'a>(&self, labels: impl Iterator<Item = &'a [u8]>) -> Info {
        match &self.0 {
            None => psl::List.find(labels),
            Some(list) => list.find(labels),
        }
    }

    /// Whether any rule ends in this name's last label.
    pub(crate) fn lists_tld(&self, tld: &[u8]) -> bool {
        // Some have no rule of their own, but a wildcard or `co.`.
        self.find([tld, b"co"].into_iter()).typ.is_some()
    }

    /// Where the public suffix starts, if the name can have one.
    #[inline(always)]
    pub(crate) fn suffix_start(&self, name: Hostname<'_>, rules: Rules) -> Option<usize> {
        if rules == Rules::Icann
            && self.0.is_none()
            && let Some(tld_length) = flat_tld_length(name.text)
        {
            return name.is_made_of_labels().then(|| name.text.len() - tld_length);
        }
        Some(self.look_up(name, name.tld()?.len(), rules))
    }

    #[inline(always)]
    fn look_up(&self, name: Hostname<'_>, tld_length: usize, rules: Rules) -> usize {
        let mut from = 0;
        loop {
            let info = self.find(Labels { name, from, end: name.text.len() + 1 });
            let start = name.text.len() - info.len;
            if rules == Rules::All || info.typ != Some(Type::Private) || info.len == tld_length {
                return start;
            }
            // Hide the private rule's first label, so that a shorter rule prevails.
            from = start + 1;
        }
    }

    /// Where the registrable domain starts, if the name is longer than its suffix.
    #[inline(always)]
    pub(crate) fn domain_start(&self, name: Hostname<'_>, rules: Rules) -> Option<usize> {
        Some(name.label_start(self.suffix_start(name, rules)?.checked_sub(1)?))
    }
}

/// The labels that start at `from` or later, from last to first.
struct Labels<'a> {
    name: Hostname<'a>,
    from: usize,
    /// Where the label that was given last starts.
    end: usize,
}

impl<'a> Iterator for Labels<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let dot = self.end.checked_sub(1)?;
        self.end = self.name.label_start(dot);
        (self.end >= self.from).then(|| &self.name.text[self.end..dot])
    }
}
