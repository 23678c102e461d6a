//! Formats in which a record has any number of URLs, and the links in the records of other formats.

mod columns;
mod document;
mod expansion;
mod markup;
mod page;
mod rows;

mod text;
mod wat;

pub(crate) use expansion::{Expansion, LinkSource};
pub(crate) use markup::{HTML, SITEMAP, is_html, is_sitemap};
pub(crate) use text::TEXT;
