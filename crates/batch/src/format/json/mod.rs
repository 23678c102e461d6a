//! JSON Lines and JSON documents, whose records are read alike.

mod document;
mod envelope;
mod framer;
mod layouts;
mod lines;
pub(super) mod members;
mod recipe;
mod scanner;
mod selection;

pub(super) use document::JSON;
pub(super) use envelope::key_of_records;
pub(super) use lines::{JSONL, is_like as is_like_lines};
