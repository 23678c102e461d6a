//! Names the outputs under `-o DIR/`, and checks them before any is written.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use urlslice_batch::{Description, Found};
use urlslice_columns::{Compression, Output, OutputFormat};

use super::formats::{self, Rows};
use crate::command::args::{InputArgs, OutputArgs};
use crate::command::failure::Failure;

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
    /// The output of one input.
    pub fn new(
        folder: &Path,
        file: &Found,
        input: &Description,
        rows: Rows,
        args: &OutputArgs,
    ) -> Self {
        let format = formats::in_folder(rows, args, input, std::slice::from_ref(input));
        let (compression, extensions) = compression_like(input, format);
        let mut path = folder.join(&file.relative_name);
        let ending = take_extension(&mut path, extensions);
        if !keeps_format(rows, format, input) {
            take_extension(&mut path, &FORMAT_EXTENSIONS);
            path.add_extension(extension_of(format));
        }
        if let Some(ending) = ending.filter(|_| compression.is_some()) {
            path.add_extension(ending);
        }
        Self { path, format, compression }
    }

    /// An output of all inputs. It follows the first that has records, and `path` gets its extensions.
    pub fn of_all(
        mut path: PathBuf,
        names: &[PathBuf],
        inputs: &[Description],
        rows: Rows,
        args: &OutputArgs,
    ) -> Self {
        let first = inputs.iter().position(|input| !input.is_empty).unwrap_or(0);
        let Some(input) = inputs.get(first) else {
            let format = args.to.filter(|_| rows != Rows::Rejects).unwrap_or(OutputFormat::Tsv);
            return Self {
                path: path.with_extension(extension_of(format)),
                format,
                compression: None,
            };
        };
        let (format, mut name) =
            (formats::in_folder(rows, args, input, inputs), names[first].clone());
        let (compression, extensions) = compression_like(input, format);
        take_extension(&mut name, extensions);
        let own = take_extension(&mut name, &FORMAT_EXTENSIONS)
            .or(formats::same_as(input.format).map(extension_of));
        path.add_extension(
            own.filter(|_| keeps_format(rows, format, input)).unwrap_or(extension_of(format)),
        );
        if compression.is_some() {
            path.add_extension(extensions[0]);
        }
        Self { path, format, compression }
    }

    pub fn output(&self, args: &OutputArgs) -> Output {
        args.output(self.format).compression(self.compression)
    }
}

/// How an output is compressed, and the extensions of the input's compression.
fn compression_like(
    input: &Description,
    format: OutputFormat,
) -> (Option<Compression>, &'static [&'static str]) {
    let own = COMPRESSIONS.iter().find(|(name, ..)| Some(*name) == input.compression);
    own.map_or((None, &[]), |&(_, compression, extensions)| {
        (compression.filter(|_| !format.is_binary()), extensions)
    })
}

fn keeps_format(rows: Rows, format: OutputFormat, input: &Description) -> bool {
    match format {
        OutputFormat::Lines if rows == Rows::Records => input.format.has_text_records(),
        OutputFormat::Lines => input.columns.is_empty(),
        _ => Some(format) == formats::same_as(input.format),
    }
}

fn extension_of(format: OutputFormat) -> String {
    if format == OutputFormat::Lines { "txt".into() } else { format.to_string() }
}

fn take_extension(path: &mut PathBuf, known: &[&str]) -> Option<String> {
    let own = path.extension().and_then(OsStr::to_str)?.to_owned();
    known.iter().any(|known| known.eq_ignore_ascii_case(&own)).then(|| {
        path.set_extension("");
        own
    })
}

/// Refuses outputs that would replace an input or each other, or be read by the next run.
/// Each output comes with the name of what it holds.
pub fn check<'a>(
    folders: &[&Path],
    outputs: impl Iterator<Item = (&'a Path, &'a Path)>,
    args: &InputArgs,
) -> Result<(), Failure> {
    let refuse = |cause: String| Err(Failure::Usage(format!("{cause}; write to another folder")));
    let mut paths = RealPaths::default();
    for folder in folders {
        let real_folder = paths.of(folder);
        if let Some(input) = args.folders().find(|input| real_folder.starts_with(paths.of(input))) {
            return refuse(format!("{} is inside the input {}", folder.display(), input.display()));
        }
    }
    if let [result, rejects] = folders
        && paths.of(result) == paths.of(rejects)
    {
        return refuse(format!("{} would hold both the result and the rejects", rejects.display()));
    }
    let inputs: HashSet<_> = args.files()?.iter().map(|file| paths.of(&file.path)).collect();
    let mut sources = HashMap::new();
    for (output, source) in outputs {
        let (path, shown) = (paths.of(output), output.display());
        if inputs.contains(&path) {
            return refuse(format!("{shown} is an input too"));
        }
        if let Some(earlier) = sources.insert(path, source) {
            let (earlier, later) = (earlier.display(), source.display());
            return Err(Failure::Usage(format!(
                "{earlier} and {later} would both be written to {shown}"
            )));
        }
    }
    Ok(())
}

/// Whether two paths lead to one place, which need not exist.
pub fn is_same(one: &Path, other: &Path) -> bool {
    let mut paths = RealPaths::default();
    paths.of(one) == paths.of(other)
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
