//! What a worker does with one job: find its records, and split their URLs.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use urlslice_core::{Columns, Reading, Tokenizer};

use crate::block::{Block, Rows};
use crate::decode::Cells;
use crate::description::InputProfile;
use crate::error::{Error, ErrorKind, Fault};
use crate::format::lists::plain;
use crate::format::{self, Expansion, Frame, LinkSource, Parser, Syntax};
use crate::io::{Buffer, Spares};
use crate::records::{Malformed, Records};
use crate::settings::{Parsing, Splitting};
use crate::split::{Job, Work};
use crate::summary::{BlockSummary, MALFORMED_EXAMPLES, RowCounts};

/// The memory that a worker uses again from block to block.
pub(crate) struct Workspace {
    pub spares: Spares,
    found: Option<Box<ParsedRows>>,
}

impl Workspace {
    pub fn new(spares: Spares) -> Self {
        Self { spares, found: None }
    }
}

/// What parsing and splitting have found in a job.
#[derive(Default)]
struct ParsedRows {
    records: Records,
    /// The records whose links those are.
    holders: Records,
    is_reading_fixed: bool,
    columns: Columns,
    reading: Reading,
    lines: u64,
    null_rows: usize,
    malformed: usize,
    first_malformed: Vec<Fault>,
    /// What ends the input after these rows.
    fault: Option<Fault>,
}

/// A job with its rows, which waits only for the number of its first line.
pub(crate) struct Parsed {
    input: Arc<InputProfile>,
    skipped_lines: u64,
    /// `None` if there is nothing but a fault.
    content: Option<JobData>,
    found: Box<ParsedRows>,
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
        let mut found = workspace.found.take().unwrap_or_default();
        (found.lines, found.null_rows, found.malformed) = (0, 0, 0);
        let natural = match &job.work {
            Work::Frame(Frame { syntax: Syntax::Records(parser), .. }) => parser.reading(),
            _ => Reading::Web,
        };
        let has_links = job.input.description.has_links;
        found.is_reading_fixed = splitting.reading.is_some();
        found.reading = match has_links {
            true => splitting.reading.unwrap_or(Reading::Web),
            false => splitting.reading_for(natural),
        };
        let tokenizer = Tokenizer::new()
            .kernel(parsing.kernel)
            .reading(found.reading)
            // A link must be resolved before it has a host.
            .heads_only(splitting.heads_only && !has_links);
        let content = match job.work {
            Work::Frame(mut frame) => found
                .split_frame(&mut frame, &job.input, tokenizer, parsing, splitting)
                .map(|()| JobData::Frame(frame)),
            Work::Cells(cells) => match &job.input.expansion {
                None => found.split_cells(&*cells, tokenizer).map(|()| JobData::Cells(cells)),
                Some(expansion) => found
                    .split_links_of(&*cells, expansion, tokenizer, parsing)
                    .map(|text| JobData::LinksOf(cells, text)),
            },
            Work::Failure(fault) => Err(fault),
        };
        let content = content.map_err(|fault| found.fault = Some(fault)).ok();
        Self { input: job.input, skipped_lines: job.skipped_lines, content, found }
    }

    /// The lines that the job covers.
    pub fn lines(&self) -> u64 {
        self.skipped_lines + self.found.lines
    }

    pub fn block(&self, lines_before: u64) -> Option<Block<'_>> {
        let found = &*self.found;
        let (text, rows, frame) = match self.content.as_ref()? {
            JobData::Frame(frame @ Frame { syntax: Syntax::List { .. }, .. }) => {
                (frame.text.text(), Rows::List, Some(frame))
            }
            JobData::Frame(frame) => {
                (frame.text.text(), Rows::Records(&found.records), Some(frame))
            }
            JobData::Cells(cells) => (cells.text(), Rows::Decoded(&**cells), None),
            JobData::LinksOf(_, text) => (text.text(), Rows::Records(&found.records), None),
        };
        let rewritten = if let Rows::Records(records) = rows { records.values.len() } else { 0 };
        Some(Block {
            input: &self.input,
            text,
            verbatim: text.len() - rewritten,
            offset: frame.and_then(|frame| frame.offset),
            columns: &found.columns,
            rows,
            null_count: found.null_rows,
            header: frame.and_then(|frame| frame.syntax.header()),
            cells: match self.content.as_ref()? {
                JobData::Cells(cells) | JobData::LinksOf(cells, _) => Some(&**cells),
                JobData::Frame(_) => None,
            },
            is_reading_fixed: found.is_reading_fixed,
            parser: frame.and_then(|frame| match &frame.syntax {
                Syntax::Records(parser) => Some(&**parser),
                Syntax::List { .. } => None,
            }),
            reading: found.reading,
            lines_before: lines_before + self.skipped_lines,
            row_lines: OnceCell::new(),
        })
    }

    /// Gives the memory back. Returns what the block has held, and any error that follows it.
    pub fn finish(
        mut self,
        lines_before: u64,
        workspace: &mut Workspace,
    ) -> (Option<BlockSummary>, Option<Error>) {
        let first_line = lines_before + self.skipped_lines;
        let locate = |fault: Fault| fault.locate(&self.input.name, first_line);
        let first_malformed = self.found.first_malformed.drain(..).map(locate).collect();
        let error = self.found.fault.take().map(locate);
        let summary = self.block(lines_before).map(|block| BlockSummary {
            input: self.input.clone(),
            counts: counts(&block),
            malformed: self.found.malformed as u64,
            first_malformed,
            is_filled: filled_columns(&block),
        });
        workspace.found = Some(self.found);
        if let Some(JobData::Frame(frame)) = self.content {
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
        counts.damaged_pages = records.damaged_pages.len() as u64;
        let first = records.damaged_pages.first().copied().flatten();
        counts.first_damaged_page = first.map(|before| block.lines_before + before + 1);
    }
    if block.input.is_guessed_list {
        let mut odd = plain::rows_without_url(block.text, block.columns).peekable();
        counts.first_odd_line = odd.peek().map(|&row| block.line(row));
        counts.odd_rows = odd.count() as u64;
    }
    counts
}

fn filled_columns(block: &Block<'_>) -> Vec<bool> {
    let (Rows::Records(records), Some(_)) = (block.rows, &block.input.names.keys) else {
        return Vec::new();
    };
    let is_filled = |index| (0..block.len()).any(|row| block.kept(row, index).is_some());
    (0..records.width - 1).map(is_filled).collect()
}

impl ParsedRows {
    fn split_frame(
        &mut self,
        frame: &mut Frame,
        input: &InputProfile,
        tokenizer: Tokenizer,
        parsing: &Parsing,
        splitting: &Splitting,
    ) -> Result<(), Fault> {
        if let Syntax::List { header } = &frame.syntax {
            self.split_list(frame.text.text(), tokenizer, parsing)?;
            if input.is_guessed_list && plain::has_invisible_edges(frame.text.text(), &self.columns)
            {
                frame.syntax = Syntax::Records(plain::trimming_invisible(header.clone()));
            }
        }
        let Syntax::Records(parser) = &frame.syntax else { return Ok(()) };
        self.parse_records(&**parser, frame.text.text(), input, parsing, splitting.strict);
        self.split_records(&mut frame.text, tokenizer)
    }

    fn split_list(
        &mut self,
        mut text: &[u8],
        tokenizer: Tokenizer,
        parsing: &Parsing,
    ) -> Result<(), Fault> {
        let limit = parsing.max_line_bytes;
        if text.len() > limit {
            let mut start = 0;
            for (index, line) in format::lines(text).enumerate() {
                if format::without_line_end(line).len() > limit {
                    self.fault = Some(Fault::too_long("the line", limit).at(index as u64));
                    break;
                }
                start += line.len();
            }
            text = &text[..start];
        }
        tokenizer
            .keep_blank(parsing.keep_blank)
            .split_lines(text, &mut self.columns)
            .map_err(unsplit)?;
        self.lines = self.columns.line_count() as u64;
        Ok(())
    }

    fn parse_records(
        &mut self,
        parser: &dyn Parser,
        text: &[u8],
        input: &InputProfile,
        parsing: &Parsing,
        is_strict: bool,
    ) {
        let records = &mut self.records;
        records.reset(text, parsing.width());
        if let Some(expansion) = &input.expansion {
            self.holders.reset(text, expansion.inner.width());
            parser.parse(text, &expansion.inner, &mut self.holders);
            expansion.add_rows_of(&mut self.holders, text, records);
        } else {
            parser.parse(text, parsing, records);
        }

        let describe = |lines: &[u64], Malformed { row, cause }| {
            Fault::new(ErrorKind::Malformed, cause).at(lines[row]).counting(parser.unit())
        };
        self.fault = records.fault.take();
        if is_strict && let Some(&first) = records.malformed.first() {
            self.fault = Some(describe(&records.lines, first));
            records.truncate(first.row);
        }
        let examples = records.malformed.iter().take(MALFORMED_EXAMPLES);
        self.first_malformed.extend(examples.map(|&example| describe(&records.lines, example)));
        (self.lines, self.malformed) = (records.line_count, records.malformed.len());
    }

    fn split_records(&mut self, text: &mut Buffer, tokenizer: Tokenizer) -> Result<(), Fault> {
        text.extend(&self.records.values);
        let urls = self.records.cells.iter().step_by(self.records.width).map(|url| url.range());
        self.null_rows = urls.clone().filter(Option::is_none).count();
        let ranges = urls.map(Option::unwrap_or_default);
        let links = &self.records.links;
        if self.is_reading_fixed || !links.iter().any(|link| link.is_in_page) {
            return tokenizer.split_ranges(text.text(), ranges, &mut self.columns).map_err(unsplit);
        }
        // `a.html` is a path in a page, whereas `www.a.example` in a text is a host.
        let in_pages = tokenizer.reading(Reading::Reference);
        in_pages.split_ranges(text.text(), ranges.clone(), &mut self.columns).map_err(unsplit)?;
        let (others, mut again) =
            (ranges.enumerate().filter(|&(row, _)| !links[row].is_in_page), Columns::new());
        tokenizer
            .split_ranges(text.text(), others.clone().map(|(_, range)| range), &mut again)
            .map_err(unsplit)?;
        self.columns.replace_rows(others.map(|(row, _)| row), &again);
        Ok(())
    }

    fn split_links_of(
        &mut self,
        cells: &dyn Cells,
        expansion: &Expansion,
        tokenizer: Tokenizer,
        parsing: &Parsing,
    ) -> Result<Buffer, Fault> {
        let holder = |(row, cell): (usize, &Option<Range<u32>>)| LinkSource {
            lines_before: row as u64,
            content: cell
                .as_ref()
                .map(|cell| &cells.text()[cell.start as usize..cell.end as usize]),
            position: None,
            page: None,
            raw: None,
            malformed: None,
        };
        self.records.reset(&[], parsing.width());
        let holders = cells.urls().iter().enumerate().map(holder);
        expansion.add_rows(holders, |row, column| cells.kept(row, column - 1), &mut self.records);
        self.lines = cells.urls().len() as u64;
        let mut text = Buffer::default();
        self.split_records(&mut text, tokenizer).map(|()| text)
    }

    fn split_cells(&mut self, cells: &dyn Cells, tokenizer: Tokenizer) -> Result<(), Fault> {
        let urls = cells.urls();
        self.lines = urls.len() as u64;
        self.null_rows = urls.iter().filter(|url| url.is_none()).count();
        let ranges = urls
            .iter()
            .map(|url| url.as_ref().map_or(0..0, |url| url.start as usize..url.end as usize));
        tokenizer.split_ranges(cells.text(), ranges, &mut self.columns).map_err(unsplit)
    }
}

fn unsplit(error: urlslice_core::Error) -> Fault {
    Fault::new(ErrorKind::TooLong, error.to_string()).at(0)
}
