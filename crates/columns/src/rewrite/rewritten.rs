//! A block's URLs after some changes. Only the changed ones are split again.

use urlslice_core::{Columns, Kernel, Reading, Tokenizer};

use super::step::Changes;
use crate::data::{MAX_COLUMN_BYTES, Texts, Urls};
use crate::error::Error;

/// With more than this between two URLs on average, gathering them beats copying the block.
const MAX_GAP_BYTES: usize = 384;

pub(crate) struct Rewritten {
    /// The text from before the first change, and then each new one.
    text: Vec<u8>,
    /// How much of it is the former.
    untouched_bytes: usize,
    columns: Columns,
    reading: Reading,
    /// Empty if no row is null.
    nulls: Vec<bool>,
}

impl Rewritten {
    /// Applies `changes` to the `earlier` result, or to the `input` while there is none.
    pub(super) fn after(
        earlier: Option<Self>,
        input: &Urls<'_>,
        changes: Changes,
        kernel: Kernel,
    ) -> Result<Option<Self>, Error> {
        let Changes { rows, texts, reading } = changes;
        if rows.is_empty() {
            return Ok(earlier);
        }
        let (texts, tokenizer) = (texts.finish()?, Tokenizer::new().kernel(kernel));
        if rows.len() == input.columns.len() {
            return Self::of_texts(texts, tokenizer, reading).map(Some);
        }
        let mut all = earlier.unwrap_or_else(|| Self::copy_of(input, texts.buffer.len()));
        let start = all.text.len();
        all.text.extend_from_slice(&texts.buffer);
        if all.text.len() > MAX_COLUMN_BYTES {
            return Err(Error::TooLarge);
        }
        let ranges =
            texts.spans.iter().map(|span| span.moved_to(start + span.range().start).range());
        let mut changed = Columns::new();
        tokenizer
            .reading(reading)
            .split_ranges(&all.text, ranges, &mut changed)
            .map_err(|_| Error::TooLarge)?;
        all.columns.replace_rows(rows.iter().map(|&row| row as usize), &changed);
        all.reading = reading;
        for (&row, _) in rows.iter().zip(&texts.spans).filter(|(_, span)| span.is_null()) {
            all.nulls.resize(all.columns.len(), false);
            all.nulls[row as usize] = true;
        }
        Ok(Some(all))
    }

    pub fn urls(&self) -> Urls<'_> {
        let mut urls = Urls::new(&self.text, &self.columns, self.reading, &self.nulls);
        urls.untouched_bytes = self.untouched_bytes;
        urls
    }

    fn of_texts(texts: Texts<'_>, tokenizer: Tokenizer, reading: Reading) -> Result<Self, Error> {
        let (columns, nulls) = (texts.split(tokenizer.reading(reading))?, texts.nulls());
        Ok(Self { text: texts.buffer.into_owned(), untouched_bytes: 0, columns, reading, nulls })
    }

    fn copy_of(input: &Urls<'_>, room: usize) -> Self {
        let (mut columns, mut text) = (input.columns.clone(), Vec::new());
        let own_bytes: usize = columns.length().iter().map(|&length| length as usize).sum();
        if input.text.len() > own_bytes + MAX_GAP_BYTES * columns.len() {
            text = columns.gather(input.text);
        } else {
            text.reserve(input.text.len() + room);
            text.extend_from_slice(input.text);
        }
        Self {
            untouched_bytes: text.len(),
            text,
            columns,
            reading: input.reading,
            nulls: input.nulls().to_vec(),
        }
    }
}
