//! One test, and whether a cell passes it.

use std::str::FromStr;
use std::sync::Arc;

use urlslice_parts::Field;

use super::operand::ignores_case;
use super::rule::Rule;
use super::sites::Sites;
use super::skipped::Skipped;
use super::syntax::{self, Parsed};
use crate::data::Number;
use crate::error::Error;
use crate::plan::name::{Meaning, Name, Naming};
use crate::plan::shard::Shard;
use crate::spec::Lists;

/// A test of one field. `!condition` is its opposite, and null passes only such a test.
///
/// It parses from `FIELD=TEXT`, `FIELD~REGEX`, `FIELD@FILE` (one of the file's lines or of a table's
/// cells, which are read at once) or a bare `FIELD` (neither null nor false). `!=`, `!~`, `!@` and `!FIELD` negate.
/// `<`, `<=`, `>` and `>=` compare numbers, and need a space before them after `param:KEY`.
///
/// Three operators are words, and `not` in front negates them: `FIELD contains TEXT`, `FIELD under
/// PREFIX` and `FIELD equals FIELD`. The first two also take `@FILE`. Before a word, `param:KEY`
/// stands in braces. Wherever a file may stand, a pattern stands for all files that fit it.
#[derive(Clone, Debug)]
pub struct Condition {
    pub(crate) subject: Name,
    pub(crate) rule: Rule,
    pub(crate) is_negated: bool,
    spelling: Spelling,
    /// There if the test may name columns, so that it can be parsed again for an input's own names.
    lists: Option<Arc<Lists>>,
}

/// How a test was written, to name it where it has dropped a row.
#[derive(Clone, Debug)]
struct Spelling {
    whole: String,
    /// The same, with just one of its lists in each.
    by_list: Vec<String>,
    is_negated: bool,
}

impl Condition {
    /// Passes a host that is one of these names, or lies below one. A name may also be a range of
    /// addresses or a URL with no path, and several may stand between commas.
    ///
    /// `@FILE` reads a list of such, a hosts file, an Adblock list or a table's host column. Its
    /// lines that mean less than a whole site are skipped, and the [`Report`](crate::Report) warns.
    ///
    /// # Errors
    /// If a file cannot be read or has only such lines, or a name is no site.
    pub fn sites(names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        Self::sites_with(names, &Lists::default())
    }

    pub(in crate::plan) fn sites_with(
        names: impl IntoIterator<Item: AsRef<str>>,
        lists: &Lists,
    ) -> Result<Self, Error> {
        let sites = Sites::new(names, lists)?;
        let whole = format!("site {}", sites.list_names().join(","));
        let by_list = sites.list_names().iter().map(|name| format!("site {name}")).collect();
        let subject = Name { typed: String::new(), meaning: Meaning::Field(Field::Hostname) };
        let rule = Rule::IsWithin(sites.into());
        Ok(Self::new(whole, Parsed { subject, rule, is_negated: false, by_list }, None))
    }

    /// Passes the rows of one shard, such as `canonical=0/100`: those whose key has the hash 0 modulo
    /// 100. The key is a field or a column. The hash is XXH3-64 with seed 0, and never changes.
    ///
    /// # Errors
    /// If the text is not `FIELD=I/N`, with `I` below `N`.
    pub fn shard(text: &str) -> Result<Self, Error> {
        let (subject, shard) = Shard::parse(text)?;
        let parsed = Parsed {
            subject,
            rule: Rule::IsInShard(shard),
            is_negated: false,
            by_list: Vec::new(),
        };
        Ok(Self::new(format!("shard {text}"), parsed, None))
    }

    /// Gives each name and range of a test of [`sites`](Self::sites), in no order. The same test can be
    /// made of these on another machine.
    #[doc(hidden)]
    pub fn for_each_site(&self, each: impl FnMut(&str)) {
        if let Rule::IsWithin(sites) = &self.rule {
            sites.for_each(each);
        }
    }

    /// Parses a test in which a name that is no field is a column of the input.
    ///
    /// # Errors
    /// If the text after the name is wrong. The name is checked when a run has seen its input.
    pub fn of_row(test: &str) -> Result<Self, Error> {
        Self::of_row_with(test, &Lists::default())
    }

    pub(in crate::plan) fn of_row_with(test: &str, lists: &Lists) -> Result<Self, Error> {
        let parsed = syntax::parse(test, lists, &|name| Ok(Name::of_any(name.into())))?;
        Ok(Self::new(test.into(), parsed, Some(lists.clone().into())))
    }

    fn new(whole: String, parsed: Parsed, lists: Option<Arc<Lists>>) -> Self {
        let Parsed { subject, rule, is_negated, by_list } = parsed;
        Self { subject, rule, is_negated, spelling: Spelling { whole, by_list, is_negated }, lists }
    }

    /// With `true`, refuses a list of [`sites`](Self::sites) or prefixes in which any line was skipped.
    ///
    /// # Errors
    /// If there is such a line.
    pub fn strict(self, strict: bool) -> Result<Self, Error> {
        match self.skipped().first().filter(|_| strict) {
            Some(skipped) => Err(skipped.refusal()),
            None => Ok(self),
        }
    }

    pub(super) fn skipped(&self) -> &[Skipped] {
        match &self.rule {
            Rule::IsWithin(sites) => &sites.skipped,
            Rule::IsUnder(prefixes) => &prefixes.skipped,
            _ => &[],
        }
    }

    /// The fields and columns that it reads.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        let other = if let Rule::EqualsOther(other) = &self.rule { Some(other) } else { None };
        [&self.subject].into_iter().chain(other)
    }

    /// Whether a name that the input has as a column comes before a field.
    pub(in crate::plan) fn takes_columns(&self) -> bool {
        self.lists.is_some() || matches!(self.rule, Rule::IsInShard(_))
    }

    /// The column whose presence would make this a test of symbols, though it holds a word.
    pub(in crate::plan) fn rival_column(&self) -> Option<&str> {
        let name = self.lists.as_ref().map(|_| syntax::name_before_symbol(&self.spelling.whole));
        name.filter(|name| *name != self.subject.typed)
    }

    /// The same test, with its names as the input means them.
    pub(in crate::plan) fn settled(&self, naming: &Naming) -> Result<Self, Error> {
        let (mut test, whole) = (self.clone(), &self.spelling.whole);
        if let Some(lists) = &self.lists
            && naming.is_column(syntax::name_before_symbol(whole))
        {
            let parsed = syntax::parse_symbols(whole, lists, &|name| Ok(naming.name(name)))?;
            let is_reversed = self.is_negated != self.spelling.is_negated;
            test = Self::new(whole.clone(), parsed, None);
            test.is_negated ^= is_reversed;
        } else if self.takes_columns() {
            test.subject = naming.name(&self.subject.typed);
            if let Rule::EqualsOther(other) = &mut test.rule {
                *other = naming.name(&other.typed);
            }
        }
        Ok(test)
    }

    /// What the rule that drops a row is called. A test that drops what is listed has one name for
    /// each list.
    pub(crate) fn rule_names(&self) -> Vec<String> {
        let Spelling { whole, by_list, is_negated } = &self.spelling;
        let before = match self.is_negated == *is_negated {
            true => "",
            false if self.is_of_sites() => "not-",
            false => "not ",
        };
        let names = if self.is_negated && !by_list.is_empty() {
            by_list
        } else {
            std::slice::from_ref(whole)
        };
        names.iter().map(|name| format!("{before}{name}")).collect()
    }

    pub(crate) fn compares_numbers(&self) -> bool {
        matches!(self.rule, Rule::Compares { .. })
    }

    /// Whether it asks for certain values, so that a slip in them lets no row pass.
    pub(crate) fn seeks_values(&self) -> bool {
        !self.is_negated && matches!(self.rule, Rule::Equals(_) | Rule::Matches(_) | Rule::IsIn(_))
    }

    pub(crate) fn is_of_sites(&self) -> bool {
        matches!(self.rule, Rule::IsWithin(_))
    }

    /// Whether cells must be in lower case before they are tested.
    pub(crate) fn ignores_case(&self) -> bool {
        match self.rule {
            Rule::IsInShard(_) | Rule::EqualsOther(_) => self.names().any(Name::is_folded_in_keys),
            Rule::Contains(_) => false,
            _ => self.subject.any_field().is_some_and(ignores_case),
        }
    }

    /// Whether [`passes`](Self::passes) can judge a row by the one cell.
    pub(crate) fn needs_one_cell(&self) -> bool {
        !matches!(self.rule, Rule::IsUnder(_) | Rule::EqualsOther(_) | Rule::Mistaken(_))
    }

    #[inline]
    pub(crate) fn passes(&self, cell: Option<&[u8]>) -> bool {
        let holds = match (&self.rule, cell) {
            (Rule::IsInShard(shard), cell) => shard.has(cell),
            (_, None) => false,
            (Rule::IsPresent, _) => true,
            (Rule::IsTrue, Some(cell)) => !cell.eq_ignore_ascii_case(b"false"),
            (Rule::Compares { number, passing }, Some(cell)) => {
                Number::parse(cell).is_some_and(|own| passing.contains(&own.compare(*number)))
            }
            (Rule::Equals(text), Some(cell)) => **text == *cell,
            (Rule::Matches(regex), Some(cell)) => regex.is_match(cell),
            (Rule::IsIn(values), Some(cell)) => values.entries.contains(cell),
            (Rule::IsWithin(sites), Some(cell)) => sites.cover(cell),
            (Rule::Contains(words), Some(cell)) => words.are_in(cell),
            (Rule::IsUnder(_) | Rule::EqualsOther(_) | Rule::Mistaken(_), _) => {
                unreachable!("this test needs more than one cell")
            }
        };
        holds != self.is_negated
    }

    /// The number of the first list that has a cell.
    pub(crate) fn first_list(&self, cell: &[u8]) -> Option<usize> {
        match &self.rule {
            Rule::IsIn(values) => values.entries.list_of(cell),
            Rule::IsWithin(sites) => sites.first_list(cell),
            Rule::Contains(words) => words.first_list(cell),
            _ => None,
        }
    }
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(test: &str) -> Result<Self, Error> {
        match syntax::parse(test, &Lists::default(), &|name| Ok(Name::of_field(name.into())?))? {
            Parsed { rule: Rule::Mistaken(cause), .. } => Err(Error::Usage(cause)),
            parsed => Ok(Self::new(test.into(), parsed, None)),
        }
    }
}
