//! The tests that rows must pass.

use std::collections::HashSet;
use std::net::Ipv4Addr;
use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::Arc;

use foldhash::fast::RandomState;
use regex::bytes::{Regex, RegexBuilder};
use urlslice_batch::{Format, Input, Reader};
use urlslice_parts::{Extractor, Field, ValueType};

use crate::Error;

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

fn ignores_case(field: &Field) -> bool {
    matches!(field, Field::Scheme | Field::Host | Field::Extension)
}

/// Whether a field is the hostname, or some of its labels.
fn is_name(field: &Field) -> bool {
    field.info().group == "host" && !matches!(field, Field::HostType | Field::TldType)
}

/// Brings `text` to the form that the field's cells have.
fn operand(field: &Field, text: &[u8]) -> Result<Box<[u8]>, String> {
    let shown = || String::from_utf8_lossy(text).escape_debug().to_string();
    let normal = match (field.info().value_type, text) {
        (ValueType::Boolean, b"true" | b"1") => Ok(b"1".to_vec()),
        (ValueType::Boolean, b"false" | b"0") => Ok(b"0".to_vec()),
        (ValueType::Boolean, _) => Err("neither true nor false"),
        (ValueType::Int32 | ValueType::Int64, _) => shown()
            .parse::<u64>()
            .map(|number| number.to_string().into_bytes())
            .map_err(|_| "no number"),
        _ if is_name(field) => name(text, *field == Field::HostnameUnicode).ok_or("no host name"),
        _ if ignores_case(field) => Ok(text.to_ascii_lowercase()),
        _ => Ok(text.to_vec()),
    };
    normal.map(Vec::into_boxed_slice).map_err(|what| format!("'{}' is {what}", shown()))
}

fn name(text: &[u8], in_unicode: bool) -> Option<Vec<u8>> {
    let address = || urlslice_parts::hostname(&[b"[", text, b"]"].concat());
    let ascii = urlslice_parts::hostname(text).or_else(address)?.into_bytes();
    if !in_unicode || ascii.contains(&b':') {
        return Some(ascii);
    }
    let url = [b"//", &ascii[..]].concat();
    let mut extractor = Extractor::default();
    extractor
        .get(&Field::HostnameUnicode, &urlslice_core::split(&url))
        .as_bytes()
        .map(<[u8]>::to_vec)
}

fn read_list(
    path: &str,
    field: &Field,
    normal: impl Fn(&[u8]) -> Result<Box<[u8]>, String> + Sync,
) -> Result<Set, Error> {
    // No host starts with `#`, and block lists are full of comments.
    let reader = Reader::new().format(Format::Lines).comment(if is_name(field) { "#" } else { "" });
    let mut list = Ok(Set::default());
    reader.threads(1).run(
        [Input::path(path)],
        |block| {
            let lines = block.columns().rows(block.text()).enumerate();
            let entry = |(row, line): (usize, urlslice_core::Url<'_>)| {
                normal(line.text())
                    .map_err(|cause| format!("{path}: line {}: {cause}", block.line(row)))
            };
            lines.map(entry).collect::<Result<Vec<_>, String>>()
        },
        |entries| match (entries, &mut list) {
            (Ok(entries), Ok(list)) => {
                list.extend(entries);
                ControlFlow::Continue(())
            }
            (entries, _) => {
                list = entries.map(Set::from_iter);
                ControlFlow::Break(())
            }
        },
    )?;
    list.map_err(Error::BadList)
}

fn is_within(hostname: &[u8], sites: &Set, longest: usize) -> bool {
    // Only the end can match, which keeps a name of a million labels linear.
    let end = &hostname[hostname.len().saturating_sub(longest + 1)..];
    let is_address = || str::from_utf8(hostname).is_ok_and(|it| it.parse::<Ipv4Addr>().is_ok());
    sites.contains(hostname)
        || memchr::memchr_iter(b'.', end)
            .any(|dot| sites.contains(&end[dot + 1..]) && !is_address())
}
