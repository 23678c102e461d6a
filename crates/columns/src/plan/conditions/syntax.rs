//! Parses a test. Its operator is a symbol, as in `port>=1024`, or a word, as in `url contains casino`.

use std::cmp::Ordering;

use regex::bytes::RegexBuilder;
use urlslice_parts::{Field, ValueType};

use super::operand::{ignores_case, is_name, operand, quoted};
use super::prefixes::Prefixes;
use super::rule::Rule;
use super::values::Values;
use super::words::Words;
use crate::data::Number;
use crate::error::Error;
use crate::plan::name::Name;
use crate::spec::{ListFile, Lists};

pub(super) struct Parsed {
    pub subject: Name,
    pub rule: Rule,
    pub is_negated: bool,
    /// The test as it would be written for each of its lists alone.
    pub by_list: Vec<String>,
}

type NameOf<'a> = &'a dyn Fn(&str) -> Result<Name, Error>;

pub(super) fn parse(test: &str, lists: &Lists, name_of: NameOf<'_>) -> Result<Parsed, Error> {
    let name = Name::of_any(name_before_symbol(test).into());
    // In `title=a b under c`, the word is part of the text.
    let comes_first =
        |words: &WordTest<'_>| test.starts_with('{') || operator_in(words.subject).is_none();
    match WordTest::split(test).filter(comes_first) {
        Some(words) if !name.is_field_or_of_page() => words.parse(test, lists, name_of),
        _ => parse_symbols(test, lists, name_of),
    }
}

/// What a test of symbols is about.
pub(super) fn name_before_symbol(test: &str) -> &str {
    split_at_symbol(test).0
}

/// The name, whether a `!` negates the test, and the rest from the operator on.
fn split_at_symbol(test: &str) -> (&str, bool, &str) {
    let (name, rest) = test.split_at(operator_in(test).unwrap_or(test.len()));
    if comparison(rest).is_some() {
        return (name.trim_end(), false, rest);
    }
    let positive = if rest.is_empty() { name.strip_prefix('!') } else { name.strip_suffix('!') };
    (positive.unwrap_or(name), positive.is_some(), rest)
}

pub(super) fn parse_symbols(
    test: &str,
    lists: &Lists,
    name_of: NameOf<'_>,
) -> Result<Parsed, Error> {
    let (name, is_negated, rest) = split_at_symbol(test);
    let (subject, mut by_list) = (name_of(name)?, Vec::new());
    let wrong = |cause: String| Error::Usage(format!("in '{test}': {cause}"));
    // A column's text is taken as it is, as is that of the URL.
    let field = subject.any_field().unwrap_or(&Field::Url);
    let rule = match (comparison(rest), rest.split_at_checked(1)) {
        (Some((number, passing)), _) => {
            let no_number = || wrong(format!("{} is no number", quoted(number.as_bytes())));
            Rule::Compares {
                number: Number::parse(number.as_bytes()).ok_or_else(no_number)?,
                passing,
            }
        }
        (_, Some(("=", text))) => {
            Rule::Equals(operand(field, text.as_bytes()).map_err(Error::Usage)?.into())
        }
        (_, Some(("@", path))) => {
            let files = lists.open_all(path)?;
            by_list = with_each(test, rest, &files);
            Rule::IsIn(Values::read(&files, name, field)?.into())
        }
        (_, Some((_, pattern))) => {
            let any_case = ignores_case(field) || is_name(field);
            let regex = RegexBuilder::new(pattern).case_insensitive(any_case).build();
            Rule::Matches(regex.map_err(|error| wrong(error.to_string()))?)
        }
        _ if subject.any_field().is_none() => Rule::IsTrue,
        _ if field.info().value_type == ValueType::Boolean => Rule::Equals([b'1'].into()),
        _ => Rule::IsPresent,
    };
    Ok(Parsed { subject, rule, is_negated, by_list })
}

/// The test with each file in the place of its `ending`.
fn with_each(test: &str, ending: &str, files: &[ListFile]) -> Vec<String> {
    let start = test.trim_end().strip_suffix(ending.trim_end()).unwrap_or(test);
    files.iter().map(|file| format!("{start}{}", file.spelling())).collect()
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

#[derive(Clone, Copy)]
enum Word {
    Contains,
    Under,
    Equals,
}

/// The pieces of `SUBJECT [not] WORD OPERAND`.
pub(super) struct WordTest<'a> {
    pub subject: &'a str,
    is_negated: bool,
    word: Word,
    operand: &'a str,
}

impl<'a> WordTest<'a> {
    pub fn split(test: &'a str) -> Option<Self> {
        let words =
            [(" contains ", Word::Contains), (" under ", Word::Under), (" equals ", Word::Equals)];
        // A name in braces may hold such a word itself.
        let from = test.find('}').filter(|_| test.starts_with('{')).unwrap_or(0);
        let found = words
            .iter()
            .filter_map(|&(text, word)| Some((from + test[from..].find(text)?, text, word)));
        let (at, text, word) = found.min_by_key(|&(at, ..)| at)?;
        let before = test[..at].trim_end();
        let positive = before.strip_suffix(" not");
        let (subject, operand) =
            (positive.unwrap_or(before).trim(), test[at + text.len()..].trim());
        Some(Self { subject, is_negated: positive.is_some(), word, operand })
    }

    fn parse(&self, test: &str, lists: &Lists, name_of: NameOf<'_>) -> Result<Parsed, Error> {
        let Self { word, operand, is_negated, .. } = *self;
        let (subject, mut by_list) = (name_of(without_braces(self.subject))?, Vec::new());
        let mistaken = |cause: &str| Rule::Mistaken(format!("in '{test}': {cause}"));
        let rule = match (word, operand.strip_prefix('@')) {
            _ if operand.is_empty() => mistaken("nothing follows the word"),
            (Word::Equals, _) => Rule::EqualsOther(name_of(without_braces(operand))?),
            (Word::Contains, None) => Rule::Contains(Words::of_text(operand)?.into()),
            (Word::Under, None) => match Prefixes::of_text(operand)? {
                Some(prefixes) => Rule::IsUnder(prefixes.into()),
                None => mistaken("a prefix is a site with a path, such as example.com/games"),
            },
            (Word::Contains | Word::Under, Some(path)) => {
                let files = lists.open_all(path)?;
                by_list = with_each(test, operand, &files);
                match word {
                    Word::Contains => Rule::Contains(Words::read(&files)?.into()),
                    _ => Rule::IsUnder(Prefixes::read(&files)?.into()),
                }
            }
        };
        Ok(Parsed { subject, rule, is_negated, by_list })
    }
}

fn without_braces(name: &str) -> &str {
    name.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(name)
}
