//! What a rewrite is, and the settings that it is made from.

use urlslice_batch::{Block, Message};
use urlslice_core::{Kernel, Reading, Url};
use urlslice_parts::{Editor, Extractor};

use crate::data::{TextsBuilder, Urls};

/// The rewrites that a plan asks for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rewriting {
    pub refang: bool,
    pub default_scheme: Option<String>,
    pub base: Option<String>,
    pub base_column: Option<String>,
    pub as_browser: bool,
    pub unwrap: bool,
    pub editor: Editor,
    /// Does only the editor's redacting, if there is any.
    pub redactor: Option<Editor>,
}

impl Rewriting {
    pub fn has_base(&self) -> bool {
        self.base.is_some() || self.base_column.is_some()
    }

    pub fn has_more_than_base(&self) -> bool {
        self.refang
            || self.default_scheme.is_some()
            || self.as_browser
            || self.unwrap
            || !self.editor.is_empty()
    }
}

/// What a rewrite may ask of the run that it is prepared for.
pub(super) struct Needs<'a> {
    pub kernel: Kernel,
    pub extractor: &'a Extractor,
    /// The input's columns that are read beside the URL.
    pub columns: &'a mut Vec<String>,
    /// Those before it may be read with their types.
    pub first_own_column: usize,
}

impl Needs<'_> {
    /// Has a column read, and returns its index for [`Block::kept`].
    pub fn column(&mut self, name: &str) -> usize {
        let asked = self.first_own_column..self.columns.len();
        asked.into_iter().find(|&index| self.columns[index] == name).unwrap_or_else(|| {
            self.columns.push(name.to_owned());
            self.columns.len() - 1
        })
    }
}

/// Whether a row is a link in a page, which is read as a browser does without being asked.
#[inline]
pub(crate) fn is_for_browser(block: &Block<'_>, row: usize) -> bool {
    cfg!(feature = "browser") && block.link(row).is_some_and(|link| link.is_for_browser)
}

pub(super) trait Rewrite: Send + Sync {
    fn apply(&self, urls: &Urls<'_>, block: &Block<'_>) -> Changes;

    /// What the user should know, after the last block.
    fn hint(&self) -> Option<Message> {
        None
    }
}

/// The rows that a rewrite changes, in order, each with its new text or null.
pub(super) struct Changes {
    pub rows: Vec<u32>,
    pub texts: TextsBuilder,
    /// How those texts are to be split.
    pub reading: Reading,
}

impl Changes {
    pub fn new(reading: Reading) -> Self {
        Self { rows: Vec::new(), texts: TextsBuilder::default(), reading }
    }

    /// `rewrite` sees each URL that is not null. It fills an empty buffer and returns `true`, if
    /// that URL changes.
    #[inline]
    pub fn of_each(
        urls: &Urls<'_>,
        mut rewrite: impl FnMut(&Url<'_>, &mut Vec<u8>) -> bool,
    ) -> Self {
        let (mut changes, mut buffer) = (Self::new(urls.reading), Vec::new());
        urls.for_each(|row, url| {
            buffer.clear();
            if rewrite(url, &mut buffer) {
                changes.push(row, Some(&buffer));
            }
        });
        changes
    }

    #[inline]
    pub fn push(&mut self, row: usize, text: Option<&[u8]>) {
        self.rows.push(row as u32);
        self.texts.push(text);
    }
}
