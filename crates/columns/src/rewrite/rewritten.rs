//! A block's URLs after some changes. Only the changed ones are split again.

use std::ops::Range;

use urlslice_core::{Columns, Kernel, Reading, Tokenizer};

use super::step::Changes;
use crate::data::{MAX_COLUMN_BYTES, Urls};
use crate::error::Error;

/// With more than this between two URLs on average, gathering them beats copying the block.
const MAX_GAP_BYTES: usize = 384;

pub(crate) struct Rewritten {
    /// The text from before the first change, and then each new one.
    text: Vec<u8>,
    /// How much of it is the former.
    untouched_bytes: usize,
    columns: Columns,
    usual_reading: Reading,
    /// Empty if every row has the usual one.
    readings: Vec<Reading>,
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
        let Changes { rows, texts, readings } = changes;
        if rows.is_empty() {
            return Ok(earlier);
        }
        let (texts, all_rows) = (texts.finish()?, input.columns.len());
        let (mut all, start) = if rows.len() == all_rows {
            let text = Vec::new();
            let (columns, usual_reading) = (Columns::new(), input.usual_reading);
            (
                Self {
                    text,
                    untouched_bytes: 0,
                    columns,
                    usual_reading,
                    readings: Vec::new(),
                    nulls: Vec::new(),
                },
                0,
            )
        } else {
            let all = earlier.unwrap_or_else(|| Self::copy_of(input, texts.buffer.len()));
            let start = all.text.len();
            (all, start)
        };
        let (buffer, spans) = (texts.buffer.into_whole(), texts.spans);
        match start {
            0 => all.text = buffer.into_owned(),
            _ => all.text.extend_from_slice(&buffer),
        }
        if all.text.len() > MAX_COLUMN_BYTES {
            return Err(Error::TooLarge);
        }
        let range =
            |index: usize| spans[index].moved_to(start + spans[index].range().start).range();
        let changed = split_each(&all.text, range, &readings, kernel)?;
        match rows.len() == all_rows {
            true => all.columns = changed,
            false => all.columns.replace_rows(rows.iter().map(|&row| row as usize), &changed),
        }
        if !all.readings.is_empty() || readings.iter().any(|&reading| reading != all.usual_reading)
        {
            all.readings.resize(all_rows, all.usual_reading);
            rows.iter()
                .zip(readings)
                .for_each(|(&row, reading)| all.readings[row as usize] = reading);
        }
        for (&row, _) in rows.iter().zip(&spans).filter(|(_, span)| span.is_null()) {
            all.nulls.resize(all_rows, false);
            all.nulls[row as usize] = true;
        }
        Ok(Some(all))
    }

    pub fn urls(&self) -> Urls<'_> {
        let mut urls = Urls::new(&self.text, &self.columns, self.usual_reading, &self.nulls);
        (urls.untouched_bytes, urls.readings) =
            (self.untouched_bytes, self.readings.as_slice().into());
        urls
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
            usual_reading: input.usual_reading,
            readings: input.readings.to_vec(),
            nulls: input.nulls().to_vec(),
        }
    }
}

/// Splits each URL in its own reading. All are split in that of the first, and the others again.
fn split_each(
    text: &[u8],
    range: impl Fn(usize) -> Range<usize>,
    readings: &[Reading],
    kernel: Kernel,
) -> Result<Columns, Error> {
    let (mut all, mut again) = (Columns::new(), Columns::new());
    let tokenizer = |reading| Tokenizer::new().kernel(kernel).reading(reading);
    let (first, rows) = (readings[0], 0..readings.len());
    tokenizer(first)
        .split_ranges(text, rows.clone().map(&range), &mut all)
        .or(Err(Error::TooLarge))?;
    for other in [Reading::Web, Reading::Reference, Reading::Target] {
        if other != first && readings.contains(&other) {
            let rows = rows.clone().filter(|&row| readings[row] == other);
            tokenizer(other)
                .split_ranges(text, rows.clone().map(&range), &mut again)
                .or(Err(Error::TooLarge))?;
            all.replace_rows(rows, &again);
        }
    }
    Ok(all)
}
