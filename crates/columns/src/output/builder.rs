//! The public builder for an output's format and options.

use std::path::PathBuf;

use urlslice_batch::{Format, Message};

use super::catalog::OutputFormat;
use super::compression::Compression;
use super::file_name::{self, Held};
use super::options::{Content, Files, Options};
use crate::bind::{BoundPlan, Heading, Shown, Typing};
use crate::error::Error;
use crate::run::Outlet;

/// A format and its options.
#[derive(Clone, Debug)]
pub struct Output {
    format: OutputFormat,
    options: Options,
    file_name: Option<PathBuf>,
    has_chart: bool,
}

impl Output {
    /// The format with its defaults.
    pub fn new(format: OutputFormat) -> Self {
        let options = Options { formula_guard: true, ..Options::default() };
        Self { format, options, file_name: None, has_chart: false }
    }

    /// Compresses text.
    #[must_use]
    pub fn compression(mut self, compression: impl Into<Option<Compression>>) -> Self {
        self.options.compression = compression.into();
        self
    }

    /// Writes a header or not. With `None`, CSV has one, and so has TSV of several columns.
    #[must_use]
    pub fn header(mut self, header: impl Into<Option<bool>>) -> Self {
        self.options.header = header.into();
        self
    }

    /// Sets the text that TSV, CSV and lines write for null. The default is empty.
    #[must_use]
    pub fn null(mut self, null: impl Into<String>) -> Self {
        self.options.null = null.into();
        self
    }

    /// Turns off, or on, the `'` before a CSV cell that a spreadsheet would run as a formula.
    #[must_use]
    pub fn formula_guard(mut self, formula_guard: bool) -> Self {
        self.options.formula_guard = formula_guard;
        self
    }

    /// Says that a terminal shows the output: control bytes are escaped, and binary is refused.
    #[must_use]
    pub fn terminal(mut self, is_terminal: bool) -> Self {
        self.options.is_terminal = is_terminal;
        self
    }

    /// Pads the columns of TSV on a [`terminal`](Self::terminal) with spaces, so that they line up.
    /// Numbers are right-aligned. Rows are still streamed, so a column may widen midway.
    #[must_use]
    pub fn aligned(mut self, is_aligned: bool) -> Self {
        self.options.is_aligned = is_aligned;
        self
    }

    /// Keeps [`aligned`](Self::aligned) rows within this many characters: a long cell goes on in further lines.
    #[doc(hidden)]
    #[must_use]
    pub fn width(mut self, width: Option<usize>) -> Self {
        self.options.width = width;
        self
    }

    /// Adds each row's share and a bar to a count, for people to read. The counts are then text.
    #[must_use]
    pub fn chart(self, has_chart: bool) -> Self {
        Self { has_chart, ..self }
    }

    /// The bar that a [`chart`](Self::chart) draws. The `summary` command draws it too.
    #[doc(hidden)]
    pub fn chart_bar(count: u64, largest: u64) -> String {
        crate::aggregate::bar(count, largest)
    }

    /// Names the output file, so that the report warns of a misleading extension like `.xlsx`.
    #[must_use]
    pub fn file_name(self, path: impl Into<PathBuf>) -> Self {
        Self { file_name: Some(path.into()), ..self }
    }

    pub(crate) fn is_lines(&self) -> bool {
        self.format == OutputFormat::Lines
    }

    pub(crate) fn typing(&self) -> Typing {
        if self.format.is_binary() { Typing::File } else { Typing::Text }
    }

    pub(crate) fn shown(&self) -> Shown {
        Shown {
            chart: self.has_chart,
            late_members: self.format == OutputFormat::Jsonl,
            stored_columns: self.format == OutputFormat::Parquet,
            is_nothing: false,
        }
    }

    /// `records` is the format of the input's own lines, if it holds those.
    pub(super) fn misnaming(&self, records: Option<Format>) -> Option<Message> {
        file_name::warning(
            self.file_name.as_ref()?,
            records.map_or(Held::Rows(self.format), Held::Records),
        )
    }

    pub(super) fn open<'a>(
        &'a self,
        plan: &'a BoundPlan,
        headings: &'a [Heading],
        files: Files<'a>,
    ) -> Result<Box<dyn Outlet + 'a>, Error> {
        let Self { format, options, .. } = self;
        let cause = if format.is_binary() && options.is_terminal {
            format!("{format} is binary and would garble the terminal; write to a file or a pipe")
        } else if format.is_binary() && options.compression.is_some() {
            format!(
                "readers of {format} expect no .gz or .zst around it; Parquet is compressed inside"
            )
        } else if options.null.contains(['\t', '\r', '\n']) {
            "the text for null must hold no tab or line end".to_owned()
        } else {
            return format.open(Content { plan, headings, options }, files);
        };
        Err(Error::Usage(cause))
    }
}
