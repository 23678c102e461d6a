//! The output formats.

#[cfg(feature = "compression")]
mod compression;
pub(crate) mod escape;
#[cfg(feature = "arrow")]
mod ipc;
#[cfg(feature = "parquet")]
mod parquet;
mod text;

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use urlslice_batch::{Input, Reader};

use crate::plan::{Heading, Shape};
use crate::run::Run;
use crate::{Error, Plan, Report};

/// How rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// Tabs between cells, with `\t`, `\n`, `\r` and `\\` inside them.
    Tsv,
    /// Quoted as in RFC 4180.
    Csv,
    /// One JSON object on each line.
    Jsonl,
    /// One column, with nothing escaped but line ends.
    Lines,
    /// The Arrow IPC file format. Needs the `arrow` feature.
    Arrow,
    /// Parquet, with zstd. Needs the `parquet` feature.
    Parquet,
}

/// How text output is compressed. Needs the `compression` feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// One gzip member.
    Gzip,
    /// A series of zstd frames.
    Zstd,
}

/// A format and its options.
#[derive(Clone, Debug)]
pub struct Output {
    format: OutputFormat,
    compression: Option<Compression>,
    header: Option<bool>,
    null: String,
    formula_guard: bool,
    is_terminal: bool,
}

impl OutputFormat {
    /// Every format, with its name.
    pub const ALL: &[(&str, OutputFormat)] = &[
        ("tsv", Self::Tsv),
        ("csv", Self::Csv),
        ("jsonl", Self::Jsonl),
        ("lines", Self::Lines),
        ("arrow", Self::Arrow),
        ("parquet", Self::Parquet),
    ];

    /// The format that a file's extension names, under any `.gz` or `.zst`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let path =
            if Compression::of_path(path).is_some() { path.file_stem()?.as_ref() } else { path };
        match extension(path)?.as_str() {
            "ndjson" => Some(Self::Jsonl),
            "feather" | "ipc" => Some(Self::Arrow),
            name => name.parse().ok(),
        }
    }

    /// Whether this is Arrow or Parquet.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Arrow | Self::Parquet)
    }
}

impl FromStr for OutputFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|(known, _)| *known == name);
        found
            .map(|&(_, it)| it)
            .ok_or_else(|| Error::Usage(format!("there is no output format '{name}'")))
    }
}

impl fmt::Display for OutputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::ALL.iter().find(|(_, format)| format == self).map_or("", |(name, _)| name))
    }
}

impl Compression {
    /// The compression that a file's extension names.
    pub fn of_path(path: &Path) -> Option<Self> {
        match extension(path)?.as_str() {
            "gz" => Some(Self::Gzip),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

impl Output {
    /// The format with its defaults.
    pub fn new(format: OutputFormat) -> Self {
        Self {
            format,
            compression: None,
            header: None,
            null: String::new(),
            formula_guard: true,
            is_terminal: false,
        }
    }

    /// Compresses text.
    #[must_use]
    pub fn compression(self, compression: impl Into<Option<Compression>>) -> Self {
        Self { compression: compression.into(), ..self }
    }

    /// Writes a header or not. With `None`, CSV has one, and so has TSV of several columns.
    #[must_use]
    pub fn header(self, header: impl Into<Option<bool>>) -> Self {
        Self { header: header.into(), ..self }
    }

    /// Chooses what TSV, CSV and lines have for null, instead of nothing.
    #[must_use]
    pub fn null(self, null: impl Into<String>) -> Self {
        Self { null: null.into(), ..self }
    }

    /// Turns off, or on, the `'` before a CSV cell that a spreadsheet would run as a formula.
    #[must_use]
    pub fn formula_guard(self, formula_guard: bool) -> Self {
        Self { formula_guard, ..self }
    }

    /// Says that a terminal shows the output: control bytes are escaped, and binary is refused.
    #[must_use]
    pub fn terminal(self, is_terminal: bool) -> Self {
        Self { is_terminal, ..self }
    }

    fn check(&self, plan: &Plan, headings: &[Heading]) -> Result<(), Error> {
        let format = self.format;
        let cause = if format.is_binary() && self.is_terminal {
            format!("{format} is binary and would garble the terminal; use -o or a pipe")
        } else if format.is_binary() && self.compression.is_some() {
            format!(
                "readers of {format} expect no .gz or .zst around it; Parquet is compressed inside"
            )
        } else if format == OutputFormat::Lines && headings.len() > 1 {
            format!("lines hold one column, not {}; choose tsv", headings.len())
        } else if format != OutputFormat::Lines && plan.shape == Shape::Records {
            format!("records are written as lines, not as {format}")
        } else if self.null.contains(['\t', '\r', '\n']) {
            "the text for null must hold no tab or line end".to_owned()
        } else if format.is_binary() || format == OutputFormat::Jsonl {
            return Heading::check_distinct(headings);
        } else {
            return Ok(());
        };
        Err(Error::Usage(cause))
    }
}

impl Plan {
    /// Reads `inputs` and writes the result to `sink`, in large pieces that are flushed one by one.
    ///
    /// # Errors
    /// If the settings do not go together, before anything is read; or if an input or the sink fails.
    pub fn write(
        &self,
        reader: &Reader,
        inputs: impl IntoIterator<Item = Input>,
        output: &Output,
        mut sink: impl Write + Send,
    ) -> Result<Report, Error> {
        let run = Run::new(self, reader, inputs)?;
        output.check(self, &run.headings)?;
        let lacks =
            |feature| Error::Usage(format!("this needs urlslice-columns' {feature} feature"));
        let sink: &mut (dyn Write + Send) = &mut sink;
        match output.format {
            #[cfg(feature = "arrow")]
            OutputFormat::Arrow => ipc::write(run, sink),
            #[cfg(feature = "parquet")]
            OutputFormat::Parquet => parquet::write(run, sink),
            format if format.is_binary() => Err(lacks(format.to_string())),
            _ => match output.compression {
                #[cfg(feature = "compression")]
                Some(Compression::Gzip) => text::write::<compression::Gzip>(run, output, sink),
                #[cfg(feature = "compression")]
                Some(Compression::Zstd) => text::write::<compression::Zstd>(run, output, sink),
                #[cfg(not(feature = "compression"))]
                Some(_) => Err(lacks("compression".to_owned())),
                None => text::write::<text::Plain>(run, output, sink),
            },
        }
    }
}
