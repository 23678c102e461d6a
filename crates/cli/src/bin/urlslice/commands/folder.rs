//! Names an output for each input under `-o DIR/`, before any is written.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use urlslice_batch::{Description, Found};
use urlslice_columns::{Compression, OutputFormat};

use super::formats::{self, Rows};
use crate::args::{InputArgs, OutputArgs};
use crate::failure::Failure;

/// Each with its name in a [`Description`], and its extensions.
const COMPRESSIONS: [(&str, Option<Compression>, &[&str]); 5] = [
    ("gzip", Some(Compression::Gzip), &["gz"]),
    ("zstd", Some(Compression::Zstd), &["zst", "zstd"]),
    ("bzip2", Some(Compression::Bzip2), &["bz2"]),
    ("xz", Some(Compression::Xz), &["xz"]),
    ("zip", None, &["zip", "wacz"]),
];

/// These give way to that of another format. Any other ending, such as the `1` of `access.log.1`, stays.
const FORMAT_EXTENSIONS: [&str; 16] = [
    "txt", "csv", "tsv", "json", "jsonl", "ndjson", "har", "parquet", "arrow", "feather", "ipc",
    "log", "cdx", "cdxj", "warc", "arc",
];

pub struct Target {
    pub path: PathBuf,
    pub format: OutputFormat,
    pub compression: Option<Compression>,
}

impl Target {
    pub fn new(
        folder: &Path,
        file: &Found,
        input: &Description,
        rows: Rows,
        args: &OutputArgs,
    ) -> Self {
        let format = formats::in_folder(rows, args, input);
        let own = COMPRESSIONS.iter().find(|(name, ..)| Some(*name) == input.compression);
        let compression =
            own.and_then(|&(_, compression, _)| compression).filter(|_| !format.is_binary());
        let is_same_format = match format {
            OutputFormat::Lines if rows == Rows::Records => input.format.has_text_records(),
            OutputFormat::Lines => input.columns.is_empty(),
            _ => Some(format) == formats::same_as(input.format),
        };

        let mut path = folder.join(&file.relative_name);
        let ending = own.and_then(|(.., extensions)| take_extension(&mut path, extensions));
        if !is_same_format {
            take_extension(&mut path, &FORMAT_EXTENSIONS);
            path.add_extension(if format == OutputFormat::Lines {
                "txt".into()
            } else {
                format.to_string()
            });
        }
        if let Some(ending) = ending.filter(|_| compression.is_some()) {
            path.add_extension(ending);
        }
        Self { path, format, compression }
    }
}

fn take_extension(path: &mut PathBuf, known: &[&str]) -> Option<String> {
    let own = path.extension().and_then(OsStr::to_str)?.to_owned();
    known.iter().any(|known| known.eq_ignore_ascii_case(&own)).then(|| {
        path.set_extension("");
        own
    })
}

/// Refuses outputs that would replace an input or each other, or be read by the next run.
pub fn check(folder: &Path, targets: &[Target], args: &InputArgs) -> Result<(), Failure> {
    let refuse = |cause: String| Err(Failure::Usage(format!("{cause}; write to another folder")));
    let mut paths = RealPaths::default();
    let real_folder = paths.of(folder);
    if let Some(input) = args.folders().find(|input| real_folder.starts_with(paths.of(input))) {
        return refuse(format!("{} is inside the input {}", folder.display(), input.display()));
    }
    let files = args.files()?;
    let (inputs, mut sources): (HashSet<_>, _) =
        (files.iter().map(|file| paths.of(&file.path)).collect(), HashMap::new());
    for (target, file) in targets.iter().zip(files) {
        let (path, shown) = (paths.of(&target.path), target.path.display());
        if inputs.contains(&path) {
            return refuse(format!("{shown} is an input too"));
        }
        if let Some(earlier) = sources.insert(path, &file.path) {
            let (earlier, later) = (earlier.display(), file.path.display());
            return Err(Failure::Usage(format!(
                "{earlier} and {later} would both be written to {shown}"
            )));
        }
    }
    Ok(())
}

/// Takes the links and dots out of paths, whose ends need not exist. Each folder is looked at once:
/// `canonicalize` would look at all folders above each file again.
#[derive(Default)]
struct RealPaths(HashMap<PathBuf, PathBuf>);

impl RealPaths {
    fn of(&mut self, path: &Path) -> PathBuf {
        let unknown =
            |ancestor: &&Path| !ancestor.as_os_str().is_empty() && !self.0.contains_key(*ancestor);
        let steps: Vec<&Path> = path.ancestors().take_while(unknown).collect();
        let known = path.ancestors().nth(steps.len()).and_then(|ancestor| self.0.get(ancestor));
        let mut real =
            known.cloned().unwrap_or_else(|| Path::new(".").canonicalize().unwrap_or_default());
        for step in steps.into_iter().rev() {
            match step.components().next_back() {
                Some(Component::ParentDir) => _ = real.pop(),
                Some(Component::Normal(name)) => real.push(name),
                Some(Component::CurDir) | None => {}
                Some(Component::RootDir | Component::Prefix(_)) => {
                    real = step.canonicalize().unwrap_or(step.into())
                }
            }
            if real.is_symlink() {
                real = real.canonicalize().unwrap_or(real);
            }
            self.0.insert(step.into(), real.clone());
        }
        real
    }
}
