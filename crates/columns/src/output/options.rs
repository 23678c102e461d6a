//! The options and the sinks that every output format receives.

use std::path::PathBuf;

use super::compression::Compression;
use super::packing::Sink;
use crate::bind::{BoundPlan, Heading};

pub(crate) enum Files<'a> {
    One(Sink<'a>),
    /// Those of a partition, and the folder for a temporary file.
    Parts(Vec<Sink<'a>>, #[cfg_attr(not(feature = "arrays"), expect(dead_code))] PathBuf),
}

/// What one output is to hold.
#[derive(Clone, Copy)]
pub(super) struct Content<'a> {
    pub plan: &'a BoundPlan,
    /// The plan's, with the types that a binary format needs to know.
    #[cfg_attr(not(feature = "arrays"), expect(dead_code))]
    pub headings: &'a [Heading],
    pub options: &'a Options,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub compression: Option<Compression>,
    pub header: Option<bool>,
    pub null: String,
    pub formula_guard: bool,
    pub is_terminal: bool,
    pub is_aligned: bool,
    pub width: Option<usize>,
}
