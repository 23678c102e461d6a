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
        for (row, url) in urls.columns.rows(urls.text).enumerate() {
            let keeps_reading = editor.reading_after(&url) == urls.reading;
            // Null is asked about last: it is hard to predict, and few URLs change.
            if let Some(text) = editor.edit(&url).filter(|_| !urls.is_null(row)) {
                (if keeps_reading { &mut own } else { &mut others }).push(row, Some(text));
            }
        }
        [own, others]
    }
}
