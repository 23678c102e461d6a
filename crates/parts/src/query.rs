//! Splits a query into its keys and values.

use std::str::FromStr;

use urlslice_core::{ByteSet, Kernel};

use crate::Error;

/// The bytes that separate query pairs: `&`, and those of the string that this is parsed from.
#[derive(Clone, Debug)]
pub struct Separators([ByteSet; 2]);

/// What ends a key, or shows that it must be decoded.
const ENDS_OF_PLAIN_KEYS: ByteSet = ByteSet::of(b"=%+");

static AMPERSAND: Separators = Separators([ByteSet::of(b"&"), ENDS_OF_PLAIN_KEYS]);

impl Separators {
    pub(crate) fn set(&self) -> &ByteSet {
        &self.0[0]
    }

    /// The separators and [`ENDS_OF_PLAIN_KEYS`], for one call of [`Kernel::masks`].
    pub(crate) fn with_ends_of_plain_keys(&self) -> &[ByteSet; 2] {
        &self.0
    }

    /// As [`pairs`], with these separators.
    pub fn pairs<'q>(&self, mut query: &'q [u8]) -> impl Iterator<Item = (&'q [u8], &'q [u8])> {
        let kernel = Kernel::best();
        std::iter::from_fn(move || {
            while !query.is_empty() {
                let end = kernel.find(&self.0[0], query).unwrap_or(query.len());
                let piece = &query[..end];
                query = query.get(end + 1..).unwrap_or_default();
                match piece.iter().position(|&byte| byte == b'=') {
                    Some(equals) => return Some((&piece[..equals], &piece[equals + 1..])),
                    None if !piece.is_empty() => return Some((piece, &piece[end..])),
                    None => {}
                }
            }
            None
        })
    }
}

impl Default for Separators {
    fn default() -> Self {
        AMPERSAND.clone()
    }
}

impl FromStr for Separators {
    type Err = Error;

    fn from_str(more: &str) -> Result<Self, Error> {
        if !more.is_ascii() {
            return Err(Error::BadSeparators(more.to_owned()));
        }
        Ok(Self([ByteSet::of(format!("&{more}").as_bytes()), ENDS_OF_PLAIN_KEYS]))
    }
}

/// A query's keys and values in order, not yet decoded. Empty pieces are skipped, and a key with
/// no `=` has an empty value.
///
/// ```
/// let pairs: Vec<_> = urlslice_parts::pairs(b"a=1=2&&flag").collect();
/// assert_eq!(pairs, [(&b"a"[..], &b"1=2"[..]), (b"flag", b"")]);
/// ```
pub fn pairs(query: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    AMPERSAND.pairs(query)
}
