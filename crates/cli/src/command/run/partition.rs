//! Writes the parts of a partition into a folder. They appear together, or not at all.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use urlslice_batch::Input;
use urlslice_columns::{Error, Report, Sinks};

use super::account::Account;
use super::folder::{self, Target};
use super::formats::Rows;
use super::work::{Work, describable};
use crate::command::destination::Destination;
use crate::command::failure::{Failure, FileError};

const PART: &str = "part-";

pub fn write(
    work: &Work<'_>,
    folder: &Path,
    count: usize,
    mut inputs: Vec<Input>,
    account: &mut Account,
) -> Result<(), Failure> {
    let (mut names, mut descriptions) = (Vec::new(), Vec::new());
    for input in describable(&mut inputs) {
        names.push(PathBuf::from(input.name()));
        descriptions.push(work.describe(input)?);
    }
    let target = |path, rows| Target::of_all(path, &names, &descriptions, rows, work.output);
    let parts = Vec::from_iter(
        (0..count).map(|part| target(folder.join(format!("{PART}{part:05}")), work.rows)),
    );
    let rejects = work.rejects.map(|folder| target(folder.join("rejects"), Rows::Rejects));
    let outputs = parts.iter().chain(&rejects).map(|target| (&*target.path, &*target.path));
    let folders = Vec::from_iter([folder].into_iter().chain(work.rejects));
    folder::check(&folders, outputs, work.input)?;
    check_for_other_parts(folder, &parts)?;

    let _progress = work.progress(work.files.iter().copied());
    let write = || -> Result<Report, Error> {
        for folder in folders {
            fs::create_dir_all(folder).map_err(|error| FileError::wrap(Some(folder), error))?;
        }
        let open =
            |target: &Target| Destination::open(Some(&target.path)).map(Destination::mostly_closed);
        let mut files: Vec<_> = parts.iter().map(open).collect::<Result<_, _>>()?;
        let mut of_rejects =
            rejects.as_ref().map(|target| Destination::open(Some(&target.path))).transpose()?;
        let mut sinks = Sinks::parts(&parts[0].output(work.output), &mut files, folder);
        if let Some((target, sink)) = rejects.as_ref().zip(of_rejects.as_mut()) {
            sinks = sinks.rejects(&target.output(work.output), sink);
        }
        let report = work.plan.write_to(&work.reader, inputs, sinks)?;
        Destination::finish_all(of_rejects.into_iter().chain(files))?;
        Ok(report)
    };
    let report = write().map_err(|error| Failure::of_run(error, Some(folder)))?;
    account.add(&report, |input| work.drops_columns(parts[0].format, input));
    Ok(())
}

/// Whoever reads the folder would get the rows of an earlier partition too.
fn check_for_other_parts(folder: &Path, parts: &[Target]) -> Result<(), Failure> {
    let own: HashSet<&Path> = parts.iter().map(|part| &*part.path).collect();
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let others = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PART));
    match others.map(|entry| entry.path()).filter(|path| !own.contains(&**path)).min() {
        Some(path) => Err(Failure::Usage(format!(
            "{} would stay beside the new parts; remove the old ones, or write to another folder",
            path.display()
        ))),
        None => Ok(()),
    }
}
