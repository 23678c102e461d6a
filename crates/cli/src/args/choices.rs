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

pub(super) fn reading() -> impl TypedValueParser<Value = Reading> {
    one_of(vec![
        ("web", Reading::Web),
        ("reference", Reading::Reference),
        ("target", Reading::Target),
    ])
}
