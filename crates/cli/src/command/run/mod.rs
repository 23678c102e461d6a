//! From flags to work.

mod account;
mod bench;
mod drawing;
mod each_input;
mod explain;
mod folder;
mod formats;
mod invocation;
mod journal;
mod manual;
mod one_output;
mod partition;
mod summary;
mod work;

use std::io::{self, Write};

use formats::Rows;
use invocation::Invocation;

use urlslice_core::Kernel;

use crate::command::args::{Command, Flags, RowArgs};
use crate::command::failure::Failure;

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Offsets { source, mut job } => {
            job.flags.0.with_source = source.is_wanted(&job.input);
            Invocation::new("offsets", &job, Rows::Columns).run()
        }
        Command::Fields(RowArgs { job, rejects }) => {
            let rows = match &job.flags.0 {
                spec if spec.template.is_some() => Rows::Lines,
                spec if spec.fields == ["url"] && spec.keep.is_empty() => Rows::Urls,
                _ => Rows::Columns,
            };
            Invocation::new("fields", &job, rows).with_rejects(&rejects).run()
        }
        Command::Params { source, mut job } => {
            job.flags.0.with_source = source.is_wanted(&job.input);
            Invocation::new("params", &job, Rows::Columns).run()
        }
        Command::Count(job) => Invocation::new("count", &job, Rows::Columns).run(),
        Command::Filter(RowArgs { job, rejects }) => {
            Invocation::new("filter", &job, Rows::Records).with_rejects(&rejects).run()
        }
        Command::Edit(RowArgs { mut job, rejects }) => {
            job.output.keep_all();
            Invocation::new("edit", &job, Rows::Records).with_rejects(&rejects).run()
        }
        Command::Summary { json, flags: Flags(spec), input } => summary::run(&spec, &input, json),
        Command::Explain { url, flags: Flags(spec) } => explain::run(url.as_encoded_bytes(), &spec),
        Command::Bench { json, flags: Flags(spec), input } => bench::run(&spec, &input, json),
        Command::Kernels => Ok(Kernel::available()
            .try_for_each(|kernel| writeln!(io::stdout(), "{kernel:8}{}", kernel.description()))?),
        Command::Completions { shell } => Ok(manual::completions(shell)?),
        Command::Man => Ok(manual::man_page()?),
    }
}
