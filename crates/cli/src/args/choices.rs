//! Flags that take one of a few names.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use urlslice_core::Reading;

/// Takes one of these names, which also appear in help and completions.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<(&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(move |given| {
        choices
            .iter()
            .find(|(name, _)| *name == given)
            .map(|&(_, choice)| choice)
            .ok_or("no such choice")
    })
}

/// What `--as` chooses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadAs {
    Split(Reading),
    /// A rewrite, after splitting in the format's own reading.
    Browser,
}

impl ReadAs {
    pub fn reading(self) -> Option<Reading> {
        if let Self::Split(reading) = self { Some(reading) } else { None }
    }
}

pub(super) fn reading() -> impl TypedValueParser<Value = ReadAs> {
    one_of(vec![
        ("web", ReadAs::Split(Reading::Web)),
        ("reference", ReadAs::Split(Reading::Reference)),
        ("target", ReadAs::Split(Reading::Target)),
        ("browser", ReadAs::Browser),
    ])
}
