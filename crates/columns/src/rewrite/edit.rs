//! Cleans queries, and sets or drops parts.

use urlslice_core::Reading;
use urlslice_parts::{Editor, Extractor};

use super::step::{Changes, Needs};
use crate::data::Urls;

pub(super) struct Edit {
    editor: Editor,
    extractor: Extractor,
}

impl Edit {
    pub fn new(editor: &Editor, needs: &Needs<'_>) -> Self {
        Self { editor: editor.clone(), extractor: needs.extractor.clone().kernel(needs.kernel) }
    }

    pub fn editor_for(&self, urls: &Urls<'_>) -> Editor {
        self.editor.clone().like(&self.extractor.clone().reading(urls.reading))
    }

    /// The changes that are split in the URLs' own reading, and those that need another.
    pub fn apply(&self, urls: &Urls<'_>) -> [Changes; 2] {
        let mut editor = self.editor_for(urls);
        let [mut own, mut others] = [urls.reading, Reading::Reference].map(Changes::new);
        let rows = editor.rows_to_edit(urls.columns);
        for row in rows.into_iter().filter(|&row| !urls.is_null(row)) {
            let url = urls.columns.row(urls.text, row);
            let changes =
                if editor.reading_after(&url) == urls.reading { &mut own } else { &mut others };
            if let Some(text) = editor.edit(&url) {
                changes.push(row, Some(text));
            }
        }
        [own, others]
    }
}
