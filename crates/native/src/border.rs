//! What each call from another language needs: a plan from text, and no panic.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use urlslice_columns::{Error, Spec};

/// Why a call from another language has failed.
#[derive(Debug)]
pub enum Failure {
    /// The caller can put it right.
    Refused(Error),
    /// The message of a panic.
    Bug(String),
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => error.fmt(f),
            Self::Bug(message) => write!(f, "this is a bug in urlslice: {message}"),
        }
    }
}

/// Runs `work`, and turns a panic into an error. One that reached the caller would end its process.
///
/// # Errors
/// Those of `work`, and a panic.
#[inline]
pub fn without_panic<T, E: From<Failure>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    // Plans do not change as they are applied, so a panic leaves none half changed.
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Failure::Bug(message.to_owned()).into())
    })
}

/// Reads a spec from its serialised form. One that names no column gives the URL, so a test needs none.
///
/// # Errors
/// If that is no JSON object of options.
pub fn parse_spec(json: &[u8]) -> Result<Spec, Error> {
    let unreadable = |error| Error::Usage(format!("the plan cannot be read: {error}"));
    let mut spec: Spec = serde_json::from_slice(json).map_err(unreadable)?;
    if spec.command.is_none() && spec.template.is_none() && spec.fields.is_empty() {
        spec.fields.push("url".into());
    }
    Ok(spec)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let outcome = without_panic::<(), Failure>(|| panic!("row {}", std::hint::black_box(7)));
        assert_eq!(outcome.unwrap_err().to_string(), "this is a bug in urlslice: row 7");
    }
}
