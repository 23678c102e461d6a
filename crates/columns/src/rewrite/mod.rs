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
mod scrubber;
mod step;
mod unwrap;

pub(crate) use chain::{Chain, RewriteResult};
pub(crate) use rewritten::Rewritten;
pub(crate) use scrubber::SecretScrubber;
pub(crate) use step::{Resolver, Rewriting};
