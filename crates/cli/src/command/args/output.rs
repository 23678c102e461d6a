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
    /// With -o DIR/, note which inputs are done, and leave their outputs alone when run again
    #[arg(long)]
    pub resume: bool,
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
    /// Tell format, column, rows, what each rule has dropped, throughput and kernel at the end
    #[arg(long, help_heading = "Running")]
    pub stats: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct RejectsArgs {
    /// Write each dropped row here, whole, with the rule that dropped it; a folder if -o is one
    #[arg(long, value_name = "PATH")]
    pub rejects: Option<PathBuf>,
}

/// Whether a path names a folder.
pub fn is_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator) || path.is_dir()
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
        self.path().filter(|path| is_folder(path))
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

    /// For an output whose compression and name are still to be set.
    pub fn output(&self, format: OutputFormat) -> Output {
        Output::new(format)
            .header((self.header || self.no_header).then_some(self.header))
            .null(self.null.clone().unwrap_or_default())
            .formula_guard(!self.no_formula_guard)
    }

    /// For a file that the user has named, or standard output.
    pub fn output_at(&self, format: OutputFormat, path: Option<&Path>) -> Output {
        let output = self.output(format).compression(path.and_then(Compression::of_path));
        match path.filter(|_| self.to.is_none()) {
            Some(path) => output.file_name(path),
            None => output,
        }
    }

    /// The flags that decide an output's bytes.
    pub fn style(&self) -> serde_json::Value {
        serde_json::json!({
            "to": self.to.map(|format| format.to_string()),
            "header": (self.header || self.no_header).then_some(self.header),
            "null": self.null,
            "formula_guard": !self.no_formula_guard,
        })
    }
}
