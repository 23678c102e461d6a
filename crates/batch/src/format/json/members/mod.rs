//! Picks members out of JSON objects: with vectors where that is sure, and else with serde.

mod cursor;
mod edit_sites;
mod keys;
mod leads;
mod quick;
mod reference;
mod strings;
mod wanted;

pub(crate) use edit_sites::{site_within, string_site};
pub(crate) use keys::keys_in;
pub(crate) use quick::{QuickMembers, QuickReader};
pub(crate) use reference::{Members, text_of};
pub(crate) use wanted::WantedMembers;
