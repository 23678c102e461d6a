//! Runs a plan from the inputs to the outputs, and tells the user what they should know.

use std::path::Path;

use urlslice_batch::Monitor;
use urlslice_columns::{Spec, with_columnar};

use super::account::Account;
use super::formats::Rows;
use super::work::Work;
use super::{each_input, one_output, partition};
use crate::command::args::{JobArgs, RejectsArgs, is_folder};
use crate::command::failure::Failure;

/// What the flags ask for.
pub struct Invocation<'a> {
    spec: Spec,
    rows: Rows,
    job: &'a JobArgs,
    rejects: Option<&'a Path>,
}

impl<'a> Invocation<'a> {
    pub fn new(command: &str, job: &'a JobArgs, rows: Rows) -> Self {
        let mut spec = job.flags.0.clone();
        (spec.command, spec.keep) = (Some(command.into()), job.output.keep.clone());
        Self { spec, rows, job, rejects: None }
    }

    pub fn with_rejects(self, args: &'a RejectsArgs) -> Self {
        Self { rejects: args.rejects.as_deref(), ..self }
    }

    pub fn run(self) -> Result<(), Failure> {
        self.conflict().map_or(Ok(()), |cause| Err(Failure::Usage(cause.into())))?;
        let Self { mut spec, rows, job: JobArgs { input, output, .. }, rejects } = self;
        // A list's content is part of the plan that a resumed job must keep to.
        let plan = if output.resume { spec.embed_lists() } else { spec.plan() }?;
        let (mut account, monitor) = (Account::start(), Monitor::default());
        let reader = with_columnar(spec.reader()?).monitor(monitor.clone());
        let ((mut inputs, _), mut files) = (input.inputs()?, Vec::from_iter(input.files()?));
        let plan = plan.settled(&reader, &mut inputs)?;
        if rejects.is_none() {
            let mut are_read = inputs.iter().map(|input| !plan.skips(input));
            files.retain(|_| are_read.next() == Some(true));
            account.unopened = inputs.extract_if(.., |input| plan.skips(input)).count();
        }

        let work = Work { spec, plan, rows, input, output, rejects, reader, files, monitor };
        match (output.folder(), work.plan.parts()) {
            (Some(folder), Some(parts)) => {
                partition::write(&work, folder, parts, inputs, &mut account)?
            }
            (Some(folder), None) => each_input::write(&work, folder, inputs, &mut account)?,
            (None, _) => one_output::write(&work, inputs, &mut account)?,
        }
        if !input.quiet {
            account.tell_warnings();
        }
        if output.stats {
            account.tell_stats(work.monitor.bytes(), work.spec.named_kernel()?.unwrap_or_default());
        }
        Ok(())
    }

    /// Why the flags of the outputs do not go together.
    fn conflict(&self) -> Option<&'static str> {
        let (output, has_parts) = (&self.job.output, self.spec.partition.is_some());
        Some(match (output.folder(), self.rejects) {
            _ if output.resume && has_parts => {
                "--partition writes all parts in one pass, so it cannot be resumed"
            }
            (None, _) if output.resume => "--resume needs an output for each input: -o DIR/",
            (None, _) if has_parts => "--partition needs a folder for its parts: -o DIR/",
            (None, Some(rejects)) if is_folder(rejects) => {
                "--rejects takes a folder only beside -o DIR/"
            }
            (Some(_), Some(rejects)) if !is_folder(rejects) && is_like_file(rejects) => {
                "beside -o DIR/, --rejects takes a folder too"
            }
            _ => return None,
        })
    }
}

fn is_like_file(path: &Path) -> bool {
    path == Path::new("-") || path.exists() || path.extension().is_some()
}
