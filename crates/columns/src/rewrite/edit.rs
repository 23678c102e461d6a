//! Cleans queries, and sets or drops parts.

use urlslice_core::Reading;
use urlslice_parts::{Editor, Extractor};

use super::step::{Changes, Tools};
use crate::data::Urls;

pub(super) struct Edit {
    editor: Editor,
    extractor: Extractor,
}

impl Edit {
    pub fn new(editor: &Editor, tools: &Tools<'_>) -> Self {
        Self { editor: editor.clone(), extractor: tools.extractor.clone().kernel(tools.kernel) }
    }

    pub fn editors(&self) -> Editors {
        let editor = self.editor.clone().like(&self.extractor);
        Editors { editor, extractor: self.extractor.clone(), reading: None }
    }

    pub fn apply(&self, urls: &Urls<'_>) -> Changes {
        let (mut editors, mut changes) = (self.editors(), Changes::default());
        let rows = editors.of(urls.usual_reading).rows_to_edit(urls.text, urls.columns);
        for row in rows.into_iter().filter(|&row| !urls.is_null(row)) {
            let (url, editor) = (urls.columns.row(urls.text, row), editors.of(urls.reading(row)));
            let reading = editor.reading_after(&url);
            if let Some(text) = editor.edit(&url) {
                changes.push(row, Some(text), reading);
            }
        }
        changes
    }
}

/// An editor with its buffers, which follows the reading of each row.
pub(super) struct Editors {
    editor: Editor,
    extractor: Extractor,
    reading: Option<Reading>,
}

impl Editors {
    #[inline]
    pub fn of(&mut self, reading: Reading) -> &mut Editor {
        if self.reading.replace(reading) != Some(reading) {
            self.editor =
                std::mem::take(&mut self.editor).like(&self.extractor.clone().reading(reading));
        }
        &mut self.editor
    }

    /// For a caller that only asks about keys.
    pub fn plain(self) -> Editor {
        self.editor
    }
}
