//! Sets of byte strings that stay small and quick with many millions of members.

mod arena;
mod filter;
mod fingerprints;
mod set;
mod shards;
mod short_key;
mod table;

pub(crate) use arena::{Arena, EntryId, Key};
pub(crate) use filter::HashFilter;
pub(crate) use fingerprints::{Fingerprint, FingerprintCounts, Fingerprinter};
pub(crate) use set::{KeySet, KeySetBuilder};
pub(crate) use shards::Shards;
pub(crate) use short_key::{ShortCounts, ShortKey};
pub(crate) use table::{KeyTable, hash};
