//! The tests that rows must pass.

use std::collections::HashSet;
use std::net::Ipv4Addr;
use std::str::FromStr;
use std::sync::Arc;

use foldhash::fast::RandomState;
use regex::bytes::{Regex, RegexBuilder};
use urlslice_batch::Reader;
use urlslice_parts::{Field, ValueType};

use super::lists::read_entries;
use super::operand::{ignores_case, is_name, operand};
use crate::error::Error;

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

type Set = HashSet<Box<[u8]>, RandomState>;

#[derive(Clone, Debug)]
enum Rule {
    IsPresent,
    Equals(Box<[u8]>),
    Matches(Regex),
    IsIn(Arc<Set>),
    IsWithin { sites: Arc<Set>, longest: usize },
}

impl Condition {
    /// Passes a host that is one of these names, or lies below one. `@FILE` lists a file's lines.
    ///
    /// # Errors
    /// If a file cannot be read, or a name is no host name.
    pub fn sites(names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let site = |name: &[u8]| {
            let name = name.strip_prefix(b"*.").or(name.strip_prefix(b".")).unwrap_or(name);
            operand(&Field::Hostname, name)
        };
        let mut sites = Set::default();
        for name in names {
            match name.as_ref().strip_prefix('@') {
                Some(path) => sites.extend(read_list(path, &Field::Hostname, site)?),
                None => drop(sites.insert(site(name.as_ref().as_bytes()).map_err(Error::Usage)?)),
            }
        }
        let longest = sites.iter().map(|site| site.len()).max().unwrap_or(0);
        let rule = Rule::IsWithin { sites: Arc::new(sites), longest };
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
        let normal = |text: &[u8]| operand(&field, text);
        let rule = match rest.split_at_checked(1) {
            Some(("=", text)) => Rule::Equals(normal(text.as_bytes()).map_err(Error::Usage)?),
            Some(("@", path)) => Rule::IsIn(Arc::new(read_list(path, &field, normal)?)),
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

fn read_list(
    path: &str,
    field: &Field,
    normal: impl Fn(&[u8]) -> Result<Box<[u8]>, String> + Sync,
) -> Result<Set, Error> {
    // No host starts with `#`, and block lists are full of comments.
    let (comment, mut set) = (if is_name(field) { "#" } else { "" }, Set::default());
    read_entries(path.as_ref(), Reader::new().comment(comment), normal, |entry| {
        set.insert(entry);
    })?;
    Ok(set)
}

fn is_within(hostname: &[u8], sites: &Set, longest: usize) -> bool {
    // Only the end can match, which keeps a name of a million labels linear.
    let end = &hostname[hostname.len().saturating_sub(longest + 1)..];
    let is_address = || str::from_utf8(hostname).is_ok_and(|text| text.parse::<Ipv4Addr>().is_ok());
    sites.contains(hostname)
        || memchr::memchr_iter(b'.', end)
            .any(|dot| sites.contains(&end[dot + 1..]) && !is_address())
}
