//! Puts the results of the rewrites into the records that they came from.

use urlslice_batch::Block;
use urlslice_batch::editing::{RecordEditor, check_editable};
use urlslice_core::{Reading, Tokenizer};

use super::rows::Rows;
use crate::data::TextBuffer;
use crate::data::{MAX_COLUMN_BYTES, Span, Texts, Urls};
use crate::error::Error;
use crate::rewrite::{Rewritten, SecretScrubber};

/// What becomes of one URL of a record.
#[derive(Clone, Copy)]
enum Fate<'a> {
    Same,
    Changed(&'a [u8]),
    Null,
}

impl<'a> Fate<'a> {
    #[inline(always)]
    fn of(row: usize, input: &Urls<'_>, result: Option<&Urls<'a>>) -> Self {
        match result {
            _ if input.is_null(row) => Self::Null,
            None => Self::Same,
            Some(result) if result.is_untouched(row) && !result.is_null(row) => Self::Same,
            Some(result) => match result.get(row) {
                None => Self::Null,
                Some(text) if Some(text) == input.get(row) => Self::Same,
                Some(text) => Self::Changed(text),
            },
        }
    }

    fn text(self) -> Option<&'a [u8]> {
        if let Self::Changed(text) = self { Some(text) } else { None }
    }
}

impl<'a> Rows<'a> {
    /// Leaves out the rows that cannot be redacted. Returns the others' records, if those are asked for.
    pub(super) fn edit(&mut self) -> Result<Option<Texts<'a>>, Error> {
        check_editable(self.block)?;
        let before = self.len();
        let has_records = self.plan.is_verbatim() && self.block.format().has_text_records();
        let (kept, records) = if has_records {
            let (kept, records) = self.edited_records()?;
            (kept, Some(records))
        } else {
            let has_result =
                |&row: &usize| !self.described().is_null(row) || !self.plan.rewrites.redacts();
            (self.rows().filter(has_result).map(|row| row as u32).collect(), None)
        };
        self.plan.notes.left_out.add(before - kept.len());
        self.drop_by(kept, self.plan.rules.redact);
        Ok(records)
    }

    /// Each result, or the URL as it was where there is none.
    pub(super) fn edited_urls(&self) -> Result<Texts<'static>, Error> {
        Texts::collect(self.rows().map(|row| self.described().get(row).or(self.input.get(row))))
    }

    /// Whether the result is a `//host`, which a log of request targets cannot tell from a path.
    fn would_be_path(&self, row: usize) -> bool {
        let cuts = self.described().columns.cuts(row);
        self.block.reading() == Reading::Target && cuts.scheme_end == 0 && cuts.authority_start > 0
    }

    fn edited_records(&self) -> Result<(Vec<u32>, Texts<'a>), Error> {
        let (plan, block, text) = (self.plan, self.block, self.block.text());
        let (mut editor, redacts) = (RecordEditor::new(block), plan.rewrites.redacts());
        let cells =
            |column| Texts::within(text, (0..block.len()).map(move |row| block.kept(row, column)));
        let cells = editor.referrer_column().map(cells).transpose()?;
        let split = |cells: Texts<'a>| {
            Ok::<_, Error>((cells.nulls(), cells.split(Tokenizer::new().kernel(plan.kernel))?))
        };
        let split = cells.map(split).transpose()?;
        let referrers = (split.as_ref())
            .map(|(nulls, (text, columns))| Urls::new(text, columns, Reading::Web, nulls));
        let outcome =
            referrers.as_ref().map(|urls| plan.rewrites.apply(urls, block)).transpose()?;
        let results =
            outcome.as_ref().and_then(|outcome| outcome.result.as_ref()).map(Rewritten::urls);
        if redacts && referrers.is_none() && has_unknown_fields(block) {
            plan.notes.without_referrers.add(block.len());
        }

        // Most records stay, and one copy of them all is cheaper than one of each.
        let (mut kept, mut spans) =
            (Vec::with_capacity(self.len()), Vec::with_capacity(self.len()));
        let (mut changed, mut scrubber) = (Vec::new(), plan.rewrites.scrubber());
        let as_it_is = |editor: &RecordEditor<'_>, row| {
            Span::within(text, editor.record(row)).ok_or(Error::TooLarge)
        };
        for row in self.rows() {
            // This spares most rows a branch on whether they have a referrer, which is hard to predict.
            let stays =
                |result: Option<&Urls<'_>>| result.is_none_or(|urls| urls.is_untouched(row));
            if !redacts && stays(self.rewritten) && stays(results.as_ref()) {
                kept.push(row as u32);
                spans.push(as_it_is(&editor, row)?);
                continue;
            }
            let url = Fate::of(row, self.input, self.rewritten);
            let referrer = match &referrers {
                Some(urls) if !urls.is_null(row) => Fate::of(row, urls, results.as_ref()),
                Some(_) if redacts && !editor.lacks_referrer(row) => Fate::Null,
                _ => Fate::Same,
            };
            if redacts && matches!((url, referrer), (Fate::Null, _) | (_, Fate::Null)) {
                continue;
            }
            let referrer = referrer.text().filter(|_| !matches!(url, Fate::Null));
            let (has_change, start) = (url.text().or(referrer).is_some(), changed.len());
            let is_written = has_change
                && !url.text().is_some_and(|_| self.would_be_path(row))
                && editor.write(row, url.text(), referrer, &mut changed)?;
            if has_change && !is_written && redacts {
                continue;
            }
            plan.notes.unedited.add((has_change && !is_written).into());
            if let Some(scrubber) = &mut scrubber {
                self.learn_secrets(row, scrubber);
                if let Some((urls, outcome)) = referrers.as_ref().zip(outcome.as_ref()) {
                    scrubber.learn(&urls.columns.row(urls.text, row));
                    let found =
                        outcome.uncovered.binary_search_by_key(&row, |uncovered| uncovered.row);
                    found
                        .into_iter()
                        .for_each(|index| outcome.uncovered[index].teach(urls, scrubber));
                }
                let edited = changed.split_off(start);
                let record = if is_written { &edited } else { editor.record(row) };
                let has_others = scrub_record(record, &editor, scrubber, &mut changed);
                plan.notes.other_secrets.add(has_others.into());
            }
            let span = match is_written || redacts {
                true => Span::new(Some(text.len() + start..text.len() + changed.len())),
                false => as_it_is(&editor, row)?,
            };
            kept.push(row as u32);
            spans.push(span);
        }
        if text.len() + changed.len() > MAX_COLUMN_BYTES {
            return Err(Error::TooLarge);
        }
        let buffer = TextBuffer { main: text.into(), added: changed.into() };
        Ok((kept, Texts { buffer, spans }))
    }
}

/// Appends a record without its secrets. Returns whether it has other values of the redacted keys.
fn scrub_record(
    record: &[u8],
    editor: &RecordEditor<'_>,
    scrubber: &mut SecretScrubber,
    out: &mut Vec<u8>,
) -> bool {
    let (mut copied, mut has_others) = (0, false);
    for (value, escapes) in editor.values(record) {
        out.extend_from_slice(&record[copied..value.start]);
        has_others |= scrubber.scrub(&record[value.clone()], escapes, out);
        copied = value.end;
    }
    out.extend_from_slice(&record[copied..]);
    has_others
}

/// Whether it is a log of any layout, whose URL is not a column that the caller chose.
fn has_unknown_fields(block: &Block<'_>) -> bool {
    block.format().abilities().has_any_layout && block.reading() == Reading::Target
}
