//! Finds the URLs in prose, HTML pages, sitemaps and feeds. It knows nothing of files or rows.
//!
//! This crate serves `urlslice-batch`, and has no stable API of its own. To find links, use that
//! crate's `Reader`.
#![doc(hidden)]

pub mod charset;
pub mod html;
mod links;
pub mod sitemap;
pub mod text;
mod xml_base;

pub use links::{Finder, Link, Links, MAX_PAGE_BYTES};
