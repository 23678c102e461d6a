//! The result of a first look.

use super::frequent::Top;
use super::lengths::Lengths;
use crate::report::Report;

/// What [`summarize`](crate::summarize) has seen. Only a [`Top`] can be an estimate.
#[derive(Debug)]
#[non_exhaustive]
pub struct Overview {
    /// Formats, columns, the numbers of all, null and malformed rows, and any warnings.
    pub report: Report,
    /// URLs whose field `valid` is false.
    pub invalid: u64,
    /// URLs that hold a `%`.
    pub escaped: u64,
    /// `None` if there is no URL.
    pub lengths: Option<Lengths>,
    /// The most frequent schemes, in lower case.
    pub schemes: Top,
    /// The most frequent values of the field `domain`.
    pub domains: Top,
    /// The most frequent values of the field `extension`.
    pub extensions: Top,
    /// The most frequent query keys, decoded, and counted once for each pair.
    pub query_keys: Top,
}
