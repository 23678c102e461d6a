//! Divides rows by the hash of a key, in the same way on every machine and in every release.

use twox_hash::XxHash3_64;

use super::name::Name;
use crate::error::Error;

/// The files of more parts would need too much memory for their buffers.
const MAX_PARTS: u64 = 1024;

/// A key's shard among `count`. Null counts as empty.
#[inline]
fn shard_of(key: Option<&[u8]>, count: u64) -> u64 {
    XxHash3_64::oneshot(key.unwrap_or_default()) % count
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Reads `FIELD=I/N`.
    pub(super) fn parse(text: &str) -> Result<(Name, Self), Error> {
        let parsed = text.rsplit_once('=').and_then(|(key, numbers)| {
            let (index, count) = numbers.split_once('/')?;
            Some((
                Name::of_any(key.into()),
                Self { index: index.parse().ok()?, count: count.parse().ok()? },
            ))
        });
        parsed.filter(|(_, shard)| shard.index < shard.count).ok_or_else(|| {
            Error::Usage(format!(
                "'{text}' is no shard; write FIELD=I/N with I from 0 to N-1, as in canonical=0/100"
            ))
        })
    }

    #[inline]
    pub fn has(self, key: Option<&[u8]>) -> bool {
        shard_of(key, self.count) == self.index
    }
}

/// All shards of a key at once.
#[derive(Clone, Debug)]
pub(crate) struct Partition {
    pub key: Name,
    pub parts: usize,
}

impl Partition {
    /// Reads `FIELD=N`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let parsed =
            text.rsplit_once('=').and_then(|(key, parts)| Some((key, parts.parse().ok()?)));
        match parsed.filter(|(_, parts)| (1..=MAX_PARTS).contains(parts)) {
            Some((key, parts)) => Ok(Self { key: Name::of_any(key.into()), parts: parts as usize }),
            None => Err(Error::Usage(format!(
                "'{text}' is no partition; write FIELD=N with N from 1 to {MAX_PARTS}, as in hostname=256"
            ))),
        }
    }

    #[inline]
    pub fn part_of(&self, key: Option<&[u8]>) -> u16 {
        shard_of(key, self.parts as u64) as u16
    }
}
