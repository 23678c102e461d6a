//! Lists with a URL, a host or a rule on each line.

pub(super) mod adblock;
pub(super) mod hosts;
pub(crate) mod plain;
