//! Flags that say what to write, and where.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use urlslice_columns::{Compression, Output, OutputFormat};

/// What a terminal shows for null, which differs from an empty text.
const VISIBLE_NULL: &str = "∅";

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write this file, whole or not at all; .gz and .zst compress text; DIR/ gets a file for each input
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The output's format [default: by the extension of -o, else tsv]
    #[arg(long, value_name = "FORMAT", value_parser = format_parser())]
    pub to: Option<OutputFormat>,
    /// Append these columns of a table, index or log, as text; * is all of them, with their types
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub keep: Vec<String>,
    /// Write a header [default: in CSV, and in TSV of several columns]
    #[arg(long, overrides_with = "no_header")]
    header: bool,
    /// Write no header
    #[arg(long)]
    no_header: bool,
    /// What stands for an absent value in TSV, CSV and lines [default: nothing; ∅ on a terminal]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    null: Option<String>,
    /// Put no ' before CSV cells that a spreadsheet would run as formulas
    #[arg(long)]
    no_formula_guard: bool,
    /// Tell format, column, rows, malformed records, throughput and kernel at the end
    #[arg(long, help_heading = "Running")]
    pub stats: bool,
}

/// Takes the formats' names, which also appear in help and completions.
fn format_parser() -> impl TypedValueParser<Value = OutputFormat> {
    PossibleValuesParser::new(OutputFormat::ALL.iter().map(|&(name, _)| name)).try_map(|given| {
        let found = OutputFormat::ALL.iter().find(|(name, _)| *name == given);
        found.map(|&(_, format)| format).ok_or("no such format")
    })
}

impl OutputArgs {
    /// `None` is standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// The path, if it names a folder.
    pub fn folder(&self) -> Option<&Path> {
        let ends_in_slash = |path: &Path| path.to_string_lossy().ends_with(std::path::is_separator);
        self.path().filter(|path| ends_in_slash(path) || path.is_dir())
    }

    /// Asks for whole rows, whatever else is kept.
    pub fn keep_all(&mut self) {
        if !self.keeps_all() {
            self.keep.insert(0, "*".into());
        }
    }

    pub fn keeps_all(&self) -> bool {
        self.keep.iter().any(|name| name == "*")
    }

    /// The format that `--to` or the extension names.
    pub fn named_format(&self) -> Option<OutputFormat> {
        self.to.or_else(|| OutputFormat::of_path(self.path()?))
    }

    /// Makes a table easier to read, if it goes to a terminal and no format is named.
    pub fn for_people(&self, output: Output, is_terminal: bool) -> Output {
        if !is_terminal || self.named_format().is_some() {
            return output;
        }
        output.aligned(true).null(self.null.as_deref().unwrap_or(VISIBLE_NULL))
    }

    pub fn output(&self, format: OutputFormat) -> Output {
        let output = Output::new(format)
            .compression(self.path().and_then(Compression::of_path))
            .header((self.header || self.no_header).then_some(self.header))
            .null(self.null.clone().unwrap_or_default())
            .formula_guard(!self.no_formula_guard);
        match self.path() {
            Some(path) if self.to.is_none() && self.folder().is_none() => output.file_name(path),
            _ => output,
        }
    }
}
