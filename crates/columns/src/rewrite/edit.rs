//! Cleans queries, and sets or drops parts.

use urlslice_batch::Block;
use urlslice_parts::{Editor, Extractor};

use super::step::{Changes, Needs, Rewrite};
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
}

impl Rewrite for Edit {
    fn apply(&self, urls: &Urls<'_>, _: &Block<'_>) -> Changes {
        let mut editor = self.editor_for(urls);
        let mut changes = Changes::new(editor.reading_after());
        urls.for_each(|row, url| {
            if let Some(text) = editor.edit(url) {
                changes.push(row, Some(text));
            }
        });
        changes
    }
}
