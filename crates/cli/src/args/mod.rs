//! The flags. Help, man page and completions are all made from them.

mod choices;
mod help;
mod input;
mod limits;
mod meaning;
mod output;
mod rewrites;
mod short_help;

use std::ffi::OsString;

pub use choices::ReadAs;
use choices::reading;
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
pub use input::InputArgs;
pub use limits::LimitArgs;
pub use meaning::{MeaningArgs, TestArgs};
pub use output::OutputArgs;
pub use rewrites::RewriteArgs;
use urlslice_columns::Plan;

/// Finds the parts of URLs in bulk, and writes them as columns
#[derive(Parser)]
#[command(name = "urlslice", version = help::version(), after_help = help::MAIN, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

impl Cli {
    /// Exits if help is asked for, or the usage is wrong.
    pub fn of_process() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            if error.kind() == ErrorKind::DisplayHelp && std::env::args_os().any(|it| it == "-h") {
                Self::command().mut_subcommands(short_help::shortened).get_matches();
            }
            error.exit()
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Write where each URL's parts meet, as columns
    #[command(after_help = help::OFFSETS, mut_args = rewrites::hidden)]
    Offsets {
        /// Append the URL itself
        #[arg(long)]
        with_url: bool,
        #[command(flatten)]
        source: SourceArgs,
        /// Offsets count bytes of the input, so this is refused with a reason
        #[arg(long, hide = true)]
        base: Option<String>,
        #[command(flatten)]
        rewrites: RewriteArgs,
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Write chosen fields of each URL
    #[command(after_help = help::with_fields(help::FIELDS))]
    Fields {
        /// The fields or input columns to write, separated by commas; * is every column
        #[arg(short, long, value_name = "LIST", value_delimiter = ',', default_value = Plan::DEFAULT_FIELDS.join(","))]
        fields: Vec<String>,
        /// Write a line for each row, such as '{scheme}://{host}{path}'; null is empty, and {{ is {
        #[arg(long, value_name = "TEXT", conflicts_with = "fields", allow_hyphen_values = true)]
        template: Option<String>,
        /// Drop rows that repeat an earlier one; scheme and host are then in lower case
        #[arg(short, long)]
        unique: bool,
        #[command(flatten)]
        limits: LimitArgs,
        #[command(flatten)]
        job: JobArgs,
    },
    /// Write one row for each query pair: line, key and value, decoded
    #[command(after_help = help::PARAMS)]
    Params {
        /// Fields to put in front, separated by commas
        #[arg(short, long, value_name = "LIST", value_delimiter = ',')]
        fields: Vec<String>,
        #[command(flatten)]
        source: SourceArgs,
        #[command(flatten)]
        job: JobArgs,
    },
    /// Count the distinct values of fields, the most frequent first
    #[command(after_help = help::with_fields(help::COUNT))]
    Count {
        /// The fields or input columns to count by, separated by commas
        #[arg(short, long, value_name = "LIST", value_delimiter = ',', required = true)]
        fields: Vec<String>,
        /// Write only the first N rows
        #[arg(long, value_name = "N")]
        top: Option<usize>,
        /// Append the exact sum of this column; may repeat
        #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
        sum: Vec<String>,
        /// Append how many values this field or column has; may repeat
        #[arg(long, value_name = "FIELD", value_delimiter = ',')]
        distinct: Vec<String>,
        #[command(flatten)]
        job: JobArgs,
    },
    /// Write the input lines whose URL passes every test
    #[command(after_help = help::FILTER)]
    Filter {
        #[command(flatten)]
        limits: LimitArgs,
        #[command(flatten)]
        job: JobArgs,
    },
    /// Write the input's records with their URLs rewritten, and all else as it is
    #[command(after_help = help::EDIT)]
    Edit {
        #[command(flatten)]
        limits: LimitArgs,
        #[command(flatten)]
        job: JobArgs,
    },
    /// Take a first look at files: format, rows, lengths, and the top domains and query keys
    #[command(after_help = help::SUMMARY)]
    Summary {
        /// Write one JSON object
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        input: InputArgs,
    },
    /// Draw one URL with its parts labelled, and list its fields
    #[command(after_help = help::EXPLAIN)]
    Explain {
        /// The URL, in quotes
        url: OsString,
        /// How to read a URL that does not start with scheme:// [default: web, or with a base reference]
        #[arg(long = "as", value_name = "READING", value_parser = reading())]
        reading: Option<ReadAs>,
        #[command(flatten)]
        meaning: MeaningArgs,
    },
    /// Time each kernel against the scalar path, on your files or on a generated sample
    #[command(after_help = help::BENCH)]
    Bench {
        /// Write one JSON object for each kernel
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        input: InputArgs,
    },
    /// List the kernels that this CPU can run, the best first
    #[command(after_help = help::KERNELS)]
    Kernels,
    /// Write a shell's completion script
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man page
    #[command(after_help = help::MAN)]
    Man,
}

/// What the commands that derive fields have in common.
#[derive(Args)]
pub struct JobArgs {
    /// Resolve each link against its row's value in this column, or else against --base
    #[arg(long, value_name = "COLUMN", help_heading = "Meaning")]
    pub base_column: Option<String>,
    #[command(flatten)]
    pub meaning: MeaningArgs,
    #[command(flatten)]
    pub rewrites: RewriteArgs,
    #[command(flatten)]
    pub tests: TestArgs,
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct SourceArgs {
    /// Put the file's name first, even with one input
    #[arg(long, overrides_with = "no_source")]
    with_source: bool,
    /// Leave the file's name out, even with several inputs
    #[arg(long)]
    no_source: bool,
}

impl SourceArgs {
    pub fn is_wanted(&self, input: &InputArgs) -> bool {
        self.with_source || (!self.no_source && input.files().is_ok_and(|files| files.len() > 1))
    }
}
