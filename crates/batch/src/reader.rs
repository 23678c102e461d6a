//! The settings of a run, and the calls that start one.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::ThreadPool;
use urlslice_core::{Kernel, Reading};

use crate::block::Block;
use crate::consumer::{Consumer, FollowUps};
use crate::decode::{Decoder, Screen};
use crate::description::{Description, InputProfile};
use crate::error::Error;
use crate::format::{Format, check_template};
use crate::input::{Input, InputData};
use crate::io::{Encoding, Origin};
use crate::line_parser::{self, LineParser};
use crate::monitor::{Monitor, Stop};
use crate::pipeline::{Mapper, Pipeline, StatefulMapper};
use crate::request::{KeptColumn, Request, Selector};
use crate::schedule::Order;
use crate::settings::{Parsing, Splitting};
use crate::split::{Context, Opening, open, peek};
use crate::summary::Summary;
use crate::workers::Workers;

/// The settings of a run. Results are the same for every kernel, thread count and block size.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    opening: Opening,
    parsing: Parsing,
    splitting: Splitting,
    threads: usize,
    pool: Option<Arc<ThreadPool>>,
    order: Order,
    screen: Option<Arc<dyn Screen>>,
    monitor: Monitor,
}

impl Reader {
    /// The highest limit on a line's length: 1 GiB.
    pub const MAX_LINE_BYTES: usize = 1 << 30;

    /// Detects each input's format, and uses the best kernel on all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fixes the format. With `None`, it is detected.
    #[must_use]
    pub fn format(mut self, format: impl Into<Option<Format>>) -> Self {
        self.opening.format = format.into();
        self
    }

    /// Chooses the column that holds the URL, by name or by number from 1.
    #[must_use]
    pub fn column(mut self, column: impl Into<String>) -> Self {
        self.parsing.column = Some(column.into());
        self
    }

    /// Chooses other columns to read, for [`Block::kept`].
    #[must_use]
    pub fn keep(mut self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.parsing.named = columns.into_iter().map(Into::into).collect();
        let as_text =
            |name: &String| KeptColumn { selector: Selector::Name(name.clone()), is_typed: false };
        self.parsing.request.columns = self.parsing.named.iter().map(as_text).collect();
        self
    }

    /// Takes a row that has any of these names for a table's header, as if it had `url`.
    #[must_use]
    #[doc(hidden)]
    pub fn for_any_of(mut self, names: impl IntoIterator<Item = &'static str>) -> Self {
        self.parsing.header_names.extend(names);
        self
    }

    /// Says exactly what to read. Any names that were given to [`keep`](Self::keep) then only help to
    /// find a table's header.
    #[must_use]
    #[doc(hidden)]
    pub fn request(mut self, request: Request) -> Self {
        self.parsing.request = request;
        self
    }

    /// Gives a row for each link in a record, in place of the record's own URL: for an archive's
    /// pages, texts and descriptions, or for the text or HTML in a table's [`column`](Self::column).
    /// The columns `page`, `tag`, `rel` and `anchor` can then be kept.
    #[must_use]
    pub fn links(mut self, links: bool) -> Self {
        self.parsing.links = links;
        self
    }

    /// Says what a plan will do with links: which column has their page, and whether it refangs them.
    #[doc(hidden)]
    #[must_use]
    pub fn for_links(mut self, page_column: Option<String>, seeks_defanged: bool) -> Self {
        (self.parsing.page_column, self.parsing.seeks_defanged) = (page_column, seeks_defanged);
        self
    }

    /// Skips this many lines at the start of each text input.
    #[must_use]
    pub fn skip(mut self, lines: u64) -> Self {
        self.opening.skip = lines;
        self
    }

    /// Skips lines that start with `prefix`, after any spaces.
    #[must_use]
    pub fn comment(mut self, prefix: impl Into<Vec<u8>>) -> Self {
        self.parsing.comment = Some(prefix.into()).filter(|prefix| !prefix.is_empty());
        self
    }

    /// Decodes text that has no byte order mark from this encoding, such as `windows-1252`.
    ///
    /// # Errors
    /// If the WHATWG Encoding Standard has no such label.
    pub fn encoding(mut self, name: &str) -> Result<Self, Error> {
        self.opening.encoding = Some(Encoding::named(name).map_err(|fault| fault.locate("", 0))?);
        Ok(self)
    }

    /// Reads logs by Apache's `LogFormat` or nginx's `log_format`, as pasted from the configuration.
    ///
    /// # Errors
    /// If the template has no URL.
    pub fn log_format(mut self, template: &str) -> Result<Self, Error> {
        check_template(template).map_err(|fault| fault.locate("", 0))?;
        self.parsing.log_format = Some(template.into());
        Ok(self)
    }

    /// Reads TSV and CSV exactly as urlslice writes them: TSV's escapes and CSV's guard against
    /// formulas are undone, and no cell is trimmed.
    #[must_use]
    pub fn unescape(mut self, unescape: bool) -> Self {
        self.parsing.unescape = unescape;
        self
    }

    /// Makes the first malformed record an error, instead of a row of nulls.
    #[must_use]
    pub fn strict(mut self, strict: bool) -> Self {
        self.splitting.strict = strict;
        self
    }

    /// Gives a row of length 0 for each blank line of a list.
    #[must_use]
    pub fn keep_blank(mut self, keep_blank: bool) -> Self {
        self.parsing.keep_blank = keep_blank;
        self
    }

    /// Limits a line or record: 64 MiB by default, and at most [`Self::MAX_LINE_BYTES`].
    #[must_use]
    pub fn max_line_bytes(mut self, bytes: usize) -> Self {
        self.parsing.max_line_bytes = bytes.min(Self::MAX_LINE_BYTES);
        self
    }

    /// Fixes the reading. With `None`, request targets are read as such and all else as the web.
    #[must_use]
    pub fn reading(mut self, reading: impl Into<Option<Reading>>) -> Self {
        self.splitting.reading = reading.into();
        self
    }

    /// Says that the URLs are links with a base, so the default is the reference reading.
    #[must_use]
    pub fn has_base(mut self, has_base: bool) -> Self {
        self.splitting.has_base = has_base;
        self
    }

    /// Finds nothing after the authority, which is quicker. See
    /// [`Tokenizer::heads_only`](urlslice_core::Tokenizer::heads_only).
    #[must_use]
    pub fn heads_only(mut self, heads_only: bool) -> Self {
        self.splitting.heads_only = heads_only;
        self
    }

    /// Chooses the kernel.
    #[must_use]
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.parsing.kernel = kernel;
        self
    }

    /// Chooses the number of workers. With 0, there is one for each core or thread of the pool.
    /// Without a pool, those beyond the number of cores start only when the others are blocked.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Works on this pool, instead of one that is made for each run.
    #[must_use]
    pub fn pool(self, pool: Arc<ThreadPool>) -> Self {
        Self { pool: Some(pool), ..self }
    }

    /// Chooses about how much text a block holds. The default suits a core's second-level cache.
    #[must_use]
    pub fn block_bytes(mut self, bytes: usize) -> Self {
        self.opening.block_bytes = bytes.clamp(1, 256 << 20);
        self
    }

    /// Lets results of different inputs interleave, while each input's stay in order. Large
    /// compressed files then decompress side by side all the way.
    #[must_use]
    pub fn interleave(self, interleave: bool) -> Self {
        Self { order: if interleave { Order::ByInput } else { Order::Whole }, ..self }
    }

    /// As [`interleave`](Self::interleave), and for the row groups of one file too. This suits a
    /// caller that only adds rows up.
    #[must_use]
    #[doc(hidden)]
    pub fn in_any_order(self) -> Self {
        Self { order: Order::BySection, ..self }
    }

    /// Reports to `monitor`, and obeys it.
    #[must_use]
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Reads Parquet and Arrow files with `decoder`. `urlslice-columns` has one.
    #[must_use]
    #[doc(hidden)]
    pub fn decoder(mut self, decoder: impl Decoder + 'static) -> Self {
        self.opening.decoder = Some(Arc::new(decoder));
        self
    }

    /// Lets the decoder skip most of a row whose URL fails `screen`.
    #[must_use]
    #[doc(hidden)]
    pub fn screen(self, screen: Arc<dyn Screen>) -> Self {
        Self { screen: Some(screen), ..self }
    }

    /// The reading in which the URLs of Parquet and Arrow files are split.
    #[doc(hidden)]
    pub fn reading_of_cells(&self) -> Reading {
        self.splitting.reading_for(Reading::Web)
    }

    /// The workers that [`threads`](Self::threads) and [`pool`](Self::pool) ask for.
    ///
    /// # Errors
    /// If their threads cannot start.
    #[doc(hidden)]
    pub fn workers(&self) -> Result<Workers, Error> {
        Workers::new(self.threads, self.pool.clone())
    }

    /// Tells how an input would be read. The input stays whole, even if it is a stream.
    ///
    /// # Errors
    /// If it cannot be opened, or if its start lacks a kept column.
    pub fn describe(&self, input: &mut Input) -> Result<Description, Error> {
        let profile = self.peek(input)?;
        let (schema, options) = (&profile.schema, &self.parsing);
        let missing = options.named.iter().find(|name| schema.find(name).is_none());
        let has_records = profile.description.format.has_text_records();
        let checked = match missing {
            Some(name) => Err(schema.missing(name)),
            None => schema.project(&options.request, has_records),
        };
        checked.map(|_| profile.description.clone()).map_err(|fault| fault.locate(&input.name, 0))
    }

    /// Learns an input's schema, and closes it again if it is a file.
    ///
    /// # Errors
    /// If it cannot be opened.
    #[doc(hidden)]
    pub fn peek(&self, input: &mut Input) -> Result<Arc<InputProfile>, Error> {
        let context = self.context(Stop::default().obeying(&self.monitor));
        peek(input, &context).map_err(|fault| fault.locate(&input.name, 0))
    }

    /// Learns an input's schema, and leaves it open. The run that follows goes on from there, and
    /// must differ from this reader in nothing that detection depends on.
    ///
    /// # Errors
    /// If it cannot be opened. It is then empty.
    #[doc(hidden)]
    pub fn open(&self, input: &mut Input) -> Result<Arc<InputProfile>, Error> {
        let context = self.context(input.stop().unwrap_or_default().obeying(&self.monitor));
        let data = std::mem::replace(&mut input.data, InputData::Closed(Origin::nothing()));
        let opened =
            open(&input.name, data, &context).map_err(|fault| fault.locate(&input.name, 0))?;
        let profile = opened.profile.clone();
        input.data = InputData::Open(Box::new(opened));
        Ok(profile)
    }

    /// Makes a parser for batches of lines in memory. It learns their format and columns once, from
    /// `sample`, which is usually the first batch.
    ///
    /// The sample may be empty if [`log_format`](Self::log_format) is set, or a
    /// [`format`](Self::format) that needs no header. Settings for files and threads do not apply.
    ///
    /// # Errors
    /// If the format is unclear, its records are not lines, or it lacks a kept column.
    pub fn line_parser(&self, sample: &[u8]) -> Result<LineParser, Error> {
        LineParser::new(sample, self.opening.format, self.parsing.clone(), self.splitting.clone())
    }

    /// The schema that [`line_parser`](Self::line_parser) would find.
    ///
    /// # Errors
    /// As there.
    #[doc(hidden)]
    pub fn peek_lines(&self, sample: &[u8]) -> Result<InputProfile, Error> {
        let found = line_parser::examine(sample, self.opening.format, &self.parsing);
        found.map(|(profile, ..)| profile).map_err(|fault| fault.locate("", 0))
    }

    /// Calls `map` on every block, on the workers, and `consume` on each result in input order.
    ///
    /// Calls of `consume` never overlap, and a slow one holds the workers back. A panic in either
    /// closure ends the run and resumes in the caller. Both may use rayon, on any pool.
    ///
    /// # Errors
    /// At the first input that fails, after all rows before the fault are consumed; or at the end,
    /// if every record was malformed.
    pub fn run<T: Send>(
        &self,
        inputs: impl IntoIterator<Item = Input>,
        map: impl Fn(&Block<'_>) -> T + Sync,
        consume: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> Result<Summary, Error> {
        Ok(self.run_with(inputs, || (), |(), block| map(block), consume)?.0)
    }

    /// As [`run`](Self::run), with a state for each worker. The states are returned.
    ///
    /// # Errors
    /// As for `run`.
    pub fn run_with<S: Send, T: Send>(
        &self,
        inputs: impl IntoIterator<Item = Input>,
        new_state: impl Fn() -> S + Sync,
        map: impl Fn(&mut S, &Block<'_>) -> T + Sync,
        mut consume: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> Result<(Summary, Vec<S>), Error> {
        self.run_on(&self.workers()?, inputs, new_state, map, |result, _| consume(result))
    }

    /// As [`run_with`](Self::run_with), on workers that the caller has other work for too.
    /// `consume` may hand them [`FollowUps`].
    ///
    /// # Errors
    /// As for `run`.
    #[doc(hidden)]
    pub fn run_on<'t, S: Send, T: Send>(
        &self,
        workers: &Workers,
        inputs: impl IntoIterator<Item = Input>,
        new_state: impl Fn() -> S + Sync,
        map: impl Fn(&mut S, &Block<'_>) -> T + Sync,
        mut consume: impl FnMut(T, &mut FollowUps<'t, T>) -> ControlFlow<()> + Send,
    ) -> Result<(Summary, Vec<S>), Error> {
        let inputs: Vec<Input> = inputs.into_iter().collect();
        // A stream that has been described is already waiting for such a sign.
        let stop = inputs.iter().find_map(Input::stop).unwrap_or_default().obeying(&self.monitor);
        let (consumer, retired) = (Consumer::new(&mut consume), Mutex::new(Vec::new()));
        let map = |state: &mut S, block: &Block<'_>| consumer.delivery(map(state, block));
        let new_mapper = || -> Box<dyn Mapper<'_> + '_> {
            Box::new(StatefulMapper { state: new_state(), map: &map, retired: &retired })
        };
        let pipeline = Pipeline::new(self.context(stop), &self.splitting, workers, &new_mapper);
        let summary = pipeline.run(inputs, self.order)?;

        let mut states = retired.into_inner().unwrap_or_else(PoisonError::into_inner);
        // Even a run without inputs has had a worker.
        states.resize_with(states.len().max(1), &new_state);
        Ok((summary, states))
    }

    fn context(&self, stop: Stop) -> Context {
        let (opening, parsing) = (self.opening.clone(), self.parsing.clone());
        Context {
            opening,
            parsing,
            screen: self.screen.clone(),
            monitor: self.monitor.clone(),
            stop,
        }
    }
}
