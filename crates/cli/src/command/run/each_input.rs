//! Writes an output for each input into a folder, and with `--resume` only those that are not done.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use urlslice_batch::{Found, Input};
use urlslice_columns::{Error, OutputFormat, Report, Series, Sinks};

use super::account::{Account, Counts};
use super::folder::{self, Target};
use super::formats::Rows;
use super::journal::{Done, Journal, states};
use super::work::Work;
use crate::command::destination::Destination;
use crate::command::failure::{Failure, FileError};
use crate::command::unfinished::{delete_leftovers, folder_of};

/// The temporary files of a job that can be resumed have names of their own, so that it deletes no
/// other run's.
const RESUMED_PREFIX: &str = ".urlslice-resume-";

/// One input, and what is to be done with it.
struct Shard<'a> {
    file: &'a Found,
    input: Input,
    /// See [`states`].
    state: u64,
    /// An earlier run's record, if that still holds.
    done: Option<Done>,
    /// The result, and then any rejects. A shard that is done has them only if it must be read again.
    targets: Vec<Target>,
}

impl Shard<'_> {
    fn paths(&self) -> Vec<&Path> {
        match &self.done {
            Some(done) => done.paths().collect(),
            None => self.targets.iter().map(|target| &*target.path).collect(),
        }
    }
}

pub fn write(
    work: &Work<'_>,
    folder: &Path,
    inputs: Vec<Input>,
    account: &mut Account,
) -> Result<(), Failure> {
    if inputs.iter().any(Input::is_stream) {
        return Err(Failure::Usage(
            "a pipe has no name to be written under; give -o a file".into(),
        ));
    }
    let folders = Vec::from_iter([folder].into_iter().chain(work.rejects));
    let mut journal = work.output.resume.then(|| Journal::read(work, &folders)).transpose()?;
    let shards = shards(work, &folders, inputs, journal.as_ref())?;
    let outputs = shards
        .iter()
        .flat_map(|shard| shard.paths().into_iter().map(|path| (path, &*shard.file.path)));
    folder::check(&folders, outputs, work.input)?;
    match &mut journal {
        Some(journal) => prepare(journal, &shards, account)?,
        None => Journal::delete(folder)?,
    }
    if shards.is_empty() {
        account.warn("no file is in a folder whose name passes the tests".into());
    }

    let read = shards.iter().filter(|shard| !shard.targets.is_empty());
    let (_progress, mut series) = (work.progress(read.map(|shard| shard.file)), work.plan.series());
    let last_to_do = shards.iter().rposition(|shard| shard.done.is_none());
    for (index, Shard { file, input, state, done, targets }) in shards.into_iter().enumerate() {
        if let Some(done) = done {
            account.add_done(&done.counts);
            if Some(index) < last_to_do {
                let output = targets.first().map(|target| target.output(work.output));
                series.skip(
                    &work.reader,
                    [input],
                    &output.unwrap_or(work.output.output(OutputFormat::Lines)),
                )?;
            }
            continue;
        }
        let failure = |error| Failure::of_run(error, Some(&targets[0].path));
        let report = write_one(work, &mut series, input, &targets).map_err(failure)?;
        account.add_of_input(Some(&file.path), &report, |input| {
            work.drops_columns(targets[0].format, input)
        });
        if let Some(journal) = &mut journal {
            journal.add(
                file,
                state,
                targets.into_iter().map(|target| target.path),
                Counts::of(&report),
            )?;
        }
    }
    account.add(&series.last_report(), |_| false);
    Ok(())
}

/// An input that is done is opened only if a later one needs its keys.
fn shards<'a>(
    work: &Work<'a>,
    folders: &[&Path],
    inputs: Vec<Input>,
    journal: Option<&Journal>,
) -> Result<Vec<Shard<'a>>, Failure> {
    let states = states(&work.files, work.spec.has_limits())?;
    let shard = |((&file, input), state): ((&&'a Found, Input), u64)| {
        let done = journal.and_then(|journal| journal.done(file, state));
        Shard { file, input, state, done, targets: Vec::new() }
    };
    let mut shards: Vec<_> = work.files.iter().zip(inputs).zip(states).map(shard).collect();
    let last_to_do = shards.iter().rposition(|shard| shard.done.is_none());
    for (index, shard) in shards.iter_mut().enumerate() {
        if shard.done.is_none() || (work.spec.has_limits() && Some(index) < last_to_do) {
            let description = work.describe(&mut shard.input)?;
            let target = |(folder, rows): (&&Path, _)| {
                Target::new(folder, shard.file, &description, rows, work.output)
            };
            shard.targets = folders.iter().zip([work.rows, Rows::Rejects]).map(target).collect();
        }
    }
    Ok(shards)
}

/// Clears away what earlier runs have left that no longer holds.
fn prepare(
    journal: &mut Journal,
    shards: &[Shard<'_>],
    account: &mut Account,
) -> Result<(), Failure> {
    let paths_of = |is_done: bool| -> HashSet<PathBuf> {
        let own = shards.iter().filter(|shard| shard.done.is_some() == is_done);
        own.flat_map(Shard::paths).map(Path::to_owned).collect()
    };
    let (done, to_do) = (paths_of(true), paths_of(false));
    journal.start(&to_do)?;
    if let Some(path) = journal.paths().find(|&path| !done.contains(path) && path.exists()) {
        let path = path.display();
        account.warn(format!(
            "{path} is from an earlier run, and its input is not among these; it was left as it is"
        ));
    }
    let all = to_do.iter().map(PathBuf::as_path).chain(journal.paths());
    for folder in all.map(folder_of).collect::<HashSet<_>>() {
        delete_leftovers(folder, RESUMED_PREFIX)
            .map_err(|error| Failure::of_file(folder.display(), &error))?;
    }
    Ok(())
}

fn write_one(
    work: &Work<'_>,
    series: &mut Series<'_>,
    input: Input,
    targets: &[Target],
) -> Result<Report, Error> {
    let open = |Target { path, .. }: &Target| {
        fs::create_dir_all(folder_of(path)).map_err(|error| FileError::wrap(Some(path), error))?;
        match work.output.resume {
            true => Destination::open_with_prefix(Some(path), RESUMED_PREFIX),
            false => Destination::open(Some(path)),
        }
    };
    let (mut result, mut rejects) = (open(&targets[0])?, targets.get(1).map(open).transpose()?);
    let mut sinks = Sinks::new(&targets[0].output(work.output), &mut result);
    if let Some(sink) = &mut rejects {
        sinks = sinks.rejects(&targets[1].output(work.output), sink);
    }
    let report = series.write_to(&work.reader, [input], sinks)?;
    Destination::finish_all(rejects.into_iter().chain([result]))?;
    Ok(report)
}
