//! Public suffixes and registrable domains.

use std::sync::{Arc, LazyLock};

use crate::Error;
use crate::host::Hostname;
use crate::suffix_tree::{Rules, SuffixRules};

/// To update it, put the published list in this file's place, and its `VERSION` line's value in
/// [`SuffixList::BUILT_IN`].
const BUILT_IN_TEXT: &str = include_str!("../data/public_suffix_list.dat");

static BUILT_IN_ICANN: LazyLock<SuffixRules> = LazyLock::new(|| built_in(Rules::Icann));
static BUILT_IN_ALL: LazyLock<SuffixRules> = LazyLock::new(|| built_in(Rules::All));

fn built_in(rules: Rules) -> SuffixRules {
    SuffixRules::parse(BUILT_IN_TEXT, rules).expect("the tests read the built-in list")
}

/// A Public Suffix List. The default is the one built in; nothing is ever fetched.
#[derive(Clone, Debug, Default)]
pub struct SuffixList(Option<Arc<Trees>>);

#[derive(Debug)]
struct Trees {
    icann: SuffixRules,
    all: SuffixRules,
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
    fn rules(&self, rules: Rules) -> &SuffixRules {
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
        let tld_start = name.text.len() - name.tld()?.len();
        Some(self.rules(rules).suffix_start(name, tld_start))
    }

    /// Where the registrable domain starts, if the name is longer than its suffix.
    #[inline(always)]
    pub(crate) fn domain_start(&self, name: Hostname<'_>, rules: Rules) -> Option<usize> {
        Some(name.label_start(self.suffix_start(name, rules)?.checked_sub(1)?))
    }
}
