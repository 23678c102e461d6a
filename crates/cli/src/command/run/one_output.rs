//! Writes the result of all inputs to one file, or to standard output.

use std::path::Path;

use urlslice_batch::Input;
use urlslice_columns::{Error, OutputFormat, Sinks};

use super::account::Account;
use super::folder::is_same;
use super::formats::{self, Rows};
use super::work::{Work, describable};
use crate::command::destination::Destination;
use crate::command::failure::Failure;
use crate::command::progress::UntilFirstRow;
use crate::command::screen;

pub fn write(
    work: &Work<'_>,
    mut inputs: Vec<Input>,
    account: &mut Account,
) -> Result<(), Failure> {
    let (args, path) = (work.output, work.output.path());
    // `None` inside is standard output.
    let rejects_path = work.rejects.map(|path| Some(path).filter(|path| *path != Path::new("-")));
    check(work, path, rejects_path)?;
    let needs_descriptions = work.rows == Rows::Records && args.keeps_all();
    let described = describable(&mut inputs).filter(|_| needs_descriptions);
    let descriptions: Vec<_> =
        described.map(|input| work.describe(input)).collect::<Result<_, _>>()?;
    let chosen = formats::of_file(work.rows, args, &descriptions);
    let format = chosen.unwrap_or(OutputFormat::Tsv);

    let destination = Destination::open(path)?;
    let mut rejects = rejects_path.map(Destination::open).transpose()?;
    let is_terminal = destination.is_terminal;
    let mut output = args.output_at(format, path).terminal(is_terminal);
    if is_terminal && chosen.is_none() && work.spec.command.as_deref() == Some("count") {
        output = output.chart(screen::has_room_for_bars()).width(screen::width());
    }
    let mut progress = work.progress(work.files.iter().copied());
    progress.take_if(|_| rejects.as_ref().is_some_and(|rejects| rejects.is_terminal));
    let mut rows = UntilFirstRow { sink: destination, progress: progress.take_if(|_| is_terminal) };
    let mut sinks = Sinks::new(&args.for_people(output, is_terminal), &mut rows);
    if let Some((sink, path)) = rejects.as_mut().zip(work.rejects) {
        let output = args.output_at(formats::of_rejects(path, args), Some(path));
        sinks = sinks.rejects(&output.terminal(sink.is_terminal), sink);
    }
    let outcome = work.plan.write_to(&work.reader, inputs, sinks);
    drop((progress, rows.progress));

    let finish =
        |report| Destination::finish_all(rejects.into_iter().chain([rows.sink])).map(|()| report);
    let report = match outcome.and_then(|report| finish(report).map_err(Error::Output)) {
        Ok(report) => report,
        Err(error) => return Err(failure(Failure::of_run(error, path), work)),
    };
    account.add(&report, |input| work.drops_columns(format, input));
    Ok(())
}

fn check(
    work: &Work<'_>,
    result: Option<&Path>,
    rejects: Option<Option<&Path>>,
) -> Result<(), Failure> {
    let refuse = |cause: String| Err(Failure::Usage(format!("{cause}; write to another file")));
    if let Some(path) =
        result.into_iter().chain(rejects.flatten()).find(|path| work.input.includes(path))
    {
        return refuse(format!("{} is an input too", path.display()));
    }
    let place = |path: Option<_>| path.unwrap_or(Path::new("/dev/stdout"));
    match rejects.map(place) {
        Some(path) if is_same(path, place(result)) && !is_same(path, Path::new("/dev/null")) => {
            refuse(format!("{} would get both the result and the rejects", path.display()))
        }
        _ => Ok(()),
    }
}

/// A reader that has seen enough is no failure, unless another output is lost with it.
fn failure(failure: Failure, work: &Work<'_>) -> Failure {
    match failure {
        Failure::ClosedPipe if work.rejects.is_some() => Failure::Data(
            "a pipe was closed before the end, so the result and the rejects are not whole".into(),
        ),
        other => other,
    }
}
