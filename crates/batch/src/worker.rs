//! What a worker does with one job: load it, find its records, split them.

use std::cell::OnceCell;

use urlslice_core::{Columns, Reading, Tokenizer};

use crate::error::{ErrorKind, Fault};
use crate::format::{self, Syntax};
use crate::records::Records;
use crate::source::{Buffer, Job};
use crate::{Block, Reader};

/// How many malformed records a run describes.
pub(crate) const MALFORMED_EXAMPLES: usize = 5;

/// A worker's buffers, reused from block to block.
#[derive(Default)]
pub(crate) struct Worker {
    pub buffer: Buffer,
    pub records: Records,
    columns: Columns,
    verbatim: usize,
    reading: Reading,
}

/// The facts of a block that outlive its buffers.
#[derive(Default)]
pub(crate) struct Tally {
    pub lines: u64,
    pub rows: u64,
    pub null_rows: u64,
    pub malformed: u64,
    pub first_malformed: Vec<Fault>,
    pub fault: Option<Fault>,
}

impl Worker {
    pub fn split(&mut self, job: &mut Job, options: &Reader) -> Tally {
        if let Some(region) = job.region.take() {
            match region.load(&mut self.buffer, options) {
                Ok(offset) => job.offset = Some(offset),
                Err(error) => {
                    self.buffer.clear();
                    self.records.fault = Some(Fault::from(error).at(0));
                }
            }
        }
        self.reading = options.reading.unwrap_or(match job.syntax.reading() {
            Reading::Web if options.has_base => Reading::Reference,
            natural => natural,
        });
        let tokenizer = Tokenizer::new().kernel(options.kernel).reading(self.reading);
        let split = match &job.syntax {
            Syntax::List { .. } => {
                self.split_list(tokenizer.keep_blank(options.keep_blank), options)
            }
            Syntax::Text(parser) => {
                self.records.bind(self.buffer.text());
                parser.parse(self.buffer.text(), options, &mut self.records);
                self.split_records(tokenizer, options, |fault| fault)
            }
            Syntax::Records => self.split_records(tokenizer, options, Fault::in_records),
        };
        self.verbatim = self.buffer.text().len() - self.records.values.len();
        let mut tally = split.unwrap_or_else(|error| Tally {
            fault: Some(Fault::new(ErrorKind::TooLong, error.to_string()).at(0)),
            ..Tally::default()
        });
        tally.rows = self.columns.len() as u64;
        tally.fault =
            tally.fault.or(job.read_error.take().map(|it| Fault::from(it).at(tally.lines)));
        tally
    }

    fn split_list(
        &mut self,
        tokenizer: Tokenizer,
        options: &Reader,
    ) -> Result<Tally, urlslice_core::Error> {
        let (mut text, limit) = (self.buffer.text(), options.max_line_bytes);
        let mut fault = self.records.fault.take();
        if text.len() > limit {
            let mut start = 0;
            for (index, line) in format::lines(text).enumerate() {
                if format::without_line_end(line).len() > limit {
                    fault = Some(Fault::too_long("the line", limit).at(index as u64));
                    break;
                }
                start += line.len();
            }
            text = &text[..start];
        }
        tokenizer.split_lines(text, &mut self.columns)?;
        Ok(Tally { lines: self.columns.line_count() as u64, fault, ..Tally::default() })
    }

    fn split_records(
        &mut self,
        tokenizer: Tokenizer,
        options: &Reader,
        in_unit: fn(Fault) -> Fault,
    ) -> Result<Tally, urlslice_core::Error> {
        let records = &mut self.records;
        let describe = |records: &Records, (row, cause)| {
            let lines: &[u64] = &records.lines;
            in_unit(Fault::new(ErrorKind::Malformed, cause).at(lines[row]))
        };
        let mut fault = records.fault.take().map(in_unit);
        if options.strict
            && let Some(&first) = records.malformed.first()
        {
            fault = Some(describe(records, first));
            records.truncate(first.0);
        }

        self.buffer.extend(&records.values);
        let urls = records.cells.iter().step_by(records.width).map(|url| url.range());
        let ranges = urls.clone().map(Option::unwrap_or_default);
        tokenizer.split_ranges(self.buffer.text(), ranges, &mut self.columns)?;

        let examples = records.malformed.iter().take(MALFORMED_EXAMPLES);
        Ok(Tally {
            lines: records.line_count,
            null_rows: urls.filter(Option::is_none).count() as u64,
            malformed: records.malformed.len() as u64,
            first_malformed: examples.map(|&example| describe(records, example)).collect(),
            fault,
            ..Tally::default()
        })
    }

    pub fn block<'a>(
        &'a self,
        job: &'a Job,
        source: &'a str,
        count_lines_before: &'a dyn Fn() -> u64,
    ) -> Block<'a> {
        Block {
            source,
            text: self.buffer.text(),
            verbatim: self.verbatim,
            offset: job.offset,
            columns: &self.columns,
            records: (!matches!(job.syntax, Syntax::List { .. })).then_some(&self.records),
            header: job.syntax.header(),
            reading: self.reading,
            count_lines_before,
            lines_before: OnceCell::new(),
            row_lines: OnceCell::new(),
        }
    }
}
