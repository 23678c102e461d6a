//! What a user should know of a test before any row is read.

use std::path::Path;

use urlslice_batch::Message;
use urlslice_parts::{Extractor, Field};

use super::condition::Condition;
use super::operand::quoted;
use super::rule::Rule;
use super::skipped::Skipped;
use super::{impossible, syntax};

impl Condition {
    /// `earlier` are the tests before this one.
    pub(in crate::plan) fn hints(&self, earlier: &[Self], extractor: &Extractor) -> Vec<Message> {
        let mut hints = Vec::from_iter(self.skipped().iter().map(Skipped::hint));
        hints.extend(self.missing_braces().map(Message::new));
        match &self.rule {
            Rule::IsWithin(sites) => hints.extend(sites.hints()),
            Rule::IsUnder(prefixes) => hints.extend(prefixes.doubts.clone()),
            Rule::IsIn(values) if !values.doubts.is_empty() => hints.extend(values.doubts.clone()),
            _ => hints.extend(self.mistake(earlier, extractor).map(Message::new)),
        }
        hints
    }

    /// A query's key may hold blanks, so `param:q contains x` asks for the key `q contains x`.
    fn missing_braces(&self) -> Option<String> {
        let typed = &self.subject.typed;
        let test = syntax::WordTest::split(typed)
            .filter(|_| matches!(self.subject.any_field(), Some(Field::Param(_))))?;
        Some(format!(
            "all of '{typed}' is taken for a field; before a word, write {{{}}}",
            test.subject
        ))
    }

    fn mistake(&self, earlier: &[Self], extractor: &Extractor) -> Option<String> {
        let field = self.subject.any_field().unwrap_or(&Field::Url);
        let of_text = |text: &[u8]| {
            let reason = impossible::of_text(field, text, extractor)?;
            Some(format!("no {field} will be {}: {reason}", quoted(text)))
        };
        let names_file =
            |pattern: &str| pattern.strip_prefix('@').is_some_and(|path| Path::new(path).is_file());
        match &self.rule {
            Rule::Equals(text) => of_text(text).or_else(|| self.contradiction(earlier)),
            Rule::IsIn(values) => values.first_few.iter().find_map(|entry| of_text(entry)),
            Rule::Matches(regex) if names_file(regex.as_str()) => Some(format!(
                "'{regex}' is taken as a regex, and that file is not read; FIELD@FILE tests for whole values, and 'FIELD contains @FILE' for words"
            )),
            Rule::Matches(regex) => impossible::of_pattern(field, regex)
                .map(|reason| format!("no {field} will match '{regex}': {reason}")),
            _ => None,
        }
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
}
