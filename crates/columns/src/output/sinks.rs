//! Where the rows of a run go.

use std::fmt;
use std::io::Write;
use std::path::PathBuf;

use super::builder::Output;
use super::options::Files;
use super::packing::Sink;
use crate::error::Error;
use crate::report::Report;
use crate::run::Run;

/// Where the rows of a run go: the result to one sink or to the parts of a partition, and perhaps
/// the rows that are dropped to another. [`Plan::write_to`](crate::Plan::write_to) takes it.
///
/// ```
/// use urlslice_batch::{Input, Reader};
/// use urlslice_columns::{Output, OutputFormat, Plan, Sinks};
///
/// let input = Input::bytes("urls", "https://a.example/casino\nhttps://a.example/tides\n");
/// let plan = Plan::fields(["path"])?.filter("url not contains casino".parse()?);
///
/// let (csv, mut kept, mut dropped) = (Output::new(OutputFormat::Csv), Vec::new(), Vec::new());
/// let sinks = Sinks::new(&csv, &mut kept).rejects(&csv, &mut dropped);
/// let report = plan.write_to(&Reader::new(), [input], sinks)?;
///
/// assert_eq!(kept, b"path\n/tides\n");
/// assert_eq!(dropped, b"url,rule\nhttps://a.example/casino,url not contains casino\n");
/// assert_eq!((report.written, report.dropped[0].1), (1, 1));
/// # Ok::<(), urlslice_columns::Error>(())
/// ```
pub struct Sinks<'a> {
    pub(crate) output: Output,
    files: Files<'a>,
    rejects: Option<(Output, Sink<'a>)>,
}

impl<'a> Sinks<'a> {
    /// The whole result goes to `sink`.
    pub fn new(output: &Output, sink: impl Write + Send + 'a) -> Self {
        Self { output: output.clone(), files: Files::One(Box::new(sink)), rejects: None }
    }

    /// One sink for each part of the plan's [`partition`](crate::Plan::partition).
    ///
    /// Only one sink is written to at a time, and it is flushed or dropped before the next, so a sink
    /// may close its file then. Arrow and Parquet first put all rows, uncompressed, into a nameless
    /// file in `temporary_folder`.
    pub fn parts(
        output: &Output,
        sinks: impl IntoIterator<Item: Write + Send + 'a>,
        temporary_folder: impl Into<PathBuf>,
    ) -> Self {
        let sinks = sinks.into_iter().map(|sink| -> Sink<'a> { Box::new(sink) }).collect();
        Self {
            output: output.clone(),
            files: Files::Parts(sinks, temporary_folder.into()),
            rejects: None,
        }
    }

    /// Each row that is dropped goes to `sink`, with all of the input's columns and then `rule`: the
    /// name of the first test, list or limit that dropped it. Secrets are redacted there too.
    #[must_use]
    pub fn rejects(self, output: &Output, sink: impl Write + Send + 'a) -> Self {
        Self { rejects: Some((output.clone(), Box::new(sink))), ..self }
    }

    pub(crate) fn output_of_rejects(&self) -> Option<&Output> {
        self.rejects.as_ref().map(|(output, _)| output)
    }

    /// `parts` is the number that the plan asks for.
    pub(crate) fn check(&self, parts: Option<usize>) -> Result<(), Error> {
        match (&self.files, parts) {
            (Files::One(_), None) => Ok(()),
            (Files::Parts(sinks, _), Some(parts)) if sinks.len() == parts => Ok(()),
            (_, Some(parts)) => Err(Error::Usage(format!("this partition needs {parts} sinks"))),
            (_, None) => Err(Error::Usage("the plan has no partition to fill these parts".into())),
        }
    }

    #[cfg_attr(not(feature = "arrays"), expect(unused_mut))]
    pub(crate) fn write(self, mut run: Run<'_>) -> Result<Report, Error> {
        let (Self { output, files, rejects }, plan) = (self, run.plan);
        let headings = match output.typing() {
            #[cfg(feature = "arrays")]
            crate::bind::Typing::File => run.final_headings()?,
            _ => plan.headings.clone(),
        };
        let (of_rejects, sink) = rejects.unzip();
        let result = output.open(plan, &headings, files)?;
        let rejects = match (&of_rejects, sink, &plan.rejects) {
            (Some(output), Some(sink), Some(plan)) => {
                Some(output.open(plan, &plan.headings, Files::One(sink))?)
            }
            _ => None,
        };
        let mut report = run.drive(result, rejects)?;
        report.hints.extend(output.misnaming(report.records));
        report.hints.extend(of_rejects.and_then(|output| output.misnaming(None)));
        Ok(report)
    }
}

impl fmt::Debug for Sinks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sinks")
            .field("output", &self.output)
            .field("rejects", &self.output_of_rejects())
            .finish()
    }
}
