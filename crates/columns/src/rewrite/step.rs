//! What a rewrite is, and the settings that it is made from.

use urlslice_batch::{Block, Message};
use urlslice_core::{Kernel, Reading};

use crate::data::{Texts, Urls};
use crate::error::Error;

/// The rewrites that a plan asks for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rewriting {
    pub base: Option<String>,
    pub base_column: Option<String>,
}

impl Rewriting {
    pub fn has_base(&self) -> bool {
        self.base.is_some() || self.base_column.is_some()
    }
}

/// What a rewrite may ask of the run that it is prepared for.
pub(super) struct Needs<'a> {
    pub kernel: Kernel,
    /// The input's columns that are read beside the URL.
    pub columns: &'a mut Vec<String>,
}

impl Needs<'_> {
    /// Has a column read, and returns its index for [`Block::kept`].
    pub fn column(&mut self, name: &str) -> usize {
        self.columns.push(name.to_owned());
        self.columns.len() - 1
    }
}

pub(super) trait Rewrite: Send + Sync {
    /// The new text of each of a block's URLs, or null.
    fn apply(&self, urls: &Urls<'_>, block: &Block<'_>) -> Result<Texts<'static>, Error>;

    /// How that text is to be split, if the old one was in `reading`.
    fn reading_after(&self, reading: Reading) -> Reading;

    /// What the user should know, after the last block.
    fn hint(&self) -> Option<Message>;
}
