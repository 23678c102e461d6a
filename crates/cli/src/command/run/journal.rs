//! The hidden file in which `--resume` notes what is done.
//!
//! It is JSON Lines. The first line tells the plan. Each later one is added when an input's outputs
//! have their names, so a run that is killed in between only does that input again.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde_json::{Value, json};
use twox_hash::XxHash3_64;
use urlslice_batch::Found;

use super::account::Counts;
use super::work::Work;
use crate::command::failure::Failure;

const NAME: &str = ".urlslice-resume";
const FORMAT_VERSION: u64 = 1;

/// The record of one input.
#[derive(Clone)]
pub struct Done {
    state: u64,
    /// The result and any rejects, each with its size.
    outputs: Vec<(PathBuf, u64)>,
    pub counts: Counts,
}

impl Done {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.outputs.iter().map(|(path, _)| &**path)
    }
}

pub struct Journal {
    path: PathBuf,
    /// Those of the result and any rejects. A record's paths start there, so a folder may be moved.
    folders: Vec<PathBuf>,
    plan: Value,
    /// It is locked while it is open.
    file: Option<File>,
    /// The length of its whole lines.
    length: u64,
    /// By the names of the inputs.
    records: BTreeMap<String, Done>,
}

/// For each file, a hash of what its outputs depend on: its names, size and time of change, and with
/// limits those of all files before it.
pub fn states(files: &[&Found], has_limits: bool) -> Result<Vec<u64>, Failure> {
    let mut earlier = 0;
    let state_of = |file: &&Found| {
        let entry =
            file.path.metadata().map_err(|error| Failure::of_file(file.path.display(), &error))?;
        let time = entry
            .modified()
            .ok()
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
            .unwrap_or_default();
        let [name, folders] = [&file.relative_name, &file.folders].map(|path| path.display());
        let state = XxHash3_64::oneshot(
            format!("{earlier}\0{name}\0{folders}\0{}\0{}", entry.len(), time.as_nanos())
                .as_bytes(),
        );
        earlier = if has_limits { state } else { 0 };
        Ok(state)
    };
    files.iter().map(state_of).collect()
}

impl Journal {
    /// Reads what earlier runs have noted, and writes nothing.
    pub fn read(work: &Work<'_>, folders: &[&Path]) -> Result<Self, Failure> {
        let plan = json!({
            "format_version": FORMAT_VERSION,
            "plan": format!("{:016x}", work.spec.digest()),
            "output": work.output.style(),
            "has_rejects": work.rejects.is_some(),
        });
        let (path, folders) =
            (folders[0].join(NAME), folders.iter().map(|&folder| folder.into()).collect());
        let mut journal =
            Self { path, folders, plan, file: None, length: 0, records: BTreeMap::new() };
        if !journal.path.exists() {
            return Ok(journal);
        }
        let mut text = Vec::new();
        journal.file()?.read_to_end(&mut text).map_err(|error| journal.failure(&error))?;
        // A line without its end was being written when the run was killed.
        for (line, number) in text
            .split_inclusive(|&byte| byte == b'\n')
            .filter(|line| line.ends_with(b"\n"))
            .zip(1..)
        {
            journal.take_line(line, number)?;
        }
        Ok(journal)
    }

    fn take_line(&mut self, line: &[u8], number: u64) -> Result<(), Failure> {
        let path = self.path.display();
        let damaged = || {
            Failure::Data(format!(
                "{path}: line {number}: this is no record of --resume; remove the file to start again"
            ))
        };
        let value: Value = serde_json::from_slice(line).map_err(|_| damaged())?;
        if number == 1 && value != self.plan {
            return Err(Failure::Usage(format!(
                "{path} is the record of another plan: a flag or a list has changed; write to another folder, or remove that file to start again"
            )));
        } else if number > 1 {
            let (input, done) = self.parse(&value).ok_or_else(damaged)?;
            self.records.insert(input, done);
        }
        self.length += line.len() as u64;
        Ok(())
    }

    /// The input's record, if neither it nor its outputs have changed since.
    pub fn done(&self, file: &Found, state: u64) -> Option<Done> {
        let is_whole =
            |(path, size): &(PathBuf, u64)| path.metadata().is_ok_and(|entry| entry.len() == *size);
        let done = self.records.get(&*file.path.to_string_lossy())?;
        (done.state == state && done.outputs.iter().all(is_whole)).then(|| done.clone())
    }

    /// Those of all records.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.records.values().flat_map(Done::paths)
    }

    /// Forgets the records of the outputs that are about to be written again.
    pub fn start(&mut self, to_do: &HashSet<PathBuf>) -> Result<(), Failure> {
        let known = self.records.len();
        self.records.retain(|_, done| !done.paths().any(|path| to_do.contains(path)));
        // Under any plan, a journal without records holds nothing back.
        if self.records.len() < known || self.records.is_empty() {
            self.length = 0;
        }
        // From here on the lock keeps a second run from deleting the temporary files of this one.
        fs::create_dir_all(&self.folders[0]).map_err(|error| self.failure(&error))?;
        let length = self.length;
        self.file()?.set_len(length).map_err(|error| self.failure(&error))?;
        let lines =
            self.records.iter().filter(|_| length == 0).map(|(input, done)| self.line(input, done));
        self.append(lines.collect())
    }

    pub fn add(
        &mut self,
        file: &Found,
        state: u64,
        outputs: impl Iterator<Item = PathBuf>,
        counts: Counts,
    ) -> Result<(), Failure> {
        let with_size = |path: PathBuf| match path.metadata() {
            Ok(entry) => Ok((path, entry.len())),
            Err(error) => Err(Failure::of_file(path.display(), &error)),
        };
        let done =
            Done { state, outputs: outputs.map(with_size).collect::<Result<_, _>>()?, counts };
        self.append(self.line(&file.path.to_string_lossy(), &done))
    }

    /// For a run without `--resume`, whose outputs the records would no longer describe.
    pub fn delete(folder: &Path) -> Result<(), Failure> {
        let path = folder.join(NAME);
        match path.exists().then(|| fs::remove_file(&path)) {
            Some(Err(error)) => Err(Failure::of_file(path.display(), &error)),
            _ => Ok(()),
        }
    }

    /// The plan is noted with the first record, so a run that fails at once binds no later one.
    fn append(&mut self, mut lines: String) -> Result<(), Failure> {
        if lines.is_empty() {
            return Ok(());
        } else if self.length == 0 {
            lines.insert_str(0, &format!("{}\n", self.plan));
        }
        self.length += lines.len() as u64;
        self.file()?.write_all(lines.as_bytes()).map_err(|error| self.failure(&error))
    }

    fn file(&mut self) -> Result<&File, Failure> {
        let file = match self.file.take() {
            Some(file) => file,
            None => self.open_and_lock()?,
        };
        Ok(self.file.insert(file))
    }

    fn open_and_lock(&self) -> Result<File, Failure> {
        let file = OpenOptions::new().read(true).append(true).create(true).open(&self.path);
        let file = file.map_err(|error| self.failure(&error))?;
        // Some network file systems have no locks, which is no reason to stop.
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Failure::Data(format!(
                "{}: another run is writing to this folder",
                self.path.display()
            ))),
            _ => Ok(file),
        }
    }

    fn failure(&self, error: &io::Error) -> Failure {
        Failure::of_file(self.path.display(), error)
    }

    fn line(&self, input: &str, Done { state, outputs, counts }: &Done) -> String {
        let output = |((path, size), folder): (&(PathBuf, u64), &PathBuf)| {
            json!([path.strip_prefix(folder).unwrap_or(path).to_string_lossy(), size])
        };
        let Counts { rows, malformed, written, dropped } = counts;
        let record = json!({
            "input": input,
            "state": format!("{state:016x}"),
            "outputs": Value::from_iter(outputs.iter().zip(&self.folders).map(output)),
            "rows": rows,
            "malformed": malformed,
            "written": written,
            "dropped": dropped,
        });
        format!("{record}\n")
    }

    fn parse(&self, record: &Value) -> Option<(String, Done)> {
        let pairs =
            |key: &str| serde_json::from_value::<Vec<(String, u64)>>(record[key].clone()).ok();
        let [rows, malformed, written] =
            ["rows", "malformed", "written"].map(|key| record[key].as_u64());
        let outputs = pairs("outputs")?.into_iter().zip(&self.folders);
        let done = Done {
            state: u64::from_str_radix(record["state"].as_str()?, 16).ok()?,
            outputs: outputs.map(|((name, size), folder)| (folder.join(name), size)).collect(),
            counts: Counts {
                rows: rows?,
                malformed: malformed?,
                written: written?,
                dropped: pairs("dropped")?,
            },
        };
        Some((record["input"].as_str()?.into(), done))
    }
}
