//! A log's template, compiled to steps that each take one field from the front of a line.

use super::pasted::Tokens;
use super::variables::{Kind, Variable};
use crate::format::heuristics::is_absolute;
use crate::format::logs::fields::is_status;

pub(super) struct Template {
    /// What every line starts with.
    lead: Vec<u8>,
    pub steps: Vec<TemplateField>,
}

pub(super) struct TemplateField {
    pub variable: Variable,
    /// The text between this field and the next.
    after: Vec<u8>,
    end: End,
}

/// How a field's end is found.
enum End {
    /// At the text after it, once that has occurred this often in the field itself.
    After { occurrences: usize },
    /// At the text after it, where a value of this kind follows. A URL may hold any separator.
    Before(Kind),
    /// At the text after it, which starts with a quote that is not escaped.
    Quote,
    /// At a space that follows no comma, as in `192.0.2.1, 192.0.2.2 200`.
    List,
    /// At the last colon of an address and its port.
    Port,
    /// No text follows. The next field starts with `mark`, unless it is empty and `next` follows,
    /// and after that a value of the kind `then`. With `has_dash`, it is a `-` and not empty.
    Mark { mark: u8, next: Vec<u8>, then: Kind, has_dash: bool },
    /// After so many words, which may be padded with spaces, as the day is in `Jan  2`.
    Words(usize),
    /// The field and its separator are both spaces, so these are counted back from the next
    /// `anchor`: a text that is more than a space, or else the line's end.
    Back { anchor: Vec<u8>, spaces: usize },
    /// At the line's end, or at a space if fields have been added to the line.
    Last,
}

impl Template {
    pub fn new(pasted: &str) -> Self {
        let Tokens { lead, fields } = Tokens::of(pasted);
        let fields = merge_unbounded(fields);
        let step = |(index, (variable, after)): (usize, &(Variable, String))| TemplateField {
            end: End::of(variable, after, &fields[index + 1..]),
            variable: variable.clone(),
            after: after.clone().into(),
        };
        Self { lead: lead.into(), steps: fields.iter().enumerate().map(step).collect() }
    }

    /// Finds up to `count` fields. It stops early where the line ends or departs from the template.
    #[inline]
    pub fn read<'t>(&self, line: &'t [u8], count: usize, fields: &mut Vec<&'t [u8]>) {
        fields.clear();
        let Some(mut rest) = line.strip_prefix(&self.lead[..]) else { return };
        for step in &self.steps[..count] {
            let Some(field) = step.length(rest).map(|length| &rest[..length]) else { return };
            if !can_be(step.variable.kind, field) {
                return;
            }
            fields.push(field);
            rest = &rest[field.len() + step.after.len()..];
        }
    }

    /// Whether a line has all the fields, and none of them has swallowed others.
    pub fn fits(&self, line: &[u8]) -> bool {
        let mut fields = Vec::new();
        self.read(line, self.steps.len(), &mut fields);
        self.single_fields(&fields) == self.steps.len()
    }

    /// How many of the fields that were read precede the first that has swallowed others.
    pub fn single_fields(&self, fields: &[&[u8]]) -> usize {
        let is_single = |(step, field): &(&TemplateField, &&[u8])| {
            let is_enclosed = matches!(step.after.first(), Some(b'"' | b']'));
            is_enclosed || step.variable.own_name.is_empty() || !field.contains(&b' ')
        };
        self.steps.iter().zip(fields).take_while(is_single).count()
    }
}

/// Makes one field without a name of those between which no border can be found.
fn merge_unbounded(mut fields: Vec<(Variable, String)>) -> Vec<(Variable, String)> {
    let mut index = 0;
    while index + 1 < fields.len() {
        let ((variable, after), later) = (&fields[index], &fields[index + 1..]);
        let other_text =
            between_spaces(later).iter().position(|(other, _)| other.kind == Kind::Text);
        let (count, kind) = match other_text {
            Some(distance) if variable.kind == Kind::Text && after == " " => {
                (distance + 1, Kind::Text)
            }
            _ if after.is_empty() && mark_of(later[0].0.kind).is_none() => (1, variable.kind),
            _ => {
                index += 1;
                continue;
            }
        };
        fields.drain(index..index + count);
        let kind = if kind == Kind::Text { kind } else { Kind::Word };
        fields[index].0 = Variable { kind, ..Variable::unnamed() };
    }
    fields
}

/// The first of `fields` up to the one that more than a space follows.
fn between_spaces(fields: &[(Variable, String)]) -> &[(Variable, String)] {
    let last = fields.iter().position(|(_, after)| !matches!(&**after, " " | ""));
    &fields[..last.map_or(fields.len(), |last| last + 1)]
}

/// The byte that values of this kind start with.
fn mark_of(kind: Kind) -> Option<u8> {
    match kind {
        Kind::Target | Kind::Path => Some(b'/'),
        Kind::MarkedQuery => Some(b'?'),
        _ => None,
    }
}

/// These checks catch a line, or a whole file, that another template has written.
#[inline]
fn can_be(kind: Kind, field: &[u8]) -> bool {
    match kind {
        Kind::Status => is_status(field),
        Kind::Target | Kind::Path => {
            matches!(field, [] | [b'/', ..] | b"-" | b"*") || is_absolute(field)
        }
        _ => true,
    }
}

impl End {
    fn of(variable: &Variable, after: &str, later: &[(Variable, String)]) -> Self {
        let spaces_in = |text: &str| text.matches(' ').count();
        match (variable.kind, after, later.first()) {
            (_, "", Some((next, after_next))) => Self::Mark {
                mark: mark_of(next.kind).unwrap_or(b'/'),
                next: after_next.clone().into(),
                has_dash: next.has_dash,
                then: later.get(1).map_or(Kind::Word, |(then, _)| then.kind),
            },
            (_, "", None) => Self::Last,
            (Kind::Text, " ", Some(_)) => {
                let between = between_spaces(later);
                let (anchor, before_anchor) =
                    (&between[between.len() - 1].1, &between[..between.len() - 1]);
                let own: usize = between.iter().map(|(other, _)| spaces_in(&other.example)).sum();
                let separators: usize =
                    before_anchor.iter().map(|(_, after)| spaces_in(after)).sum();
                Self::Back { anchor: anchor.clone().into(), spaces: 1 + own + separators }
            }
            (_, " ", _) if variable.common_name == Some("time") => {
                Self::Words(1 + spaces_in(&variable.example))
            }
            (Kind::Addresses, " ", _) => Self::List,
            (Kind::Addresses, ":", _) => Self::Port,
            _ if after.starts_with('"') => Self::Quote,
            (Kind::Request | Kind::Target | Kind::Path, _, Some((next, _)))
                if matches!(next.kind, Kind::Status | Kind::Protocol | Kind::MarkedQuery) =>
            {
                Self::Before(next.kind)
            }
            _ => Self::After { occurrences: variable.example.matches(after).count() },
        }
    }
}

impl TemplateField {
    /// The length of the field that `rest` starts with. The text after it is there too.
    #[inline]
    fn length(&self, rest: &[u8]) -> Option<usize> {
        let mut places = occurrences(&self.after, rest);
        match &self.end {
            End::After { occurrences } => places.nth(*occurrences),
            End::Before(next) => place_before(*next, &self.after, rest),
            End::Quote => places.find(|&quote| !is_escaped(&rest[..quote])),
            // nginx parts the upstreams of several attempts by ", " or " : ".
            End::List => places.find(|&space| {
                !matches!(rest[..space], [.., b','] | [.., b' ', b':'])
                    && !rest[space..].starts_with(b" : ")
            }),
            End::Port => {
                let in_address =
                    |byte: &&u8| byte.is_ascii_alphanumeric() || b".:-[]".contains(byte);
                memchr::memrchr(b':', &rest[..rest.iter().take_while(in_address).count()])
            }
            End::Words(count) => {
                places.filter(|&space| !matches!(rest[..space], [] | [.., b' '])).nth(count - 1)
            }
            End::Mark { mark, next, then, has_dash } => {
                let both = place_before(*then, next, rest).unwrap_or(rest.len());
                let dash = usize::from(*has_dash && rest[..both].ends_with(b"-"));
                Some(memchr::memchr(*mark, &rest[..both]).unwrap_or(both - dash))
            }
            End::Back { anchor, spaces } => {
                let end = if anchor.is_empty() {
                    rest.len()
                } else {
                    occurrences(anchor, rest).next()?
                };
                memchr::memrchr_iter(b' ', &rest[..end]).nth(spaces - 1)
            }
            End::Last => match self.variable.kind {
                Kind::Word | Kind::Status | Kind::Protocol if self.variable.example.is_empty() => {
                    Some(memchr::memchr(b' ', rest).unwrap_or(rest.len()))
                }
                _ => Some(rest.trim_ascii_end().len()),
            },
        }
    }
}

/// The first `separator` that a value of this kind follows, or else the first of all.
fn place_before(kind: Kind, separator: &[u8], line: &[u8]) -> Option<usize> {
    let precedes_value = |&at: &usize| {
        let value = &line[at + separator.len()..];
        match kind {
            Kind::Status => value.iter().take_while(|byte| byte.is_ascii_digit()).count() == 3,
            Kind::Protocol => value.starts_with(b"HTTP/"),
            Kind::MarkedQuery => matches!(value, [] | [b'?', ..]) || value.starts_with(separator),
            _ => true,
        }
    };
    occurrences(separator, line)
        .find(precedes_value)
        .or_else(|| occurrences(separator, line).next())
}

/// Where `text` occurs in `line`. An empty one occurs nowhere.
#[inline]
fn occurrences(text: &[u8], line: &[u8]) -> impl Iterator<Item = usize> {
    let (first, line) = text.first().map_or((0, &[][..]), |&first| (first, line));
    // Texts are a byte or two, so a loop is quicker than a call to compare them.
    let follows = move |&at: &usize| {
        line.len() - at >= text.len()
            && text.iter().zip(&line[at..]).all(|(one, other)| one == other)
    };
    memchr::memchr_iter(first, line).filter(follows)
}

#[inline]
fn is_escaped(before: &[u8]) -> bool {
    before.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
