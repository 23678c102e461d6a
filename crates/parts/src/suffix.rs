//! Public suffixes and registrable domains.

use std::sync::{Arc, LazyLock};

use crate::Error;
use crate::host::Hostname;
use crate::suffix_tree::{Rules, SuffixRules};

/// To update it, put the published list in this file's place, and its `VERSION` line's value in
/// [`SuffixList::BUILT_IN`]. The tests say if a TLD is no longer flat.
const BUILT_IN_TEXT: &str = include_str!("../data/public_suffix_list.dat");

static BUILT_IN_ICANN: LazyLock<SuffixRules> = LazyLock::new(|| built_in(Rules::Icann));
static BUILT_IN_ALL: LazyLock<SuffixRules> = LazyLock::new(|| built_in(Rules::All));

fn built_in(rules: Rules) -> SuffixRules {
    SuffixRules::parse(BUILT_IN_TEXT, rules).expect("the tests read the built-in list")
}

/// Whether a rule of the built-in list ends in this ASCII label, in any case.
#[doc(hidden)]
pub fn is_known_tld(label: &[u8]) -> bool {
    let label = label.to_ascii_lowercase();
    // The commonest need no list, which takes some milliseconds to load.
    FLAT_TLDS.iter().any(|tld| tld.as_bytes() == label) || BUILT_IN_ICANN.tree.has_tld(&label)
}

/// A Public Suffix List. The default is the one built in; nothing is ever fetched.
#[derive(Clone, Debug, Default)]
pub struct SuffixList(Option<Arc<Trees>>);

#[derive(Debug)]
struct Trees {
    icann: SuffixRules,
    all: SuffixRules,
}

/// Common TLDs under which the built-in list has no ICANN rule, so that they need no look-up.
const FLAT_TLDS: [&str; 12] =
    ["com", "org", "net", "edu", "gov", "info", "de", "nl", "ch", "eu", "ru", "dk"];

/// A flat TLD, packed so that one comparison tests a name's last eight bytes.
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
    /// The TLD's length, without the dot.
    length: usize,
}

/// An empty slot. No name matches it, since `packed` has a bit that `mask` clears.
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

/// The length of the name's TLD, if that is a flat one. This needs no label positions, so the
/// result is ready early and a mispredicted branch on it is cheap.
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
        let all = SuffixRules::parse(text, Rules::All)?;
        if all.tree.is_empty() {
            return Err(Error::BadSuffixList("it holds no rule".into()));
        }
        Ok(Self(Some(Arc::new(Trees { icann: SuffixRules::parse(text, Rules::Icann)?, all }))))
    }

    #[inline(always)]
    pub(crate) fn rules(&self, rules: Rules) -> &SuffixRules {
        match (&self.0, rules) {
            (None, Rules::Icann) => &BUILT_IN_ICANN,
            (None, Rules::All) => &BUILT_IN_ALL,
            (Some(trees), Rules::Icann) => &trees.icann,
            (Some(trees), Rules::All) => &trees.all,
        }
    }

    /// Whether any rule ends in this label.
    pub(crate) fn lists_tld(&self, tld: &[u8]) -> bool {
        self.rules(Rules::All).tree.has_tld(tld)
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
        let tld_start = name.text.len() - name.tld()?.len();
        Some(self.rules(rules).suffix_start(name, tld_start))
    }

    /// Where the registrable domain starts, if the name is longer than its suffix.
    #[inline(always)]
    pub(crate) fn domain_start(&self, name: Hostname<'_>, rules: Rules) -> Option<usize> {
        Some(name.label_start(self.suffix_start(name, rules)?.checked_sub(1)?))
    }
}
