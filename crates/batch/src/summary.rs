//! Adds up what the blocks of a run have held.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::description::{BoundInput, Description, InputProfile};
use crate::error::{Error, Fault};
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
    /// Where the URL's column is a guess: the first rows, those among them whose bare host is no plausible
    /// name, and those where it looks reversed.
    pub judged_rows: u64,
    pub odd_hosts: u64,
    pub reversed_hosts: u64,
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
pub(crate) struct RunTotals<'a> {
    request: &'a Request,
    summary: Summary,
    /// The inputs that may have more blocks, by their places among all.
    open: BTreeMap<usize, (Arc<BoundInput>, RowCounts)>,
    is_filled: Vec<bool>,
    /// Each with the place of the first input that was read so.
    descriptions: Vec<(usize, Description)>,
    first_with_rows: Option<Arc<BoundInput>>,
    /// The inputs' hints, without and with those about an input that has no URL at all. The second
    /// are of use only if some other input has one.
    hints: [Hints; 2],
}

/// The hints of the first few inputs that have any, by their places.
#[derive(Default)]
struct Hints {
    first: BTreeMap<usize, Vec<Message>>,
    more_inputs: usize,
}

impl Hints {
    fn add(&mut self, index: usize, hints: Vec<Message>) {
        self.first.extend((!hints.is_empty()).then_some((index, hints)));
        if self.first.len() > HINTED_INPUTS {
            self.first.pop_last();
            self.more_inputs += 1;
        }
    }
}

impl<'a> RunTotals<'a> {
    pub fn new(request: &'a Request) -> Self {
        let (summary, open, is_filled, descriptions, first_with_rows, hints) = Default::default();
        Self { request, summary, open, is_filled, descriptions, first_with_rows, hints }
    }

    pub fn add(&mut self, block: BlockSummary) {
        let BlockSummary { input, counts, malformed, first_malformed, is_filled } = block;
        if !self.open.contains_key(&input.index) {
            // An input that nothing else holds has no more blocks. It may hold a file open, and there may
            // be thousands.
            self.close(|input| Arc::strong_count(input) == 1);
        }
        self.summary.rows += counts.rows;
        self.summary.null_rows += counts.null_rows;
        self.summary.malformed += malformed;
        self.summary.first_malformed.extend(first_malformed);
        self.summary.first_malformed.truncate(MALFORMED_EXAMPLES);

        let (_, own) = self.open.entry(input.index).or_insert((input, RowCounts::default()));
        own.rows += counts.rows;
        own.null_rows += counts.null_rows;
        own.odd_rows += counts.odd_rows;
        own.judged_rows += counts.judged_rows;
        own.odd_hosts += counts.odd_hosts;
        own.reversed_hosts += counts.reversed_hosts;
        own.surplus_rows += counts.surplus_rows;
        own.first_surplus_line = own.first_surplus_line.or(counts.first_surplus_line);
        own.partial_rules += counts.partial_rules;
        own.damaged_pages += counts.damaged_pages;
        own.first_damaged_page = own.first_damaged_page.or(counts.first_damaged_page);
        own.first_odd_line = own.first_odd_line.or(counts.first_odd_line);

        self.is_filled.resize(self.is_filled.len().max(is_filled.len()), false);
        self.is_filled.iter_mut().zip(is_filled).for_each(|(all, own)| *all |= own);
    }

    fn close(&mut self, is_done: impl Fn(&Arc<BoundInput>) -> bool) {
        for (index, (input, counts)) in self.open.extract_if(.., |_, (input, _)| is_done(input)) {
            let own = &input.profile.description;
            let is_same = |known: &Description| {
                (known.format, &known.url_column) == (own.format, &own.url_column)
            };
            match self.descriptions.iter_mut().find(|(_, known)| is_same(known)) {
                Some(known) if index < known.0 => *known = (index, own.clone()),
                Some(_) => {}
                None => self.descriptions.push((index, own.clone())),
            }
            let needs_url = self.request.url.holds(own.format.has_text_records());
            self.hints[0].add(index, hints_on(&input.profile, &counts, false));
            self.hints[1].add(index, hints_on(&input.profile, &counts, needs_url));
            if counts.rows > 0
                && self.first_with_rows.as_ref().is_none_or(|first| index < first.index)
            {
                self.first_with_rows = Some(input);
            }
        }
    }

    /// With `is_strict`, it is an error if there are records and none has the URL's member.
    pub fn finish(mut self, is_strict: bool) -> Result<Summary, Error> {
        self.close(|_| true);
        let Self {
            request,
            mut summary,
            is_filled,
            mut descriptions,
            first_with_rows,
            hints: [of_others, all],
            ..
        } = self;
        let is_all_null = summary.rows > 0 && summary.null_rows == summary.rows;
        descriptions.sort_by_key(|&(index, _)| index);
        summary.descriptions.extend(descriptions.into_iter().map(|(_, description)| description));
        let Hints { first, more_inputs } = if is_all_null { of_others } else { all };
        summary.hints.extend(first.into_values().flatten());
        if more_inputs > 0 {
            summary.hints.push(Message::new(format!("{more_inputs} more inputs have such hints")));
        }

        let Some(first) = first_with_rows.as_ref().map(|input| &*input.profile) else {
            return Ok(summary);
        };
        if is_all_null && request.url.holds(first.description.format.has_text_records()) {
            let text = format!("no record has a URL{}", keys_of(first));
            let hint = Message::new(text).with_advice("; {column} names where it is");
            if is_strict && first.schema.lacks_url_member() {
                return Err(Fault::of_format(hint).locate(&first.name, 0));
            }
            summary.hints.push(hint);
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
        Ok(summary)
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
    } else if 3 * counts.reversed_hosts > counts.judged_rows {
        // Fewer will do, since a name such as `uk.co.shop` is plausible both ways.
        let hint =
            Message::new("its hosts look reversed, as in com.example.www, but are read forwards");
        hints.push(hint.with_advice("; {column} or {format} ends this warning"));
    } else if 2 * counts.odd_hosts > counts.judged_rows {
        let hint = Message::new("what is taken for its hosts are no plausible names");
        hints.push(hint.with_advice(
            "; try {log_format}, {column} or {format=text}, or {format=lines} if they are URLs",
        ));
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
