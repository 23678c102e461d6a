//! What a run has read, and what its user should be told.

use urlslice_batch::{Message, Summary};

/// What a run has read, and what its user should be told.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The rows that were read, before any condition.
    pub input: Summary,
    /// Each test, list and limit by its name, in the order in which they apply, with the rows that
    /// it was the first to drop.
    pub dropped: Vec<(String, u64)>,
    /// The rows of the result.
    pub written: u64,
    /// The inputs that were not opened, since the names of their folders fail a test.
    pub unopened: u64,
    /// CSV cells that got a leading `'`, since a spreadsheet would have run them.
    pub guarded_cells: u64,
    /// Host fields were asked of request targets, and hardly any had a host.
    pub lacks_hosts: bool,
    /// About the plan's tests, its base, or the output's name.
    pub(crate) hints: Vec<Message>,
    /// The format of the first records that were written as they came.
    pub(crate) records: Option<urlslice_batch::Format>,
}

/// Something that may make a result other than its user expects.
#[derive(Debug)]
#[non_exhaustive]
pub struct Warning<'a> {
    /// What has happened, and which setting helps.
    pub message: Message,
    /// The first few records that it is about, if it is about records.
    pub examples: &'a [urlslice_batch::Error],
}

impl Report {
    /// The report in words, for a command or a binding to pass on.
    pub fn warnings(&self) -> Vec<Warning<'_>> {
        let Summary { rows, null_rows, malformed, ref first_malformed, .. } = self.input;
        let hint = |message: &Message| Warning { message: message.clone(), examples: &[] };
        let mut warnings: Vec<_> = self.input.hints.iter().map(hint).collect();
        let mut warn = |text: &str, advice, examples| {
            warnings.push(Warning { message: Message::new(text).with_advice(advice), examples });
        };
        if malformed > 0 {
            // A capture whose only flaw is its length keeps its URL.
            let fate = if null_rows >= malformed { ", each read as a row of nulls" } else { "" };
            let text = format!("{malformed} of {rows} records malformed{fate}");
            warn(&text, " ({strict=true} stops at the first)", &first_malformed[..]);
        }
        if self.lacks_hosts && null_rows < rows {
            let advice = "; try {column=referrer}, or {base} with the site's URL";
            warn("these request targets have no host", advice, &[]);
        }
        if self.guarded_cells > 0 {
            let have = if self.guarded_cells == 1 { "cell has" } else { "cells have" };
            let text = format!(
                "{} {have} a leading ', so that a spreadsheet runs no formula",
                self.guarded_cells
            );
            warn(&text, " ({formula_guard=false})", &[]);
        }
        let hints = self.hints.iter().cloned();
        warnings.extend(hints.map(|message| Warning { message, examples: &[] }));
        warnings
    }
}
