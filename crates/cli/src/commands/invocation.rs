//! Runs a plan from the inputs to the output, and tells the user what they should know.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::HumanCount;
use urlslice_batch::{Description, Monitor};
use urlslice_columns::{Error, OutputFormat, Plan, Report};

use crate::args::{InputArgs, OutputArgs};
use crate::destination::Destination;
use crate::failure::{Failure, tell, with_flags};
use crate::progress::{Progress, UntilFirstRow};

pub struct Invocation<'a> {
    plan: Plan,
    format: Option<OutputFormat>,
    input: &'a InputArgs,
    output: &'a OutputArgs,
}

impl<'a> Invocation<'a> {
    pub fn new(plan: Plan, input: &'a InputArgs, output: &'a OutputArgs) -> Self {
        let plan = plan.keep(&output.keep).kernel(input.kernel()).threads(input.threads());
        Self { plan, format: output.named_format(), input, output }
    }

    /// Overrides the format that the flags name.
    pub fn format(self, format: Option<OutputFormat>) -> Self {
        Self { format: format.or(self.format), ..self }
    }

    pub fn run(self) -> Result<(), Failure> {
        let (start, monitor, path) = (Instant::now(), Monitor::default(), self.output.path());
        let reader = self.input.reader()?.monitor(monitor.clone());
        let (inputs, total_bytes) = self.input.inputs()?;
        if let Some(path) = path.filter(|path| self.input.includes(path)) {
            return Err(Failure::Usage(format!(
                "{} is an input too; write to another file",
                path.display()
            )));
        }
        let failed = |error: io::Error| match path {
            Some(path) => Failure::of_file(path.display(), &error),
            None => error.into(),
        };
        let destination = Destination::open(path).map_err(failed)?;
        let is_terminal = destination.is_terminal;
        let output =
            self.output.output(self.format.unwrap_or(OutputFormat::Tsv)).terminal(is_terminal);
        let output = output.chart(is_terminal && self.format.is_none());

        // A bar would also run through what someone is typing.
        let is_typed = self.input.files.is_empty() && io::stdin().is_terminal();
        let shows_progress = io::stderr().is_terminal() && !self.input.quiet && !is_typed;
        let mut progress = shows_progress.then(|| Progress::start(monitor.clone(), total_bytes));
        let mut rows =
            UntilFirstRow { sink: destination, progress: progress.take_if(|_| is_terminal) };
        let outcome = self.plan.write(&reader, inputs, &output, &mut rows);
        drop((progress, rows.progress));

        let report = outcome.map_err(|error| match error {
            Error::Output(error) => failed(error),
            error => error.into(),
        })?;
        rows.sink.finish().map_err(failed)?;
        if !self.input.quiet {
            warn(&report);
        }
        if self.output.stats {
            self.tell_stats(&report, monitor.bytes(), start.elapsed());
        }
        Ok(())
    }

    fn tell_stats(&self, report: &Report, bytes: u64, elapsed: Duration) {
        for Description { format, url_column, .. } in &report.input.descriptions {
            match url_column {
                Some(column) => tell(format_args!("format {format}, column {column}")),
                None => tell(format_args!("format {format}")),
            }
        }
        let (rows, seconds) = (report.input.rows, elapsed.as_secs_f64());
        tell(format_args!(
            "{rows} rows, {} malformed, {bytes} bytes in {seconds:.3} s ({} URLs/s, {:.1} MB/s), kernel {}",
            report.input.malformed,
            HumanCount((rows as f64 / seconds) as u64),
            bytes as f64 / seconds / 1e6,
            self.input.kernel(),
        ));
    }
}

fn warn(report: &Report) {
    for warning in report.warnings() {
        warning.examples.iter().for_each(|example| tell(with_flags(&example.message())));
        tell(with_flags(&warning.message));
    }
}
