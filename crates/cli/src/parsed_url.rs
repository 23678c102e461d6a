//! One URL, whose fields can be had without an extractor.

use std::borrow::Cow;
use std::ops::Deref;

use urlslice_core::{Reading, Tokenizer, Url};
use urlslice_parts::{Extractor, Field, Value};

/// A URL that has been split. It never fails to parse: a part that is not there is `None`.
///
/// It dereferences to a [`Url`], which has the raw parts: [`scheme`](Url::scheme),
/// [`host`](Url::host), [`path`](Url::path) and so on. A field is borrowed from the URL wherever it
/// stands there as it is, so any number can be held at once.
#[derive(Clone, Copy, Debug)]
pub struct ParsedUrl<'a> {
    url: Url<'a, str>,
    reading: Reading,
}

/// Parses a URL as a list or a referrer has it, where `example.com/a` has a host.
pub fn parse(url: &str) -> ParsedUrl<'_> {
    ParsedUrl::new(url, Reading::Web)
}

/// Parses the target of a request, as a log has it, where `//a/b` is a path.
pub fn parse_target(target: &str) -> ParsedUrl<'_> {
    ParsedUrl::new(target, Reading::Target)
}

impl<'a> ParsedUrl<'a> {
    fn new(text: &'a str, reading: Reading) -> Self {
        Self { url: Tokenizer::new().reading(reading).split(text), reading }
    }

    /// The host in lower case and ASCII, without brackets or a last dot.
    pub fn hostname(&self) -> Option<Cow<'a, str>> {
        self.field(&Field::Hostname)
    }

    /// The name that is registered under a public suffix, such as `example.co.uk`.
    pub fn domain(&self) -> Option<Cow<'a, str>> {
        self.field(&Field::Domain)
    }

    /// The decoded value of the first query pair with this key.
    pub fn param(&self, key: &str) -> Option<Cow<'a, str>> {
        self.field(&Field::Param(key.into()))
    }

    /// Any field, with a number or a truth value as text.
    ///
    /// ```
    /// let url = urlslice::parse("https://example.org/report.PDF");
    /// assert_eq!(url.field(&urlslice::Field::EffectivePort).as_deref(), Some("443"));
    /// ```
    pub fn field(&self, field: &Field) -> Option<Cow<'a, str>> {
        let (text, mut extractor) = (self.url.text(), Extractor::default().reading(self.reading));
        match extractor.get(field, &self.url.to_bytes()) {
            Value::Null => None,
            Value::Integer(number) => Some(number.to_string().into()),
            Value::Boolean(truth) => Some(truth.to_string().into()),
            Value::Text(value) => {
                // The value is either a slice of the URL, or in the extractor's own buffer.
                let start = value.as_ptr().addr().checked_sub(text.as_ptr().addr());
                let slice = start.and_then(|start| text.get(start..start + value.len()));
                Some(
                    slice.map_or_else(
                        || String::from_utf8_lossy(value).into_owned().into(),
                        Cow::from,
                    ),
                )
            }
        }
    }
}

impl<'a> Deref for ParsedUrl<'a> {
    type Target = Url<'a, str>;

    fn deref(&self) -> &Self::Target {
        &self.url
    }
}
