//! The tests that rows must pass.

use std::cmp::Ordering;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use regex::bytes::{Regex, RegexBuilder};
use urlslice_batch::{Message, Reader};
use urlslice_parts::{Extractor, Field, ValueType};

use super::{impossible, values};
use crate::spec::{ListFile, Lists};

use super::name::{Meaning, Name};
use super::operand::{ignores_case, is_name, operand, quoted};
use super::sites::Sites;
use crate::data::Number;
use crate::error::Error;
use crate::keys::{KeySet, Shards};

/// How many of a list's first entries are checked for a mistake that all may share.
const CHECKED_ENTRIES: usize = 20;

/// A test of one field. `!condition` is its opposite, and null passes only such a test.
///
/// It parses from `FIELD=TEXT`, `FIELD~REGEX`, `FIELD@FILE` (one of the file's lines or of a table's
/// cells, which are read at once) or a bare `FIELD` (neither null nor false). `!=`, `!~`, `!@` and `!FIELD` negate.
/// `<`, `<=`, `>` and `>=` compare numbers, and need a space before them after `param:KEY`.
#[derive(Clone, Debug)]
pub struct Condition {
    pub(crate) subject: Name,
    rule: Rule,
    is_negated: bool,
}

#[derive(Clone, Debug)]
enum Rule {
    IsPresent,
    /// A column's cell is neither null nor `false`.
    IsTrue,
    Compares {
        number: Number,
        passing: &'static [Ordering],
    },
    Equals(Box<[u8]>),
    Matches(Regex),
    IsIn {
        entries: Arc<KeySet>,
        first_few: Vec<Vec<u8>>,
        /// About the kind of file.
        doubt: Option<Message>,
    },
    IsWithin(Arc<Sites>),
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

    pub(super) fn sites_with(
        names: impl IntoIterator<Item: AsRef<str>>,
        lists: &Lists,
    ) -> Result<Self, Error> {
        let rule = Rule::IsWithin(Arc::new(Sites::new(names, lists)?));
        let subject = Name { typed: String::new(), meaning: Meaning::Field(Field::Hostname) };
        Ok(Self { subject, rule, is_negated: false })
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

    pub(super) fn of_row_with(test: &str, lists: &Lists) -> Result<Self, Error> {
        Self::parse(test, lists, |name| Ok(Name::of_any(name.into())))
    }

    fn parse(
        test: &str,
        lists: &Lists,
        name_of: impl Fn(&str) -> Result<Name, Error>,
    ) -> Result<Self, Error> {
        let (name, rest) = test.split_at(operator_in(test).unwrap_or(test.len()));
        if let Some((number, passing)) = comparison(rest) {
            let number = Number::parse(number.as_bytes()).ok_or_else(|| {
                Error::Usage(format!("in '{test}': {} is no number", quoted(number.as_bytes())))
            })?;
            let rule = Rule::Compares { number, passing };
            return Ok(Self { subject: name_of(name.trim_end())?, rule, is_negated: false });
        }
        let positive =
            if rest.is_empty() { name.strip_prefix('!') } else { name.strip_suffix('!') };
        let subject = name_of(positive.unwrap_or(name))?;
        // A column's text is taken as it is, as is that of the URL.
        let field = subject.any_field().unwrap_or(&Field::Url);
        let rule = match rest.split_at_checked(1) {
            Some(("=", text)) => {
                Rule::Equals(operand(field, text.as_bytes()).map_err(Error::Usage)?.into())
            }
            Some(("@", path)) => read_values(&lists.open(path)?, &subject.typed, field)?,
            Some((_, pattern)) => {
                let any_case = ignores_case(field) || is_name(field);
                let regex = RegexBuilder::new(pattern).case_insensitive(any_case).build();
                Rule::Matches(regex.map_err(|error| Error::Usage(format!("in '{test}': {error}")))?)
            }
            None if subject.any_field().is_none() => Rule::IsTrue,
            None if field.info().value_type == ValueType::Boolean => Rule::Equals([b'1'].into()),
            None => Rule::IsPresent,
        };
        Ok(Self { subject, rule, is_negated: positive.is_some() })
    }

    /// With `true`, refuses a list of [`sites`](Self::sites) in which any line was skipped.
    ///
    /// # Errors
    /// If there is such a line.
    pub fn strict(self, strict: bool) -> Result<Self, Error> {
        if strict && let Rule::IsWithin(sites) = &self.rule {
            sites.check_complete()?;
        }
        Ok(self)
    }

    /// What a user should know of this test, which follows the `earlier` ones.
    pub(super) fn hints(&self, earlier: &[Self], extractor: &Extractor) -> Vec<Message> {
        let field = self.subject.any_field().unwrap_or(&Field::Url);
        let of_text = |text: &[u8]| {
            let reason = impossible::of_text(field, text, extractor)?;
            Some(format!("no {field} will be {}: {reason}", quoted(text)))
        };
        let hint = match &self.rule {
            Rule::IsWithin(sites) => return sites.hints(),
            Rule::IsPresent | Rule::IsTrue | Rule::Compares { .. } => None,
            Rule::Equals(text) => of_text(text).or_else(|| self.contradiction(earlier)),
            Rule::IsIn { doubt: Some(doubt), .. } => return vec![doubt.clone()],
            Rule::IsIn { first_few, .. } => first_few.iter().find_map(|entry| of_text(entry)),
            Rule::Matches(regex)
                if regex
                    .as_str()
                    .strip_prefix('@')
                    .is_some_and(|path| Path::new(path).is_file()) =>
            {
                Some(format!(
                    "'{regex}' is taken as a regex, and that file is not read; FIELD@FILE tests for whole values"
                ))
            }
            Rule::Matches(regex) => impossible::of_pattern(field, regex)
                .map(|reason| format!("no {field} will match '{regex}': {reason}")),
        };
        Vec::from_iter(hint.map(Message::new))
    }

    fn contradiction(&self, earlier: &[Self]) -> Option<String> {
        let own = self.required_value()?;
        let of_same_field = earlier.iter().filter(|other| other.subject == self.subject);
        let other = of_same_field.filter_map(Self::required_value).find(|&other| other != own)?;
        Some(format!(
            "no {} is both {} and {}, and a row must pass all tests; ~ takes a regex such as 'a|b'",
            self.subject.typed,
            quoted(other),
            quoted(own)
        ))
    }

    fn required_value(&self) -> Option<&[u8]> {
        match &self.rule {
            Rule::Equals(text) if !self.is_negated => Some(text),
            _ => None,
        }
    }

    pub(crate) fn compares_numbers(&self) -> bool {
        matches!(self.rule, Rule::Compares { .. })
    }

    /// Whether it asks for certain values, so that a slip in them lets no row pass.
    pub(crate) fn seeks_values(&self) -> bool {
        !self.is_negated
            && matches!(self.rule, Rule::Equals(_) | Rule::Matches(_) | Rule::IsIn { .. })
    }

    pub(crate) fn is_of_sites(&self) -> bool {
        matches!(self.rule, Rule::IsWithin(_))
    }

    /// Whether cells must be in lower case before they are tested.
    pub(crate) fn ignores_case(&self) -> bool {
        self.subject.any_field().is_some_and(ignores_case)
    }

    #[inline]
    pub(crate) fn passes(&self, cell: Option<&[u8]>) -> bool {
        let holds = cell.is_some_and(|cell| match &self.rule {
            Rule::IsPresent => true,
            Rule::IsTrue => !cell.eq_ignore_ascii_case(b"false"),
            Rule::Compares { number, passing } => {
                Number::parse(cell).is_some_and(|own| passing.contains(&own.compare(*number)))
            }
            Rule::Equals(text) => **text == *cell,
            Rule::Matches(regex) => regex.is_match(cell),
            Rule::IsIn { entries, .. } => entries.contains(cell),
            Rule::IsWithin(sites) => sites.cover(cell),
        });
        holds != self.is_negated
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
        Self::parse(test, &Lists::default(), |name| Ok(Name::of_field(name.into())?))
    }
}

/// Where a test's operator starts. A query's key may hold `<` and `>`.
fn operator_in(test: &str) -> Option<usize> {
    let has_key = test.trim_start_matches('!').starts_with("param:");
    let is_operator = |&(at, sign): &(usize, &str)| {
        !(has_key && "<>".contains(sign)) || test[..at].ends_with(' ')
    };
    test.match_indices(['=', '~', '@', '<', '>']).find(is_operator).map(|(at, _)| at)
}

/// What follows the operator that `text` starts with, and how a passing cell compares with that.
fn comparison(text: &str) -> Option<(&str, &'static [Ordering])> {
    use Ordering::{Equal, Greater, Less};
    let operators: [(_, &[_]); 4] =
        [("<=", &[Less, Equal]), (">=", &[Greater, Equal]), ("<", &[Less]), (">", &[Greater])];
    operators
        .into_iter()
        .find_map(|(operator, passing)| Some((text.strip_prefix(operator)?, passing)))
}

fn read_values(file: &ListFile, name: &str, field: &Field) -> Result<Rule, Error> {
    // No host starts with `#`, and block lists are full of comments.
    let reader = Reader::new().comment(if is_name(field) { "#" } else { "" });
    let (reader, doubt) = values::way_to_read(file, name, reader)?;
    let (all, mut first_few) = (Shards::default(), Vec::new());
    file.read_entries(reader, &|line| operand(field, line), |entries| {
        all.insert_all(entries);
        let room = CHECKED_ENTRIES - first_few.len();
        first_few.extend(entries.iter().flatten().take(room).map(Vec::from));
    })?;
    Ok(Rule::IsIn { entries: Arc::new(all.into()), first_few, doubt })
}
