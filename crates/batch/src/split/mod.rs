//! Turns an input into jobs. This is the only part of a run that is serial for each input, so it
//! leaves loading and parsing to the workers wherever it can.

mod bind;
mod framing;
mod job;
#[cfg(feature = "compression")]
mod members;
mod open;
mod plain;
mod source;
mod supply;

pub(crate) use job::{Job, Work};
pub(crate) use open::{Context, Opening, open, peek};
pub(crate) use source::Source;
pub(crate) use supply::{Loader, Piece};
