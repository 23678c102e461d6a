//! What WARC and ARC share: records that have a head, and content of a length that the head states.
//!
//! The [`walk`] finds the records, also where a length is false. A [`Layout`] says how their heads
//! look, and makes rows of them.

mod content;
mod extracts;
mod http;
mod layout;
mod pages;
mod walk;
mod window;

pub(super) use content::FALSE_LENGTH;
pub(super) use extracts::{Extracts, Flaw, Keeper};
pub(super) use http::{MAX_HEAD_BYTES, Response, media_type};
pub(super) use layout::{Head, Layout, Search};
pub(super) use pages::{Stored, WANTED_BYTES};
pub(super) use walk::Walk;
pub(super) use window::Rest;
