//! Web archives and their indexes.

pub(super) mod body;
pub(super) mod records;
mod zipnum;

pub(super) mod arc;
pub(super) mod cdx;
pub(super) mod cdxj;
pub(super) mod warc;
