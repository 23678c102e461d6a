//! From flags to work.

mod bench;
mod explain;
mod invocation;
mod manual;

use std::io::{self, Write};

use invocation::Invocation;
use urlslice_columns::{OutputFormat, Plan};
use urlslice_core::Kernel;

use crate::args::{Command, JobArgs};
use crate::failure::Failure;

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Offsets { with_url, source, base, input, output } => {
            let mut plan = Plan::offsets().with_url(with_url).with_source(source.is_wanted(&input));
            if let Some(base) = base {
                plan = plan.base(base)?;
            }
            Invocation::new(plan, &input, &output).run()
        }
        Command::Fields { fields, unique, job } => {
            let is_list =
                fields == ["url"] && job.output.keep.is_empty() && job.output.path().is_none();
            let format = job.output.to.or(is_list.then_some(OutputFormat::Lines));
            derive(Plan::fields(fields)?.unique(unique), &job)?.format(format).run()
        }
        Command::Params { fields, source, job } => {
            derive(Plan::params(fields)?.with_source(source.is_wanted(&job.input)), &job)?.run()
        }
        Command::Count { fields, top, job } => {
            derive(Plan::count(fields)?.top(top.unwrap_or(usize::MAX)), &job)?.run()
        }
        // A table that is filtered into `kept.csv` stays the table that it was.
        Command::Filter { job } => {
            match job.output.to.or(job.output.named_format().filter(|format| format.is_binary())) {
                None | Some(OutputFormat::Lines) => {
                    derive(Plan::records(), &job)?.format(Some(OutputFormat::Lines)).run()
                }
                Some(_) => derive(Plan::fields(["url"])?, &job)?.run(),
            }
        }
        Command::Explain { url, reading, meaning } => {
            explain::run(url.as_encoded_bytes(), reading, &meaning)
        }
        Command::Bench { json, input } => bench::run(&input, json),
        Command::Kernels => Ok(Kernel::available()
            .try_for_each(|kernel| writeln!(io::stdout(), "{kernel:8}{}", kernel.description()))?),
        Command::Completions { shell } => Ok(manual::completions(shell)?),
        Command::Man => Ok(manual::man_page()?),
    }
}

fn derive(mut plan: Plan, args: &JobArgs) -> Result<Invocation<'_>, Failure> {
    if let Some(base) = &args.meaning.base {
        plan = plan.base(base)?;
    }
    if let Some(column) = &args.base_column {
        plan = plan.base_column(column);
    }
    for condition in args.tests.conditions(args.input.strict)? {
        plan = plan.filter(condition);
    }
    Ok(Invocation::new(plan.extractor(args.meaning.extractor()?), &args.input, &args.output))
}
