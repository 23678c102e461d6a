//! What WARC and ARC share: records that have a head, and content of a length that the head states.
//!
//! The [`walk`] finds the records, even where a length is wrong. An [`ArchiveFormat`] parses their
//! headers and makes rows of them.

mod archive_format;
mod content;
mod extracts;
mod http;
mod pages;
mod walk;
mod window;

pub(crate) use archive_format::{ArchiveFormat, Head, Search};
pub(crate) use content::FALSE_LENGTH;
pub(crate) use extracts::{Extracts, Flaw, Keeper};
pub(crate) use http::{MAX_HEAD_BYTES, Response, media_type};
pub(crate) use pages::{Stored, WANTED_BYTES};
pub(crate) use walk::Walk;
pub(crate) use window::Rest;
