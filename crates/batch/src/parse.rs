//! Finds the records of one block, and splits their URLs. No scheduler is involved.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use urlslice_core::{Columns, Kernel, Reading, Tokenizer};

use crate::block::{Block, Rows};
use crate::decode::Cells;
use crate::description::BoundInput;
use crate::error::{Error, ErrorKind, Fault};
use crate::format::lists::plain;
use crate::format::{self, Expansion, Format, Frame, LinkSource, Parser, Syntax};
use crate::io::Buffer;
use crate::records::{Malformed, Records};
use crate::settings::{Parsing, Splitting};
use crate::summary::MALFORMED_EXAMPLES;

/// What parsing and splitting have found in one block. Its buffers serve the next one too.
#[derive(Default)]
pub(crate) struct ParsedRows {
    records: Records,
    /// If `records` are links, the records that hold them.
    link_sources: Records,
    is_reading_fixed: bool,
    columns: Columns,
    reading: Reading,
    null_rows: usize,
    /// For borrowed text: a copy of all URLs, if some of them are no slice of it.
    gathered_urls: Vec<u8>,
    pub lines: u64,
    pub malformed: usize,
    pub first_malformed: Vec<Fault>,
    /// What ends the input after these rows.
    pub fault: Option<Fault>,
}

/// Splits the URLs of Arrow arrays, on the calling thread. This is no stable API.
#[derive(Default)]
pub struct CellsParser(ParsedRows);

impl CellsParser {
    /// The rows of `cells`.
    ///
    /// # Errors
    /// If their text is too long for one block.
    pub fn parse<'a>(
        &'a mut self,
        cells: &'a dyn Cells,
        kernel: Kernel,
        reading: Reading,
        heads_only: bool,
    ) -> Result<Block<'a>, Error> {
        static ARRAY: LazyLock<BoundInput> =
            LazyLock::new(|| BoundInput::unopened("", 0, Format::Arrow));
        let splitting = Splitting { reading: Some(reading), heads_only, ..Splitting::default() };
        self.0.parse_cells(cells, kernel, &splitting).map_err(|fault| fault.locate("", 0))?;
        Ok(Block { has_places: false, ..self.0.block_of_cells(cells, &ARRAY) })
    }
}

impl ParsedRows {
    /// Appends to the frame's text the values that are no slice of it.
    pub fn parse_frame(
        &mut self,
        frame: &mut Frame,
        input: &BoundInput,
        parsing: &Parsing,
        splitting: &Splitting,
    ) -> Result<(), Fault> {
        let tokenizer =
            self.parse_text(frame.text.text(), &mut frame.syntax, input, parsing, splitting)?;
        if let Syntax::List { .. } = frame.syntax {
            return Ok(());
        }
        frame.text.extend(&self.records.values);
        self.split_records(frame.text.text(), tokenizer)
    }

    /// As `parse_frame`, for a text that must stay as it is.
    pub fn parse_borrowed(
        &mut self,
        text: &[u8],
        syntax: &mut Syntax,
        input: &BoundInput,
        parsing: &Parsing,
        splitting: &Splitting,
    ) -> Result<(), Fault> {
        self.gathered_urls.clear();
        let tokenizer = self.parse_text(text, syntax, input, parsing, splitting)?;
        self.fault.take().map_or(Ok(()), Err)?;
        if let Syntax::List { .. } = syntax {
            return Ok(());
        }
        let Self { records, gathered_urls, columns, .. } = self;
        let urls = records.cells.iter().step_by(records.width);
        if records.values.is_empty()
            || urls.clone().all(|url| url.range().is_none_or(|url| url.end <= text.len()))
        {
            return self.split_records(text, tokenizer);
        }
        self.null_rows = urls.clone().filter(|url| url.range().is_none()).count();
        let gather = |&url| {
            let start = gathered_urls.len();
            gathered_urls.extend_from_slice(records.bytes(url, text).unwrap_or_default());
            start..gathered_urls.len()
        };
        let ranges: Vec<_> = urls.map(gather).collect();
        split_rows(
            gathered_urls,
            ranges.into_iter(),
            records,
            tokenizer,
            self.is_reading_fixed,
            columns,
        )
    }

    pub fn parse_cells(
        &mut self,
        cells: &dyn Cells,
        kernel: Kernel,
        splitting: &Splitting,
    ) -> Result<(), Fault> {
        let (tokenizer, urls) = (self.start(Reading::Web, false, kernel, splitting), cells.urls());
        self.lines = urls.len() as u64;
        self.null_rows = urls.iter().filter(|url| url.is_none()).count();
        let ranges = urls
            .iter()
            .map(|url| url.as_ref().map_or(0..0, |url| url.start as usize..url.end as usize));
        tokenizer.split_ranges(cells.text(), ranges, &mut self.columns).map_err(unsplit)
    }

    /// Returns the text of the links' rows.
    pub fn parse_links_of(
        &mut self,
        cells: &dyn Cells,
        expansion: &Expansion,
        parsing: &Parsing,
        splitting: &Splitting,
    ) -> Result<Buffer, Fault> {
        let tokenizer = self.start(Reading::Web, true, parsing.kernel, splitting);
        let source = |(row, cell): (usize, &Option<Range<u32>>)| LinkSource {
            lines_before: row as u64,
            content: cell
                .as_ref()
                .map(|cell| &cells.text()[cell.start as usize..cell.end as usize]),
            position: None,
            page: None,
            raw: None,
            malformed: None,
        };
        self.records.reset(&[], parsing.request.width());
        let sources = cells.urls().iter().enumerate().map(source);
        let cell_of = |row, column: usize| cells.kept(row, column - 1);
        expansion.add_rows(sources, cell_of, parsing, &mut self.records);
        self.lines = cells.urls().len() as u64;
        let text = Buffer::from(&self.records.values[..]);
        self.split_records(text.text(), tokenizer).map(|()| text)
    }

    /// The rows of a `text` to which the values have been appended. Without a `syntax`, they are links.
    pub fn block<'a>(
        &'a self,
        text: &'a [u8],
        syntax: Option<&'a Syntax>,
        input: &'a BoundInput,
    ) -> Block<'a> {
        let block = self.block_of_source(text, syntax, input);
        let (source, values) = text.split_at(text.len() - block.values.len());
        Block { source, values, ..block }
    }

    /// How many of the links from `first` on may be given in one block.
    pub fn links_that_fit(&self, first: usize, cells: Option<&dyn Cells>) -> usize {
        /// About the most that the rows of one block hold in their kept cells together.
        const MAX_BYTES: usize = 4 << 20;
        let (Records { links, width, .. }, mut bytes) = (&self.records, 0);
        let rows = self.records.cells.chunks(*width).zip(links).skip(first);
        let fitting = rows.take_while(|(row, link)| {
            let has_room = bytes < MAX_BYTES;
            bytes += row[1..]
                .iter()
                .filter_map(|cell| cell.range())
                .map(|cell| cell.len())
                .sum::<usize>();
            bytes += cells.map_or(0, |cells| cells.typed_bytes(link.record as usize));
            has_room
        });
        fitting.count()
    }

    pub fn link_count(&self) -> usize {
        self.records.links.len()
    }

    /// Calls `each` with some links of the `whole` block, as a block of their own.
    pub fn with_links<T>(
        &self,
        whole: Block<'_>,
        rows: Range<usize>,
        each: impl FnOnce(&Block<'_>) -> T,
    ) -> T {
        let (records, columns) =
            (self.records.links_in(rows.clone()), self.columns.select(rows.clone()));
        let null_count = rows.filter(|&row| !whole.has_url(row)).count();
        let (rows, all_links) = (Rows::Records(&records), Some(&self.records));
        each(&Block { rows, columns: &columns, all_links, null_count, ..whole })
    }

    /// The rows after [`parse_borrowed`](Self::parse_borrowed).
    pub fn borrowed_block<'a>(
        &'a self,
        source: &'a [u8],
        syntax: &'a Syntax,
        input: &'a BoundInput,
        offset: u64,
        lines_before: u64,
    ) -> Block<'a> {
        let text = if self.gathered_urls.is_empty() { source } else { &self.gathered_urls };
        Block {
            text,
            offset: Some(offset),
            lines_before,
            ..self.block_of_source(source, Some(syntax), input)
        }
    }

    pub fn block_of_cells<'a>(&'a self, cells: &'a dyn Cells, input: &'a BoundInput) -> Block<'a> {
        let block = self.block_of_source(cells.text(), None, input);
        Block { rows: Rows::Decoded(cells), cells: Some(cells), values: &[], ..block }
    }

    fn block_of_source<'a>(
        &'a self,
        source: &'a [u8],
        syntax: Option<&'a Syntax>,
        input: &'a BoundInput,
    ) -> Block<'a> {
        let (rows, values, parser) = match syntax {
            Some(Syntax::List { .. }) => (Rows::List, &[][..], None),
            Some(Syntax::Records(parser)) => {
                (Rows::Records(&self.records), &*self.records.values, Some(&**parser))
            }
            None => (Rows::Records(&self.records), &*self.records.values, None),
        };
        Block {
            input,
            text: source,
            source,
            values,
            offset: None,
            columns: &self.columns,
            rows,
            all_links: None,
            null_count: self.null_rows,
            header: syntax.and_then(Syntax::header),
            cells: None,
            has_places: true,
            is_reading_fixed: self.is_reading_fixed,
            parser,
            reading: self.reading,
            lines_before: 0,
            row_lines: OnceCell::new(),
        }
    }

    /// Starts on a block whose format usually has URLs in the `natural` reading.
    fn start(
        &mut self,
        natural: Reading,
        has_links: bool,
        kernel: Kernel,
        splitting: &Splitting,
    ) -> Tokenizer {
        (self.lines, self.null_rows, self.malformed, self.fault) = (0, 0, 0, None);
        self.first_malformed.clear();
        self.is_reading_fixed = splitting.reading.is_some();
        self.reading = match has_links {
            true => splitting.reading.unwrap_or(Reading::Web),
            false => splitting.reading_for(natural),
        };
        // A link must be resolved before it has a host.
        Tokenizer::new()
            .kernel(kernel)
            .reading(self.reading)
            .heads_only(splitting.heads_only && !has_links)
    }

    /// Splits a list at once. For any other format it finds the records, and returns the tokenizer for
    /// their URLs.
    fn parse_text(
        &mut self,
        text: &[u8],
        syntax: &mut Syntax,
        input: &BoundInput,
        parsing: &Parsing,
        splitting: &Splitting,
    ) -> Result<Tokenizer, Fault> {
        let natural =
            if let Syntax::Records(parser) = syntax { parser.reading() } else { Reading::Web };
        let tokenizer =
            self.start(natural, input.profile.description.has_links, parsing.kernel, splitting);
        if let Syntax::List { header } = syntax {
            self.split_list(text, tokenizer, parsing)?;
            if input.profile.is_guessed_list && plain::has_invisible_edges(text, &self.columns) {
                *syntax = Syntax::Records(plain::trimming_invisible(header.clone()));
            }
        }
        if let Syntax::Records(parser) = syntax {
            self.parse_records(&**parser, text, input, parsing, splitting.strict);
        }
        Ok(tokenizer)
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
        input: &BoundInput,
        parsing: &Parsing,
        is_strict: bool,
    ) {
        let records = &mut self.records;
        records.reset(text, parsing.request.width());
        if let Some(expansion) = &input.expansion {
            self.link_sources.reset(text, expansion.width);
            parser.parse(text, parsing, &mut self.link_sources);
            expansion.add_rows_of(&mut self.link_sources, text, parsing, records);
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

    /// `text` must hold every URL at the position that its cell has.
    fn split_records(&mut self, text: &[u8], tokenizer: Tokenizer) -> Result<(), Fault> {
        let urls = self.records.cells.iter().step_by(self.records.width).map(|url| url.range());
        self.null_rows = urls.clone().filter(Option::is_none).count();
        let ranges = urls.map(Option::unwrap_or_default);
        split_rows(text, ranges, &self.records, tokenizer, self.is_reading_fixed, &mut self.columns)
    }
}

/// Splits each row in its own reading: `a.html` is a path in a page, whereas `www.a.example` in a
/// text is a host.
fn split_rows(
    text: &[u8],
    ranges: impl ExactSizeIterator<Item = Range<usize>> + Clone,
    records: &Records,
    tokenizer: Tokenizer,
    is_reading_fixed: bool,
    columns: &mut Columns,
) -> Result<(), Fault> {
    let links = &records.links;
    if is_reading_fixed || !links.iter().any(|link| link.is_in_page) {
        return tokenizer.split_ranges(text, ranges, columns).map_err(unsplit);
    }
    let in_pages = tokenizer.reading(Reading::Reference);
    in_pages.split_ranges(text, ranges.clone(), columns).map_err(unsplit)?;
    let (others, mut again) =
        (ranges.enumerate().filter(|&(row, _)| !links[row].is_in_page), Columns::new());
    tokenizer
        .split_ranges(text, others.clone().map(|(_, range)| range), &mut again)
        .map_err(unsplit)?;
    columns.replace_rows(others.map(|(row, _)| row), &again);
    Ok(())
}

fn unsplit(error: urlslice_core::Error) -> Fault {
    Fault::new(ErrorKind::TooLong, error.to_string()).at(0)
}
