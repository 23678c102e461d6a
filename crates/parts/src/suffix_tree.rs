//! The rules of a Public Suffix List, as a tree of labels that is walked from the right.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::Error;
use crate::host::{Hostname, to_ascii};

/// As many as a name in DNS can have. This bounds the depth of a walk.
const MAX_RULE_LABELS: usize = 127;

/// Which rules count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    Icann,
    All,
}

/// The rules, and a filter that spares most names the walk through them.
#[derive(Debug)]
pub(crate) struct SuffixRules {
    pub tree: SuffixTree,
    /// A bit for the hash of the last two and three labels of each rule, and for the last two bytes of each TLD that
    /// a wildcard precedes. A name with neither bit matches no rule that is longer than its TLD.
    endings: Box<[u64; FILTER_BITS / 64]>,
    /// The rules of two labels and at most eight bytes, such as `co.uk`, unless a wildcard is near.
    short_rules: HashSet<u64>,
}

/// About thirty times the rules of the built-in list, so that few names find a bit by chance.
const FILTER_BITS: usize = 1 << 18;

/// The last `length` bytes of a name, or the last eight of them, as a number.
#[inline(always)]
fn ending(last: [u8; 8], length: usize) -> u64 {
    // A comparison would be compiled to a branch that is hard to predict.
    const UNWANTED_BITS: [u8; 256] = {
        let (mut bits, mut length) = ([0; _], 1);
        while length < 8 {
            bits[length] = 64 - 8 * length as u8;
            length += 1;
        }
        bits
    };
    u64::from_le_bytes(last) >> (UNWANTED_BITS[length.min(255)] % 64)
}

#[inline(always)]
fn bit_of_ending(last: [u8; 8], length: usize) -> usize {
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let hash = ending(last, length).wrapping_add(length as u64).wrapping_mul(MULTIPLIER);
    (hash >> (u64::BITS - FILTER_BITS.ilog2())) as usize
}

#[inline(always)]
fn bit_of_wildcard(last: [u8; 8]) -> usize {
    ending(last, 2) as usize
}

/// The last eight bytes of a name that ends in a dot and these labels, and the length of the labels.
fn end_of_rule(labels: &[&[u8]]) -> ([u8; 8], usize) {
    let bytes = labels.iter().flat_map(|label| b".".iter().chain(*label));
    let (last, length) =
        bytes.fold((0, 0), |(last, length), &byte| (last << 8 | u64::from(byte), length + 1));
    (last.to_be_bytes(), length - ".".len())
}

impl SuffixRules {
    pub fn parse(text: &str, wanted: Rules) -> Result<Self, Error> {
        let tree = SuffixTree::parse(text, wanted)?;
        let mut endings = Box::new([if tree.any.is_some() { u64::MAX } else { 0 }; _]);
        let (mut add, mut short_rules) =
            (|bit: usize| endings[bit / 64] |= 1 << (bit % 64), HashSet::default());
        for (tld, below) in &tree.named {
            below.any.iter().for_each(|_| add(bit_of_wildcard(end_of_rule(&[tld]).0)));
            for (label, node) in &below.named {
                let (last, length) = end_of_rule(&[label, tld]);
                add(bit_of_ending(last, length));
                for third in node.named.keys() {
                    let (last, length) = end_of_rule(&[third, label, tld]);
                    add(bit_of_ending(last, length));
                }
                let has_wildcard = [&tree, below, node].iter().any(|node| node.any.is_some());
                if !has_wildcard && node.rule == Some(Rule::Suffix) && length <= 8 {
                    short_rules.insert(ending(last, length));
                }
            }
        }
        Ok(Self { tree, endings, short_rules })
    }

    /// Whether a rule may be longer than the TLD, for a name that ends in these bytes and whose last two
    /// labels have this `length`.
    #[inline(always)]
    pub fn may_pass_tld(&self, last: [u8; 8], length: usize) -> bool {
        self.has(bit_of_wildcard(last)) | self.has(bit_of_ending(last, length))
    }

    #[inline(always)]
    fn has(&self, bit: usize) -> bool {
        self.endings[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// Where the public suffix starts, in a name that has no empty label.
    #[inline(always)]
    pub fn suffix_start(&self, name: Hostname<'_>, tld_start: usize) -> usize {
        if let (Some(&last), Some(dot)) = (name.text.last_chunk(), tld_start.checked_sub(1)) {
            let start = name.label_start(dot);
            let length = name.text.len() - start;
            if !self.may_pass_tld(last, length) {
                return tld_start;
            }
            let of_three = name.text.len() - name.label_start(start.saturating_sub(1));
            if length <= 8
                && self.short_rules.contains(&ending(last, length))
                && !self.has(bit_of_ending(last, of_three))
            {
                return start;
            }
        }
        self.tree.suffix_start(name, tld_start)
    }
}

/// A node of the tree: the rules that end in the labels on the way to it. The root has them all.
#[derive(Debug, Default)]
pub(crate) struct SuffixTree {
    /// The rule that consists of exactly those labels.
    rule: Option<Rule>,
    /// The children, by the next label to the left.
    named: HashMap<Box<[u8]>, SuffixTree>,
    /// The child for the wildcard label `*`.
    any: Option<Box<SuffixTree>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    Suffix,
    /// A `!` rule. It overrides every plain rule, and its first label is not part of the suffix.
    Exception,
}

/// The rule that prevails so far: the greatest, by kind and then by length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Match {
    rule: Rule,
    suffix_length: usize,
}

impl SuffixTree {
    /// Rules before any section marker count as ICANN's.
    fn parse(text: &str, wanted: Rules) -> Result<Self, Error> {
        let (mut tree, mut is_private) = (Self::default(), false);
        for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            let line = line.trim_ascii();
            if line.starts_with("//") {
                if line.contains(" DOMAINS") {
                    is_private |= line.contains("BEGIN PRIVATE DOMAINS");
                    is_private &= !line.contains("BEGIN ICANN DOMAINS");
                }
            } else if (wanted == Rules::All || !is_private)
                && let Some(rule) = line.split_ascii_whitespace().next()
                && tree.insert(rule).is_none()
            {
                return Err(Error::BadSuffixList(format!("line {} is no rule", index + 1)));
            }
        }
        Ok(tree)
    }

    /// `None` if the text is no rule.
    fn insert(&mut self, text: &str) -> Option<()> {
        let (rule, name) = match text.strip_prefix('!') {
            Some(name) if name.contains('.') => (Rule::Exception, name),
            _ => (Rule::Suffix, text),
        };
        let fits =
            |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'*' | b'.');
        let mut name = Cow::from(name.as_bytes());
        if !name.iter().all(fits) {
            name = to_ascii(&name).filter(|ascii| ascii.iter().all(fits))?.into();
        }
        let mut tree = self;
        for (depth, label) in name.rsplit(|&byte| byte == b'.').enumerate() {
            if label.is_empty() || depth == MAX_RULE_LABELS {
                return None;
            }
            tree = match label {
                b"*" => tree.any.get_or_insert_default(),
                _ => tree.named.entry(label.into()).or_default(),
            };
        }
        tree.rule = tree.rule.max(Some(rule));
        Some(())
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && self.any.is_none()
    }

    pub fn has_tld(&self, tld: &[u8]) -> bool {
        self.named.contains_key(tld) || self.any.is_some()
    }

    #[inline(always)]
    fn suffix_start(&self, name: Hostname<'_>, tld_start: usize) -> usize {
        // With no other rule, the last label is the suffix.
        let mut best = Match { rule: Rule::Suffix, suffix_length: name.text.len() - tld_start };
        self.walk(&name, name.text.len(), &mut best);
        name.text.len() - best.suffix_length
    }

    /// Tries the label that ends at `end`, and then those to its left. A label is tried both by
    /// name and as `*`: `mtls.run.app` fits `*.run.app`, though it also leads to `*.mtls.run.app`.
    #[inline(always)]
    fn walk(&self, name: &Hostname<'_>, mut end: usize, best: &mut Match) {
        let mut tree = self;
        loop {
            let label = name.label_start(end)..end;
            if let Some(any) = &tree.any {
                any.walk_from_wildcard(name, label.clone(), best);
            }
            match tree.named.get(&name.text[label.clone()]) {
                Some(named) if named.enter(name, label.clone(), best) => tree = named,
                _ => return,
            }
            end = label.start - 1;
        }
    }

    #[cold]
    fn walk_from_wildcard(&self, name: &Hostname<'_>, label: Range<usize>, best: &mut Match) {
        if self.enter(name, label.clone(), best) {
            self.walk(name, label.start - 1, best);
        }
    }

    /// Updates `best` with this node's rule, if any. Returns whether a longer rule may match too.
    #[inline(always)]
    fn enter(&self, name: &Hostname<'_>, label: Range<usize>, best: &mut Match) -> bool {
        if let Some(rule) = self.rule {
            let suffix_start = if rule == Rule::Exception { label.end + 1 } else { label.start };
            *best = Match { rule, suffix_length: name.text.len() - suffix_start }.max(*best);
        }
        label.start > 0 && !self.is_empty()
    }
}
