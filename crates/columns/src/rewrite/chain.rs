//! The one table of rewrites, and their application to a block.

use urlslice_batch::{Block, Message};
use urlslice_core::Kernel;
use urlslice_parts::Extractor;

#[cfg(feature = "browser")]
use super::browser;
use super::edit::Edit;
use super::redaction::{Redaction, Uncovered};
use super::rewritten::Rewritten;
use super::secrets::SecretScrubber;
use super::step::{Resolvers, Rewrite, Rewriting, Tools};
use super::{default_scheme, refang, resolve, unwrap};
use crate::data::Urls;
use crate::error::Error;

/// Gives `None` if the rewrite cannot be needed.
type Prepare = fn(&Rewriting, &Tools<'_>) -> Option<Box<dyn Rewrite>>;

/// Those that find the URL which is meant, in the order in which they run. The edits follow.
const REWRITES: &[Prepare] = &[
    refang::prepare,
    default_scheme::prepare,
    resolve::prepare,
    #[cfg(feature = "browser")]
    browser::prepare,
    unwrap::prepare,
    #[cfg(feature = "browser")]
    browser::prepare_after_unwrapping,
];

/// The rewrites of one run.
pub(crate) struct Chain {
    steps: Vec<Box<dyn Rewrite>>,
    edit: Option<Edit>,
    redaction: Option<Redaction>,
    kernel: Kernel,
    pub resolvers: Resolvers,
}

/// Each is `None` if it would equal the input.
#[derive(Default)]
pub(crate) struct RewriteResult {
    pub result: Option<Rewritten>,
    /// The input as it may be shown.
    pub redacted: Option<Rewritten>,
    /// In the order of their rows.
    pub uncovered: Vec<Uncovered>,
}

impl Chain {
    /// `base_column` is the index of the bases among the kept columns.
    pub fn new(
        settings: &Rewriting,
        kernel: Kernel,
        extractor: &Extractor,
        base_column: Option<usize>,
        heads_only: bool,
    ) -> Self {
        let tools = Tools { kernel, extractor, base_column, heads_only };
        Self {
            steps: REWRITES.iter().filter_map(|prepare| prepare(settings, &tools)).collect(),
            edit: (!settings.editor.is_empty()).then(|| Edit::new(&settings.editor, &tools)),
            redaction: settings
                .redactor
                .as_ref()
                .map(|editor| Redaction(Edit::new(editor, &tools))),
            kernel,
            resolvers: settings.resolvers(),
        }
    }

    pub fn redacts(&self) -> bool {
        self.redaction.is_some()
    }

    /// There if the run redacts.
    pub fn scrubber(&self) -> Option<SecretScrubber> {
        Some(SecretScrubber::new(self.redaction.as_ref()?.0.editors().plain()))
    }

    pub fn hint(&self) -> Option<Message> {
        self.steps.iter().find_map(|step| step.hint())
    }

    pub fn apply(&self, input: &Urls<'_>, block: &Block<'_>) -> Result<RewriteResult, Error> {
        let mut result = None;
        for step in &self.steps {
            let changes =
                step.apply(result.as_ref().map(Rewritten::urls).as_ref().unwrap_or(input), block);
            result = Rewritten::after(result, input, changes, self.kernel)?;
        }
        let (mut redacted, mut uncovered) = (None, Vec::new());
        if let Some(redaction) = &self.redaction {
            let changes;
            (changes, uncovered) =
                redaction.of_input(input, result.as_ref().map(Rewritten::urls).as_ref());
            redacted = Rewritten::after(None, input, changes, self.kernel)?;
        }
        if let Some(edit) = &self.edit {
            let urls = result.as_ref().map(Rewritten::urls);
            let changes = edit.apply(urls.as_ref().unwrap_or(input));
            result = Rewritten::after(result, input, changes, self.kernel)?;
        }
        Ok(RewriteResult { result, redacted, uncovered })
    }
}
