//! The flags. Help, man page and completions are all made from them.

mod flags;
mod help;
mod input;

mod output;

mod short_help;

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
pub use flags::Flags;
pub use input::{InputArgs, total_bytes};

pub use output::{OutputArgs, RejectsArgs, is_folder};

/// Finds the parts of URLs in bulk, and writes them as columns
#[derive(Parser)]
#[command(name = "urlslice", version = help::version(), after_help = help::MAIN, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

impl Cli {
    /// Exits if help is asked for, or the usage is wrong.
    pub fn of_arguments(arguments: &[OsString]) -> Self {
        Self::try_parse_from(arguments).unwrap_or_else(|error| {
            if error.kind() == ErrorKind::DisplayHelp && arguments.iter().any(|it| it == "-h") {
                Self::command().mut_subcommands(short_help::shortened).get_matches_from(arguments);
            }
            error.exit()
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Write where each URL's parts meet, as columns
    #[command(after_help = help::OFFSETS)]
    Offsets {
        #[command(flatten)]
        source: SourceArgs,
        #[command(flatten)]
        job: JobArgs,
    },

    /// Write chosen fields of each URL
    #[command(after_help = help::with_fields(help::FIELDS))]
    Fields(RowArgs),

    /// Write one row for each query pair: line, key and value, decoded
    #[command(after_help = help::PARAMS)]
    Params {
        #[command(flatten)]
        source: SourceArgs,
        #[command(flatten)]
        job: JobArgs,
    },

    /// Count the distinct values of fields, the most frequent first
    #[command(after_help = help::with_fields(help::COUNT))]
    Count(JobArgs),

    /// Write the input lines whose URL passes every test
    #[command(after_help = help::FILTER, mut_args = flags::with_keep_of_filter)]
    Filter(RowArgs),

    /// Write the input's records with their URLs rewritten, and all else as it is
    #[command(after_help = help::EDIT)]
    Edit(RowArgs),

    /// Take a first look at files: format, rows, lengths, and the top domains and query keys
    #[command(after_help = help::SUMMARY)]
    Summary {
        /// Write one JSON object
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        flags: Flags,
        #[command(flatten)]
        input: InputArgs,
    },
    /// Draw one URL with its parts labelled, and list its fields
    #[command(after_help = help::EXPLAIN)]
    Explain {
        /// The URL, in quotes
        url: OsString,
        #[command(flatten)]
        flags: Flags,
    },
    /// Time each kernel against the scalar path, on your files or on a generated sample
    #[command(after_help = help::BENCH)]
    Bench {
        /// Write one JSON object for each kernel, and with -f for each field on each kernel
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        flags: Flags,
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

/// What the commands that run a plan have in common.
#[derive(Args)]
pub struct JobArgs {
    #[command(flatten)]
    pub flags: Flags,
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

/// For the commands that give one row for each URL or record, and so can have rejects.
#[derive(Args)]
pub struct RowArgs {
    #[command(flatten)]
    pub job: JobArgs,
    #[command(flatten)]
    pub rejects: RejectsArgs,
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
