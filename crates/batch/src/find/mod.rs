//! Finds the URLs in prose, pages and sitemaps. It knows no file and no row.

pub(crate) mod body;
pub(crate) mod charset;
pub(crate) mod html;
mod links;
pub(crate) mod sitemap;
pub(crate) mod text;

pub(crate) use links::{Finder, Link, Links, MAX_PAGE_BYTES};
