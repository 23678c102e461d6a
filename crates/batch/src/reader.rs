use std::ops::ControlFlow;
use std::sync::Arc;

use rayon::ThreadPool;
use urlslice_core::{Kernel, Reading};

use crate::{Block, ColumnarOpener, Error, Format, Input, Monitor, schedule};

/// The settings of a run. Results are the same for every kernel, thread count and block size.
#[derive(Clone, Debug)]
pub struct Reader {
    pub(crate) format: Option<Format>,
    pub(crate) column: Option<String>,
    pub(crate) keep: Vec<String>,
    pub(crate) skip: u64,
    pub(crate) comment: Option<Vec<u8>>,
    pub(crate) strict: bool,
    pub(crate) keep_blank: bool,
    pub(crate) max_line_bytes: usize,
    pub(crate) reading: Option<Reading>,
    pub(crate) has_base: bool,
    pub(crate) kernel: Kernel,
    pub(crate) threads: usize,
    pub(crate) pool: Option<Arc<ThreadPool>>,
    pub(crate) block_bytes: usize,
    pub(crate) interleave: bool,
    pub(crate) monitor: Monitor,
    pub(crate) columnar: Option<ColumnarOpener>,
}

/// What a run has delivered.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// All rows, malformed ones included.
    pub rows: u64,
    /// Rows that have no URL, malformed ones included.
    pub null_rows: u64,
    /// Records that did not fit their format. Each gave a row of nulls.
    pub malformed: u64,
    /// Where the first few of those are, and what is wrong with them.
    pub first_malformed: Vec<Error>,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            format: None,
            column: None,
            keep: Vec::new(),
            skip: 0,
            comment: None,
            strict: false,
            keep_blank: false,
            max_line_bytes: 64 << 20,
            reading: None,
            has_base: false,
            kernel: Kernel::best(),
            threads: 0,
            pool: None,
            block_bytes: 256 << 10,
            interleave: false,
            monitor: Monitor::default(),
            columnar: None,
        }
    }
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
    pub fn format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Chooses the column that holds the URL, by name or by number from 1.
    #[must_use]
    pub fn column(self, column: impl Into<String>) -> Self {
        Self { column: Some(column.into()), ..self }
    }

    /// Chooses other columns to read, for [`Block::kept`].
    #[must_use]
    pub fn keep(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { keep: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Skips this many lines at the start of each text input.
    #[must_use]
    pub fn skip(self, lines: u64) -> Self {
        Self { skip: lines, ..self }
    }

    /// Skips lines that start with `prefix`, after any spaces.
    #[must_use]
    pub fn comment(self, prefix: impl Into<Vec<u8>>) -> Self {
        Self { comment: Some(prefix.into()).filter(|prefix| !prefix.is_empty()), ..self }
    }

    /// Makes the first malformed record an error, instead of a row of nulls.
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Gives a row of length 0 for each blank line of a list.
    #[must_use]
    pub fn keep_blank(self, keep_blank: bool) -> Self {
        Self { keep_blank, ..self }
    }

    /// Limits a line or record: 64 MiB by default, and at most [`Self::MAX_LINE_BYTES`].
    #[must_use]
    pub fn max_line_bytes(self, bytes: usize) -> Self {
        Self { max_line_bytes: bytes.min(Self::MAX_LINE_BYTES), ..self }
    }

    /// Fixes the reading. With `None`, request targets are read as such and all else as the web.
    #[must_use]
    pub fn reading(self, reading: impl Into<Option<Reading>>) -> Self {
        Self { reading: reading.into(), ..self }
    }

    /// Says that the URLs are links with a base, so the default is the reference reading.
    #[must_use]
    pub fn has_base(self, has_base: bool) -> Self {
        Self { has_base, ..self }
    }

    /// Chooses the kernel.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Chooses the number of workers. With 0, there is one for each core or thread of the pool.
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
    pub fn block_bytes(self, bytes: usize) -> Self {
        Self { block_bytes: bytes.clamp(1, 256 << 20), ..self }
    }

    /// Lets results of different inputs interleave, while each input's stay in order. Large
    /// compressed files then decompress side by side all the way.
    #[must_use]
    pub fn interleave(self, interleave: bool) -> Self {
        Self { interleave, ..self }
    }

    /// Reports to `monitor`, and obeys it.
    #[must_use]
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// How `urlslice-columns` adds Parquet and Arrow.
    #[doc(hidden)]
    #[must_use]
    pub fn columnar(self, opener: ColumnarOpener) -> Self {
        Self { columnar: Some(opener), ..self }
    }

    /// Calls `map` on every block, on the workers, and `consume` on each result in input order.
    ///
    /// Calls of `consume` never overlap, and a slow one holds the workers back. A panic in either
    /// closure ends the run and resumes in the caller.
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
        schedule::run(self, inputs.into_iter().collect(), &new_state, &map, &mut consume)
    }

    pub(crate) fn is_comment(&self, line: &[u8]) -> bool {
        self.comment.as_ref().is_some_and(|prefix| line.trim_ascii_start().starts_with(prefix))
    }
}
