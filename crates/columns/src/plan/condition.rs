//! The tests that rows must pass.

use std::str::FromStr;
use std::sync::Arc;

use regex::bytes::{Regex, RegexBuilder};
use urlslice_batch::{Message, Reader};
use urlslice_parts::{Extractor, Field, ValueType};

use super::doubts;
use super::lists::read_entries;
use super::operand::{ignores_case, is_name, operand, quoted};
use super::sites::Sites;
use crate::error::Error;
use crate::keys::{KeySet, Shards};

/// How many of a list's first entries are checked for a mistake that all may share.
const CHECKED_ENTRIES: usize = 20;

/// A test of one field. `!condition` is its opposite, and null passes only such a test.
///
/// It parses from `FIELD=TEXT`, `FIELD~REGEX`, `FIELD@FILE` (one of the file's lines, which are read
/// at once) or a bare `FIELD` (neither null nor false). `!=`, `!~`, `!@` and `!FIELD` negate.
#[derive(Clone, Debug)]
pub struct Condition {
    pub(crate) field: Field,
    rule: Rule,
    is_negated: bool,
}

#[derive(Clone, Debug)]
enum Rule {
    IsPresent,
    Equals(Box<[u8]>),
    Matches(Regex),
    IsIn { entries: Arc<KeySet>, first_few: Vec<Vec<u8>> },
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
        let rule = Rule::IsWithin(Arc::new(Sites::new(names)?));
        Ok(Self { field: Field::Hostname, rule, is_negated: false })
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
        let field = &self.field;
        let of_text = |text: &[u8]| {
            let reason = doubts::of_text(field, text, extractor)?;
            Some(format!("no {field} will be {}: {reason}", quoted(text)))
        };
        let hint = match &self.rule {
            Rule::IsWithin(sites) => return sites.hints(),
            Rule::IsPresent => None,
            Rule::Equals(text) => of_text(text).or_else(|| self.contradiction(earlier)),
            Rule::IsIn { first_few, .. } => first_few.iter().find_map(|entry| of_text(entry)),
            Rule::Matches(regex) => doubts::of_pattern(field, regex)
                .map(|reason| format!("no {field} will match '{regex}': {reason}")),
        };
        Vec::from_iter(hint.map(Message::new))
    }

    fn contradiction(&self, earlier: &[Self]) -> Option<String> {
        let own = self.required_value()?;
        let of_same_field = earlier.iter().filter(|other| other.field == self.field);
        let other = of_same_field.filter_map(Self::required_value).find(|&other| other != own)?;
        Some(format!(
            "no {} is both {} and {}, and a row must pass all tests; ~ takes a regex such as 'a|b'",
            self.field,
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

    /// Whether cells must be in lower case before they are tested.
    pub(crate) fn ignores_case(&self) -> bool {
        ignores_case(&self.field)
    }

    #[inline]
    pub(crate) fn passes(&self, cell: Option<&[u8]>) -> bool {
        let holds = cell.is_some_and(|cell| match &self.rule {
            Rule::IsPresent => true,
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
        let (name, rest) = test.split_at(test.find(['=', '~', '@']).unwrap_or(test.len()));
        let positive =
            if rest.is_empty() { name.strip_prefix('!') } else { name.strip_suffix('!') };
        let field: Field = positive.unwrap_or(name).parse()?;
        let rule = match rest.split_at_checked(1) {
            Some(("=", text)) => {
                Rule::Equals(operand(&field, text.as_bytes()).map_err(Error::Usage)?.into())
            }
            Some(("@", path)) => read_values(path, &field)?,
            Some((_, pattern)) => {
                let any_case = ignores_case(&field) || is_name(&field);
                let regex = RegexBuilder::new(pattern).case_insensitive(any_case).build();
                Rule::Matches(regex.map_err(|error| Error::Usage(format!("in '{test}': {error}")))?)
            }
            None if field.info().value_type == ValueType::Boolean => Rule::Equals([b'1'].into()),
            None => Rule::IsPresent,
        };
        Ok(Self { field, rule, is_negated: positive.is_some() })
    }
}

fn read_values(path: &str, field: &Field) -> Result<Rule, Error> {
    // No host starts with `#`, and block lists are full of comments.
    let reader = Reader::new().comment(if is_name(field) { "#" } else { "" });
    let (all, mut first_few) = (Shards::default(), Vec::new());
    read_entries(path.as_ref(), reader, &|line| operand(field, line), |entries| {
        all.insert_all(entries);
        let room = CHECKED_ENTRIES - first_few.len();
        first_few.extend(entries.iter().flatten().take(room).map(Vec::from));
    })?;
    Ok(Rule::IsIn { entries: Arc::new(all.into()), first_few })
}
