//! The tests that rows must pass.

use std::net::Ipv4Addr;
use std::str::FromStr;
use std::sync::Arc;

use regex::bytes::{Regex, RegexBuilder};
use urlslice_batch::Reader;
use urlslice_parts::{Field, ValueType};

use super::lists::{Entry, read_entries};
use super::operand::{ignores_case, is_name, operand};
use crate::data::Texts;
use crate::error::Error;
use crate::keys::{KeySet, Shards};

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
    IsIn(Arc<KeySet>),
    IsWithin { sites: Arc<KeySet>, longest: usize },
}

impl Condition {
    /// Passes a host that is one of these names, or lies below one. `@FILE` lists a file's lines.
    ///
    /// # Errors
    /// If a file cannot be read, or a name is no host name.
    pub fn sites(names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let site: Entry<'_> = &|name| {
            let name = name.strip_prefix(b"*.").or(name.strip_prefix(b".")).unwrap_or(name);
            operand(&Field::Hostname, name)
        };
        let mut sites = List::default();
        for name in names {
            match name.as_ref().strip_prefix('@') {
                Some(path) => sites.read(path, &Field::Hostname, site)?,
                None => {
                    let name = site(name.as_ref().as_bytes()).map_err(Error::Usage)?;
                    sites.add(&Texts::collect([Some(&*name)].into_iter())?);
                }
            }
        }
        let rule = Rule::IsWithin { longest: sites.longest, sites: Arc::new(sites.entries.into()) };
        Ok(Self { field: Field::Hostname, rule, is_negated: false })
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
            Rule::IsIn(set) => set.contains(cell),
            Rule::IsWithin { sites, longest } => is_within(cell, sites, *longest),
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
            Some(("@", path)) => {
                let mut list = List::default();
                list.read(path, &field, &|line| operand(&field, line))?;
                Rule::IsIn(Arc::new(list.entries.into()))
            }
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

/// The entries of lists, while they are read.
#[derive(Default)]
struct List {
    entries: Shards<0>,
    longest: usize,
}

impl List {
    fn read(&mut self, path: &str, field: &Field, entry_of: Entry<'_>) -> Result<(), Error> {
        // No host starts with `#`, and block lists are full of comments.
        let reader = Reader::new().comment(if is_name(field) { "#" } else { "" });
        read_entries(path.as_ref(), reader, entry_of, |entries| self.add(entries))
    }

    fn add(&mut self, entries: &Texts<'_>) {
        let (buffer, spans) = (&*entries.buffer, &entries.spans);
        let entry_at = |row: usize| spans[row].get(buffer);
        self.entries.visit(spans.len(), entry_at, |table, row, hash| {
            table.entry(entry_at(row), hash);
        });
        self.longest = spans.iter().map(|span| span.len()).fold(self.longest, usize::max);
    }
}

fn is_within(hostname: &[u8], sites: &KeySet, longest: usize) -> bool {
    // Only the end can match, which keeps a name of a million labels linear.
    let end = &hostname[hostname.len().saturating_sub(longest + 1)..];
    let is_address = || str::from_utf8(hostname).is_ok_and(|text| text.parse::<Ipv4Addr>().is_ok());
    sites.contains(hostname)
        || memchr::memchr_iter(b'.', end)
            .any(|dot| sites.contains(&end[dot + 1..]) && !is_address())
}
