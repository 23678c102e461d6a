//! Adds up what the blocks of a run have held.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::description::{BoundInput, Description, InputProfile};
use crate::error::Error;
use crate::message::Message;
use crate::request::{Request, Selector};

/// How many malformed records a run describes.
pub(crate) const MALFORMED_EXAMPLES: usize = 5;

/// How many inputs' hints a run passes on. Shards tend to have the same ones.
const HINTED_INPUTS: usize = 5;

/// A list is doubted if more than one in this many of its rows is plainly no URL.
const ROWS_PER_ODD_ROW: u64 = 5;

/// How many keys a hint lists.
const LISTED_KEYS: usize = 60;

/// What a run has delivered.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// All rows, malformed ones included.
    pub rows: u64,
    /// Rows that have no URL, malformed ones included.
    pub null_rows: u64,
    /// Records that did not fit their format. Each gave a row of nulls, but for a capture of
    /// an archive whose only flaw is its length.
    pub malformed: u64,
    /// Where the first few of those are, and what is wrong with them.
    pub first_malformed: Vec<Error>,
    /// How the inputs were read: the first of each format and URL column.
    pub descriptions: Vec<Description>,
    /// Signs that an input was not read as its user meant, each with the setting that helps.
    pub hints: Vec<Message>,
}

/// What one block has held.
pub(crate) struct BlockSummary {
    pub input: Arc<BoundInput>,
    pub counts: RowCounts,
    pub malformed: u64,
    pub first_malformed: Vec<Error>,
    /// For each kept column, whether it has a value. Only where records name their own columns.
    pub is_filled: Vec<bool>,
}

/// The counts of a block, or of one input.
#[derive(Clone, Copy, Default)]
pub(crate) struct RowCounts {
    pub rows: u64,
    pub null_rows: u64,
    /// In a guessed list, the rows that are plainly no URLs, and the line of the first.
    pub odd_rows: u64,
    pub first_odd_line: Option<u64>,
    /// In a filter list, the rules that give no row.
    pub partial_rules: u64,
    /// Under `*`, the rows that have more cells than the header, and the line of the first.
    pub surplus_rows: u64,
    pub first_surplus_line: Option<u64>,
    /// The pages that may have had more links, and the record of the first.
    pub damaged_pages: u64,
    pub first_damaged_page: Option<u64>,
}

/// A summary while its run goes on.
#[derive(Default)]
pub(crate) struct RunTotals {
    summary: Summary,
    /// By their places among the inputs.
    inputs: BTreeMap<usize, (Arc<BoundInput>, RowCounts)>,
    is_filled: Vec<bool>,
}

impl RunTotals {
    pub fn add(&mut self, block: BlockSummary) {
        let BlockSummary { input, counts, malformed, first_malformed, is_filled } = block;
        self.summary.rows += counts.rows;
        self.summary.null_rows += counts.null_rows;
        self.summary.malformed += malformed;
        self.summary.first_malformed.extend(first_malformed);
        self.summary.first_malformed.truncate(MALFORMED_EXAMPLES);

        let (_, own) = self.inputs.entry(input.index).or_insert((input, RowCounts::default()));
        own.rows += counts.rows;
        own.null_rows += counts.null_rows;
        own.odd_rows += counts.odd_rows;
        own.surplus_rows += counts.surplus_rows;
        own.first_surplus_line = own.first_surplus_line.or(counts.first_surplus_line);
        own.partial_rules += counts.partial_rules;
        own.damaged_pages += counts.damaged_pages;
        own.first_damaged_page = own.first_damaged_page.or(counts.first_damaged_page);
        own.first_odd_line = own.first_odd_line.or(counts.first_odd_line);

        self.is_filled.resize(self.is_filled.len().max(is_filled.len()), false);
        self.is_filled.iter_mut().zip(is_filled).for_each(|(all, own)| *all |= own);
    }

    pub fn finish(self, request: &Request) -> Summary {
        let Self { mut summary, inputs, is_filled } = self;
        let inputs =
            Vec::from_iter(inputs.values().map(|(input, counts)| (&*input.profile, counts)));
        let needs_url =
            |input: &InputProfile| request.url.holds(input.description.format.has_text_records());
        let is_all_null = summary.rows > 0 && summary.null_rows == summary.rows;
        for (input, _) in &inputs {
            let own = &input.description;
            let is_same = |known: &Description| {
                (known.format, &known.url_column) == (own.format, &own.url_column)
            };
            if !summary.descriptions.iter().any(is_same) {
                summary.descriptions.push(own.clone());
            }
        }

        let hints = inputs
            .iter()
            .map(|(input, counts)| hints_on(input, counts, needs_url(input) && !is_all_null));
        let mut hints = hints.filter(|hints| !hints.is_empty());
        summary.hints.extend(hints.by_ref().take(HINTED_INPUTS).flatten());
        match hints.count() {
            0 => {}
            more => summary.hints.push(Message::new(format!("{more} more inputs have such hints"))),
        }

        let mut with_rows = inputs.iter().filter(|(_, counts)| counts.rows > 0);
        let Some((first, _)) = with_rows.next() else { return summary };
        if is_all_null && needs_url(first) {
            let text = format!("no record has a URL{}", keys_of(first));
            summary.hints.push(Message::new(text).with_advice("; {column} names where it is"));
        }
        for (column, _) in request.columns.iter().zip(is_filled).filter(|(_, is_filled)| !is_filled)
        {
            if let Selector::Name(name) = &column.selector
                && first.schema.find(name).is_none()
            {
                summary
                    .hints
                    .push(Message::new(format!("no record has '{name}'{}", keys_of(first))));
            }
        }
        summary
    }
}

/// With `tells_of_urls`, an input in which no record has a URL gets a hint of its own.
fn hints_on(input: &InputProfile, counts: &RowCounts, tells_of_urls: bool) -> Vec<Message> {
    let RowCounts { rows, null_rows, odd_rows, first_odd_line, partial_rules, .. } = *counts;
    let mut hints = input.hints.clone();
    if let Some(line) = first_odd_line.filter(|_| ROWS_PER_ODD_ROW * odd_rows > rows) {
        let text = format!(
            "read as a list of URLs, but {odd_rows} of {rows} rows have no host and hold white \
             space or '<', the first on line {line}"
        );
        hints.push(
            Message::new(text)
                .with_advice("; {format} names a format, and {format=lines} ends this warning"),
        );
    }
    if let Some(line) = counts.first_surplus_line {
        let rows = match counts.surplus_rows {
            1 => format!("line {line} has"),
            many => format!("{many} rows, the first on line {line}, have"),
        };
        hints.push(Message::new(rows + " more cells than there are columns, and those are left out; a quote may be missing"));
    }
    match partial_rules {
        0 => {}
        1 => hints.push(Message::new("1 rule blocks no whole site, and gives no row")),
        many => {
            hints.push(Message::new(format!("{many} rules block no whole site, and give no row")))
        }
    }
    if counts.damaged_pages > 0 {
        let subject = match (counts.damaged_pages, counts.first_damaged_page) {
            (_, None) => "the document is".to_owned(),
            (1, Some(first)) => format!("1 page, in record {first}, is"),
            (many, Some(first)) => format!("{many} pages, the first in record {first}, are"),
        };
        hints.push(Message::new(
            subject + " cut short, too large or wrongly encoded, so links may be missing",
        ));
    }
    if rows > 0 && null_rows == rows && tells_of_urls && input.schema.keys().is_some() {
        hints.push(Message::new(format!("no record has a URL{}", keys_of(input))));
    }
    hints.into_iter().map(|hint| hint.after(&format!("{}: ", input.name))).collect()
}

/// The end of a hint, where records name their own columns.
fn keys_of(input: &InputProfile) -> String {
    match input.schema.keys() {
        None | Some([]) => String::new(),
        Some(keys) if keys.len() > LISTED_KEYS => {
            format!(" (they have {}, and more)", keys[..LISTED_KEYS].join(", "))
        }
        Some(keys) => format!(" (they have {})", keys.join(", ")),
    }
}

impl Summary {
    /// A whole run without one good record was most likely read in the wrong format.
    pub(crate) fn check(mut self) -> Result<Self, Error> {
        // Good records may just have had no links.
        let has_links = self.descriptions.iter().any(|input| input.has_links);
        if !has_links
            && self.malformed > 0
            && self.malformed == self.rows
            && self.null_rows == self.rows
        {
            return Err(self.first_malformed.swap_remove(0).first_of_all(self.rows));
        }
        Ok(self)
    }
}
