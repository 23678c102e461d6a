//! Formats in which a record has any number of URLs, and the links in the records of other formats.

mod columns;
mod document;
mod expansion;
mod markup;
mod page;
mod rows;
mod standalone;
mod text;
mod wat;

pub use columns::LINK_COLUMNS;
pub(crate) use expansion::{CONTENT_COLUMNS, Expansion, LinkSource};
pub(crate) use markup::{HTML, SITEMAP, is_html, is_sitemap};
pub(crate) use text::TEXT;
