//! Steps that change a URL after it is split. Each has a file, and a line in the [`chain`]'s table.

mod base;
#[cfg(feature = "browser")]
mod browser;
mod chain;
mod default_scheme;
mod edit;
mod redaction;
mod refang;
mod resolve;
mod rewritten;
mod secrets;
mod step;
mod unwrap;

pub(crate) use chain::{Chain, RewriteResult};
pub(crate) use redaction::Uncovered;
pub(crate) use rewritten::Rewritten;
pub(crate) use secrets::SecretScrubber;
pub(crate) use step::{Resolver, Rewriting};
