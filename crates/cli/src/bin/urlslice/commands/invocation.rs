//! Runs a plan from the inputs to the output, and tells the user what they should know.

use std::fs;
use std::path::Path;

use urlslice_batch::{Description, Input, Monitor, Reader};
use urlslice_columns::{Error, OutputFormat, Plan, Spec, with_columnar};

use super::account::Account;
use super::folder::{self, Target};
use super::formats::{self, Rows};
use crate::args::{InputArgs, JobArgs, OutputArgs};
use crate::destination::Destination;
use crate::failure::Failure;
use crate::progress::{Progress, UntilFirstRow};

pub struct Invocation<'a> {
    spec: Spec,
    plan: Plan,
    rows: Rows,
    input: &'a InputArgs,
    output: &'a OutputArgs,
    monitor: Monitor,
}

impl<'a> Invocation<'a> {
    pub fn new(command: &str, job: &'a JobArgs, rows: Rows) -> Result<Self, Failure> {
        let JobArgs { flags, input, output } = job;
        let mut spec = flags.0.clone();
        (spec.command, spec.keep) = (Some(command.into()), output.keep.clone());
        Ok(Self { plan: spec.plan()?, spec, rows, input, output, monitor: Monitor::default() })
    }

    pub fn run(self) -> Result<(), Failure> {
        let mut account = Account::start();
        let reader = with_columnar(self.spec.reader()?).monitor(self.monitor.clone());
        let (inputs, total_bytes) = self.input.inputs()?;
        match self.output.folder() {
            Some(folder) => self.write_each(folder, &reader, inputs, total_bytes, &mut account)?,
            None => self.write_one(&reader, inputs, total_bytes, &mut account)?,
        }
        if !self.input.quiet {
            account.tell_warnings();
        }
        if self.output.stats {
            account.tell_stats(self.monitor.bytes(), self.spec.named_kernel()?.unwrap_or_default());
        }
        Ok(())
    }

    fn write_one(
        &self,
        reader: &Reader,
        mut inputs: Vec<Input>,
        total_bytes: Option<u64>,
        account: &mut Account,
    ) -> Result<(), Failure> {
        let path = self.output.path();
        if let Some(path) = path.filter(|path| self.input.includes(path)) {
            return Err(Failure::Usage(format!(
                "{} is an input too; write to another file",
                path.display()
            )));
        }
        let needs_descriptions = self.rows == Rows::Records && self.output.keeps_all();
        // A later pipe may not be written to before the first is read.
        let described = inputs
            .iter_mut()
            .enumerate()
            .filter(|(index, input)| needs_descriptions && (*index == 0 || !input.is_stream()));
        let descriptions = describe(reader, described.map(|(_, input)| input))?;
        let chosen = formats::of_file(self.rows, self.output, &descriptions);
        let format = chosen.unwrap_or(OutputFormat::Tsv);

        let destination = Destination::open(path).map_err(|error| failure(error.into(), path))?;
        let is_terminal = destination.is_terminal;
        let output =
            self.output.output(format).terminal(is_terminal).chart(is_terminal && chosen.is_none());
        let output = self.output.for_people(output, is_terminal);
        let mut progress = self.progress(total_bytes);
        let mut rows =
            UntilFirstRow { sink: destination, progress: progress.take_if(|_| is_terminal) };
        let outcome = self.plan.write(reader, inputs, &output, &mut rows);
        drop((progress, rows.progress));

        let report = outcome.map_err(|error| failure(error, path))?;
        rows.sink.finish().map_err(|error| failure(error.into(), path))?;
        account.add(&report, |input| self.drops_columns(format, input));
        Ok(())
    }

    fn write_each(
        &self,
        folder: &Path,
        reader: &Reader,
        mut inputs: Vec<Input>,
        total_bytes: Option<u64>,
        account: &mut Account,
    ) -> Result<(), Failure> {
        if inputs.iter().any(Input::is_stream) {
            return Err(Failure::Usage(
                "a pipe has no name to be written under; give -o a file".into(),
            ));
        }
        let descriptions = describe(reader, inputs.iter_mut())?;
        let target = |(file, input)| Target::new(folder, file, input, self.rows, self.output);
        let targets: Vec<Target> =
            self.input.files()?.iter().zip(&descriptions).map(target).collect();
        folder::check(folder, &targets, self.input)?;

        let (_progress, mut series) = (self.progress(total_bytes), self.plan.series());
        for (input, Target { path, format, compression }) in inputs.into_iter().zip(targets) {
            let output = self.output.output(format).compression(compression);
            let write = || {
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                let mut destination = Destination::open(Some(&path))?;
                let report = series.write(reader, [input], &output, &mut destination)?;
                destination.finish()?;
                Ok(report)
            };
            let report = write().map_err(|error| failure(error, Some(&path)))?;
            account.add(&report, |input| self.drops_columns(format, input));
        }
        account.add(&series.last_report(), |_| false);
        Ok(())
    }

    fn progress(&self, total_bytes: Option<u64>) -> Option<Progress> {
        self.input.shows_progress().then(|| Progress::start(self.monitor.clone(), total_bytes))
    }

    fn drops_columns(&self, format: OutputFormat, input: &Description) -> bool {
        self.rows == Rows::Records && formats::drops_columns(format, self.output, input)
    }
}

fn describe<'i>(
    reader: &Reader,
    inputs: impl Iterator<Item = &'i mut Input>,
) -> Result<Vec<Description>, Error> {
    // The plan says whether they need a column of URLs.
    inputs.map(|input| Ok(reader.peek(input)?.description.clone())).collect()
}

/// `path` is that of the output.
fn failure(error: Error, path: Option<&Path>) -> Failure {
    match (error, path) {
        (Error::Output(error), Some(path)) => Failure::of_file(path.display(), &error),
        (Error::Output(error), None) => error.into(),
        (error, _) => error.into(),
    }
}
