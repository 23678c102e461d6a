//! What a worker does with one job: parse it, show its rows as a block, and sum them up.

use std::sync::Arc;

use crate::block::{Block, Rows};
use crate::decode::Cells;
use crate::description::BoundInput;
use crate::error::{Error, Fault};
use crate::format::Frame;
use crate::format::lists::plain;
use crate::io::{Buffer, Spares};
use crate::parse::ParsedRows;
use crate::settings::{Parsing, Splitting};
use crate::split::{Job, Work};
use crate::summary::{BlockSummary, RowCounts};

/// So many of its first lines tell whether a guess has found hosts.
const JUDGED_LINES: u64 = 200;

/// The memory that a worker uses again from block to block.
pub(crate) struct Workspace {
    pub spares: Spares,
    rows: Option<Box<ParsedRows>>,
}

impl Workspace {
    pub fn new(spares: Spares) -> Self {
        Self { spares, rows: None }
    }
}

/// A job with its rows, which waits only for the number of its first line.
pub(crate) struct Parsed {
    input: Arc<BoundInput>,
    skipped_lines: u64,
    /// `None` if there is nothing but a fault.
    data: Option<JobData>,
    rows: Box<ParsedRows>,
    /// How many of its links have been given in earlier blocks.
    links_given: usize,
}

enum JobData {
    Frame(Frame),
    Cells(Box<dyn Cells>),
    /// With the text of their links' rows.
    LinksOf(Box<dyn Cells>, Buffer),
}

impl Parsed {
    pub fn new(
        job: Job,
        workspace: &mut Workspace,
        parsing: &Parsing,
        splitting: &Splitting,
    ) -> Self {
        let (mut rows, input) = (workspace.rows.take().unwrap_or_default(), job.input);
        let data = match job.work {
            Work::Frame(mut frame) => rows
                .parse_frame(&mut frame, &input, parsing, splitting)
                .map(|()| JobData::Frame(frame)),
            Work::Cells(cells) => match &input.expansion {
                None => rows
                    .parse_cells(&*cells, parsing.kernel, splitting)
                    .map(|()| JobData::Cells(cells)),
                Some(expansion) => rows
                    .parse_links_of(&*cells, expansion, parsing, splitting)
                    .map(|text| JobData::LinksOf(cells, text)),
            },
            Work::Failure(fault) => {
                rows.lines = 0;
                Err(fault)
            }
        };
        let data = data.map_err(|fault| rows.fault = Some(fault)).ok();
        Self { input, skipped_lines: job.skipped_lines, data, rows, links_given: 0 }
    }

    /// The lines that the job covers.
    pub fn lines(&self) -> u64 {
        self.skipped_lines + self.rows.lines
    }

    /// Calls `each` with the job's next block, if it has one. Also returns whether another follows.
    ///
    /// This is the one place that bounds what a block's rows repeat. A job is one block unless its
    /// rows are links, and the run `copies_cells`.
    pub fn next_block<T>(
        &mut self,
        lines_before: u64,
        copies_cells: bool,
        each: impl FnOnce(&Block<'_>) -> T,
    ) -> (Option<T>, bool) {
        let Some(whole) = self.block(lines_before) else { return (None, false) };
        let (start, all) = (
            self.links_given,
            if copies_cells && whole.has_links() { self.rows.link_count() } else { 0 },
        );
        let end = if all > 0 { start + self.rows.links_that_fit(start, whole.cells) } else { 0 };
        let result = if end - start == all {
            each(&whole)
        } else {
            self.rows.with_links(whole, start..end, each)
        };
        self.links_given = end;
        (Some(result), end < all)
    }

    fn block(&self, lines_before: u64) -> Option<Block<'_>> {
        let block = match self.data.as_ref()? {
            JobData::Frame(Frame { text, syntax, offset }) => {
                Block { offset: *offset, ..self.rows.block(text.text(), Some(syntax), &self.input) }
            }
            JobData::Cells(cells) => self.rows.block_of_cells(&**cells, &self.input),
            JobData::LinksOf(cells, text) => {
                Block { cells: Some(&**cells), ..self.rows.block(text.text(), None, &self.input) }
            }
        };
        Some(Block { lines_before: lines_before + self.skipped_lines, ..block })
    }

    /// Gives the memory back. Returns what the block has held, and any error that follows it.
    pub fn finish(
        mut self,
        lines_before: u64,
        workspace: &mut Workspace,
    ) -> (Option<BlockSummary>, Option<Error>) {
        let first_line = lines_before + self.skipped_lines;
        let locate = |fault: Fault| fault.locate(&self.input.profile.name, first_line);
        let first_malformed = self.rows.first_malformed.drain(..).map(locate).collect();
        let error = self.rows.fault.take().map(locate);
        let summary = self.block(lines_before).map(|block| BlockSummary {
            input: self.input.clone(),
            counts: counts(&block),
            malformed: self.rows.malformed as u64,
            first_malformed,
            is_filled: filled_columns(&block),
        });
        workspace.rows = Some(self.rows);
        if let Some(JobData::Frame(frame)) = self.data {
            workspace.spares.give(frame.text);
        }
        (summary, error)
    }
}

fn counts(block: &Block<'_>) -> RowCounts {
    let mut counts = RowCounts {
        rows: block.len() as u64,
        null_rows: block.null_count as u64,
        ..RowCounts::default()
    };
    if let Rows::Records(records) = block.rows {
        counts.partial_rules = records.partial_rules;
        counts.surplus_rows = records.surplus_rows;
        counts.first_surplus_line =
            records.first_surplus.map(|before| block.lines_before + before + 1);
        counts.damaged_pages = records.damaged_pages.len() as u64;
        let first = records.damaged_pages.first().copied().flatten();
        counts.first_damaged_page = first.map(|before| block.lines_before + before + 1);
    }
    if block.input.profile.is_guessed_list {
        let mut odd = plain::rows_without_url(block.text, block.columns).peekable();
        counts.first_odd_line = odd.peek().map(|&row| block.line(row));
        counts.odd_rows = odd.count() as u64;
    }
    if block.input.profile.has_guessed_urls && block.lines_before < JUDGED_LINES {
        let first_rows = (0..block.len()).take_while(|&row| block.line(row) <= JUDGED_LINES);
        for url in first_rows.map(|row| block.columns.row(block.text, row)) {
            let odd = plain::OddHost::of(&url);
            counts.judged_rows += 1;
            counts.odd_hosts += u64::from(odd.is_some());
            counts.reversed_hosts += u64::from(odd == Some(plain::OddHost::Reversed));
        }
    }
    counts
}

fn filled_columns(block: &Block<'_>) -> Vec<bool> {
    let (Rows::Records(records), Some(_)) = (block.rows, block.input.profile.schema.keys()) else {
        return Vec::new();
    };
    let is_filled = |index| (0..block.len()).any(|row| block.kept(row, index).is_some());
    (0..records.width - 1).map(is_filled).collect()
}
