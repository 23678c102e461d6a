//! Why a setting was refused.

use std::fmt;

/// A setting that cannot be used. No URL's content is ever an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No field has this name.
    #[non_exhaustive]
    UnknownField {
        /// The name as given.
        name: String,
        /// The field whose name is most like it, or an empty string if none is near.
        nearest: &'static str,
    },
    /// What follows `segment:` is no position.
    BadSegment(String),
    /// No charset has this name.
    UnknownCharset(String),
    /// These cannot separate query pairs.
    BadSeparators(String),
    /// The text is no Public Suffix List, for this reason.
    BadSuffixList(String),
    /// A part cannot be edited so, for this reason.
    BadEdit(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownField { name, nearest: "" } => write!(f, "there is no field '{name}'"),
            Self::UnknownField { name, nearest } => {
                write!(f, "there is no field '{name}'; the nearest is '{nearest}'")
            }
            Self::BadSegment(position) => {
                write!(f, "'segment:{position}' needs a position: 1 is the first, -1 the last")
            }
            Self::UnknownCharset(name) => {
                write!(f, "there is no charset '{name}'; choose auto, utf8 or latin1")
            }
            Self::BadSeparators(text) => write!(f, "the separators '{text}' are not all ASCII"),
            Self::BadEdit(reason) => f.write_str(reason),
            Self::BadSuffixList(reason) => write!(f, "not a Public Suffix List: {reason}"),
        }
    }
}

impl std::error::Error for Error {}
