//! What a rewrite is, and the settings that it is made from.

use urlslice_batch::{Block, Message};
use urlslice_core::{Kernel, Part, Reading, Url};
use urlslice_parts::{Editor, Extractor};

use crate::data::{TextsBuilder, Urls};
use crate::error::Error;
use crate::spec::{Spec, part_named};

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
    /// The spec's lists of keys must be written out.
    pub fn new(spec: &Spec, as_browser: bool) -> Result<Self, Error> {
        let mut editor = (Self::editor_of_parts(spec)?.drop_tracking(spec.drop_tracking))
            .drop_params(&spec.drop_param)
            .sort_params(spec.sort_params);
        if let Some(keys) = &spec.redact {
            editor = editor.redact(keys);
        }
        Ok(Self {
            refang: spec.refang,
            default_scheme: spec.default_scheme.clone(),
            base: spec.base.clone(),
            base_column: spec.base_column.clone(),
            as_browser,
            unwrap: spec.unwrap,
            editor,
            redactor: spec.redact.as_ref().map(|keys| Editor::default().redact(keys)),
        })
    }

    /// Fails if a scheme or a part is wrong.
    pub fn check(spec: &Spec) -> Result<(), Error> {
        if let Some(name) = &spec.default_scheme {
            Editor::default().set(Part::Scheme, name)?;
        }
        Self::editor_of_parts(spec).map(drop)
    }

    fn editor_of_parts(spec: &Spec) -> Result<Editor, Error> {
        let mut editor = Editor::default();
        for (name, text) in &spec.set {
            editor = match name.strip_prefix("param:") {
                Some(key) => editor.set_param(key, text)?,
                None => editor.set(part_named(name)?, text)?,
            };
        }
        spec.drop.iter().try_fold(editor, |editor, name| Ok(editor.drop(part_named(name)?)?))
    }

    /// Whether a browser is to read the URLs, and finds none in the base.
    pub fn has_bad_base(&self) -> bool {
        #[cfg(feature = "browser")]
        if let Some(base) = self.base.as_ref().filter(|_| self.as_browser) {
            return urlslice_parts::Browser::default().read(base.as_bytes(), None).is_none();
        }
        false
    }

    pub fn resolvers(&self) -> Resolvers {
        let by_base = if self.has_base() { Resolver::Rfc3986 } else { Resolver::None };
        Resolvers { usual: if self.as_browser { Resolver::Browser } else { by_base } }
    }

    pub fn has_base(&self) -> bool {
        self.base.is_some() || self.base_column.is_some()
    }

    /// Whether a result's head follows from that of its URL. It does if at most a browser reads it.
    pub fn keeps_to_heads(&self) -> bool {
        !self.has_base() && !Self { as_browser: false, ..self.clone() }.has_more_than_base()
    }

    pub fn has_more_than_base(&self) -> bool {
        self.refang
            || self.default_scheme.is_some()
            || self.as_browser
            || self.unwrap
            || !self.editor.is_empty()
    }
}

/// What a rewrite is given by the run that it is prepared for.
pub(super) struct Tools<'a> {
    pub kernel: Kernel,
    pub extractor: &'a Extractor,
    /// The index for [`Block::kept`] of the column that holds the bases.
    pub base_column: Option<usize>,
    /// Nothing after the authority of a result is read.
    #[cfg_attr(not(feature = "browser"), expect(dead_code))]
    pub heads_only: bool,
}

/// The rules by which one row's URL is resolved against its base.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resolver {
    /// It has no base, and stays as it is.
    None,
    Rfc3986,
    /// The WHATWG URL Standard, which also applies without a base.
    Browser,
}

/// Tells each row's [`Resolver`], by the plan's settings and the row's kind of link.
#[derive(Clone, Copy)]
pub(crate) struct Resolvers {
    /// That of a row which is no link in a page.
    usual: Resolver,
}

impl Resolvers {
    #[inline]
    pub fn of(self, block: &Block<'_>, row: usize) -> Resolver {
        match block.link(row).filter(|link| link.is_in_page) {
            Some(link) if link.is_for_browser && cfg!(feature = "browser") => Resolver::Browser,
            Some(_) if self.usual == Resolver::None => Resolver::Rfc3986,
            _ => self.usual,
        }
    }

    /// Whether any row of the block has a resolver that passes `test`.
    pub fn any(self, block: &Block<'_>, test: impl Fn(Resolver) -> bool) -> bool {
        match block.has_links() {
            true => (0..block.len()).any(|row| test(self.of(block, row))),
            false => test(self.usual),
        }
    }
}

pub(super) trait Rewrite: Send + Sync {
    fn apply(&self, urls: &Urls<'_>, block: &Block<'_>) -> Changes;

    /// What the user should know, after the last block.
    fn hint(&self) -> Option<Message> {
        None
    }
}

/// The rows that a rewrite changes, in order, each with its new text or null.
#[derive(Default)]
pub(super) struct Changes {
    pub rows: Vec<u32>,
    pub texts: TextsBuilder,
    /// How each of those texts is to be split.
    pub readings: Vec<Reading>,
}

impl Changes {
    /// `rewrite` sees each URL that is not null. It fills an empty buffer and returns `true`, if
    /// that URL changes.
    #[inline]
    pub fn of_each(
        urls: &Urls<'_>,
        mut rewrite: impl FnMut(&Url<'_>, &mut Vec<u8>) -> bool,
    ) -> Self {
        let (mut changes, mut buffer) = (Self::default(), Vec::new());
        urls.for_each(|row, url| {
            buffer.clear();
            if rewrite(url, &mut buffer) {
                changes.push(row, Some(&buffer), urls.reading(row));
            }
        });
        changes
    }

    #[inline]
    pub fn push(&mut self, row: usize, text: Option<&[u8]>, reading: Reading) {
        self.push_with(row, reading, |out| text.map(|text| out.extend_from_slice(text)).is_some());
    }

    /// The new text is what `write` appends, or null if that returns `false`.
    #[inline]
    pub fn push_with(
        &mut self,
        row: usize,
        reading: Reading,
        write: impl FnOnce(&mut Vec<u8>) -> bool,
    ) {
        self.rows.push(row as u32);
        self.readings.push(reading);
        self.texts.push_with(write);
    }
}
