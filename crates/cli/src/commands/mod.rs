//! From flags to work.

mod account;
mod bench;
mod explain;
mod folder;
mod formats;
mod invocation;
mod manual;
mod summary;

use std::io::{self, Write};

use formats::Rows;
use invocation::Invocation;
use urlslice_columns::Plan;
use urlslice_core::Kernel;

use crate::args::{Command, JobArgs};
use crate::failure::Failure;

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Offsets { with_url, source, base, rewrites, input, output } => {
            let mut plan = Plan::offsets().with_url(with_url).with_source(source.is_wanted(&input));
            if let Some(base) = base {
                plan = plan.base(base)?;
            }
            Invocation::new(rewrites.apply(plan)?, &input, &output).run()
        }
        Command::Fields { template: Some(template), unique, limits, job, .. } => {
            derive(limits.apply(Plan::template(&template)?.unique(unique)), &job)?
                .writing(Rows::Lines)
                .run()
        }
        Command::Fields { fields, template: None, unique, limits, job } => {
            let is_list = fields == ["url"] && job.output.keep.is_empty();
            let plan = limits.apply(Plan::select(fields).unique(unique));
            derive(plan, &job)?.writing(if is_list { Rows::Urls } else { Rows::Columns }).run()
        }
        Command::Params { fields, source, job } => {
            derive(Plan::params_with(fields).with_source(source.is_wanted(&job.input)), &job)?.run()
        }
        Command::Count { fields, top, sum, distinct, job } => {
            let mut plan = Plan::count_by(fields).top(top.unwrap_or(usize::MAX));
            plan = sum.into_iter().fold(plan, Plan::sum);
            derive(distinct.into_iter().fold(plan, Plan::distinct), &job)?.run()
        }
        Command::Filter { limits, job } => {
            derive(limits.apply(Plan::records()), &job)?.writing(Rows::Records).run()
        }
        Command::Edit { limits, mut job } => {
            job.output.keep_all();
            derive(limits.apply(Plan::edit()), &job)?.writing(Rows::Records).run()
        }
        Command::Summary { json, input } => summary::run(&input, json),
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
    plan = args.rewrites.apply(plan)?;
    for condition in args.tests.conditions(args.input.strict)? {
        plan = plan.filter(condition);
    }
    Ok(Invocation::new(plan.extractor(args.meaning.extractor()?), &args.input, &args.output))
}
