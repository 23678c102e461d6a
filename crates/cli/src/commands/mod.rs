//! From flags to work.

mod bench;
mod explain;
mod job;
mod manual;

use std::io::{self, Write};

use job::Job;
use urlslice_columns::{OutputFormat, Plan};
use urlslice_core::Kernel;

use crate::args::{Command, JobArgs};
use crate::failure::Failure;

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Offsets { with_url, source, base, input, output } => {
            let plan = Plan::offsets().with_url(with_url).with_source(source.is_wanted(&input));
            Job::new(base.into_iter().try_fold(plan, Plan::base)?, &input, &output).run()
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
            derive(top.into_iter().fold(Plan::count(fields)?, Plan::top), &job)?.run()
        }
        // A table that is filtered into `kept.csv` stays the table that it was.
        Command::Filter { job } => {
            match job.output.to.or(job.output.named_format().filter(|it| it.is_binary())) {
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

fn derive(plan: Plan, args: &JobArgs) -> Result<Job<'_>, Failure> {
    let plan = args.meaning.base.iter().try_fold(plan, Plan::base)?;
    let plan = args.base_column.iter().fold(plan, Plan::base_column);
    let plan = args.tests.conditions()?.into_iter().fold(plan, Plan::filter);
    Ok(Job::new(plan.extractor(args.meaning.extractor()?), &args.input, &args.output))
}
